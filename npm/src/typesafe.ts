// The TypeSafe judge's transport. The core writes the questions and reads the answers.
import { setTimeout as sleep } from 'node:timers/promises';
import { core, messageOf } from './core.js';
import type { Finding, Judge } from './lint.js';

export interface TypesafeJudgeOptions {
  apiKey?: string;
  model?: string;
  fetch?: typeof fetch;
  qualityThreshold?: number;
  hintThreshold?: number;
  overlapThreshold?: number;
  strictHints?: boolean;
  maxPairs?: number;
  pageTimeoutMs?: number;
}

const ATTEMPT_MS = 60_000;
let warned = false;

const setting = (value: string | undefined): string | undefined => value?.trim() || undefined;

class Unavailable extends Error {
  constructor(
    kind: string,
    detail: string,
    /** Set if it is worth a retry. */
    readonly waitMs?: number,
  ) {
    super(`TypeSafe judge unavailable: ${kind}: ${detail}`);
  }
}

function retryWait(headers: Headers): number {
  const wait = Number(headers.get('retry-after-ms') ?? Number(headers.get('retry-after') ?? NaN) * 1000);
  return wait >= 0 && wait <= 60_000 ? wait : 500;
}

async function attempt(send: typeof fetch, key: string, request: unknown, page: AbortSignal): Promise<unknown> {
  const base = (setting(process.env.TYPESAFE_BASE_URL) ?? 'https://api.typesafe.ai').replace(/\/+$/, '');
  const limit = AbortSignal.timeout(ATTEMPT_MS);
  let response: Response, body: string;
  try {
    response = await send(`${base}/v1/systemone`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', accept: 'application/json' },
      body: JSON.stringify(request),
      signal: AbortSignal.any([page, limit]),
    });
    body = await response.text();
  } catch (error) {
    throw new Unavailable(limit.aborted ? 'APITimeoutError' : 'APIConnectionError', messageOf(error), 500);
  }
  if (response.ok) return JSON.parse(body);
  const { status } = response;
  const [retried, [kind, detail]] = core<[boolean, [string, string]]>('toolmark.failure', body.replaceAll(key, '***'), {
    status,
  });
  throw new Unavailable(kind, detail, retried ? retryWait(response.headers) : undefined);
}

export function typesafeJudge(options: TypesafeJudgeOptions = {}): Judge {
  const { qualityThreshold, hintThreshold, overlapThreshold, strictHints, pageTimeoutMs = 120_000 } = options;
  const maxPairs = options.maxPairs === undefined ? undefined : Math.min(options.maxPairs, 2 ** 24);
  const judge = { qualityThreshold, hintThreshold, overlapThreshold, strictHints, maxPairs };
  return {
    name: 'typesafe',
    async judge(manifest) {
      const key = setting(options.apiKey ?? process.env.TYPESAFE_API_KEY);
      if (!key) {
        if (!warned) process.stderr.write(`${core<string>('toolmark.noKey')}\n`);
        warned = true;
        return [];
      }
      const { page } = manifest;
      const model = options.model ?? setting(process.env.TYPESAFE_DEFAULT_MODEL) ?? 'jev-latest';
      const bound = new AbortController();
      const timer = setTimeout(() => bound.abort(), Math.min(pageTimeoutMs, 2 ** 31 - 1));
      // A custom `fetch` may ignore its signal.
      const expired = new Promise<never>((_, reject) => bound.signal.addEventListener('abort', reject));
      const ask = async (): Promise<Finding[]> => {
        const replies = [];
        for (const request of core<unknown[]>('toolmark.requests', manifest, { judge, model })) {
          const send = () => attempt(options.fetch ?? fetch, key, request, bound.signal);
          const retry = async (error: unknown) => {
            if (!(error instanceof Unavailable) || error.waitMs === undefined) throw error;
            return sleep(error.waitMs, undefined, { signal: bound.signal }).then(send);
          };
          replies.push(await send().catch(retry));
        }
        return core<Finding[]>('toolmark.findings', manifest, { judge, replies }).map((finding) => ({
          ...finding,
          page,
        }));
      };
      try {
        return await Promise.race([ask(), expired]);
      } catch (error) {
        const message = `TypeSafe judge did not finish within ${pageTimeoutMs} ms, so the page was skipped`;
        if (bound.signal.aborted) return [{ rule: 'judge/timeout', severity: 'warn', message, page }];
        if (error instanceof Unavailable)
          return [{ rule: 'judge/unavailable', severity: 'warn', message: error.message, page }];
        throw error;
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

export default typesafeJudge;
