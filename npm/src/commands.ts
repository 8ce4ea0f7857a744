// The command's five main jobs as functions. The Python package has the same ones.
import { ToolvetError, isPath, run } from './program.js';
import { checkFailures, diffFailures, gate, trialFailures } from './results.js';
import type { Change, CheckFinding, CheckJson, DiffJson, Gate, Output, TrialJson } from './results.js';
import { asJson } from './tools.js';

/** The path of a project or a file, or tools in memory: plain definitions, or those of the AI SDK or LangChain. */
export type Tools = string | URL | object;

interface Configured {
  /** The config to use in place of the nearest one. */
  config?: string | URL;
}

export interface CheckOptions extends Configured {
  strict?: boolean;
  targets?: string[];
  select?: string[];
  ignore?: string[];
  threshold?: number;
  minScore?: number;
  baseline?: string | URL;
}

export interface FixOptions extends Configured {
  unsafe?: boolean;
  scaffold?: boolean;
  /** Edits the files at a path. */
  write?: boolean;
  targets?: string[];
}

export interface DiffOptions extends Configured {
  /** A git revision. With it, `old` is a path, and there is no `new`. */
  base?: string;
  failOn?: ('findings' | 'score' | 'any')[];
}

export interface TrialOptions extends Configured {
  model?: string;
  modelUrl?: string;
  modelApi?: 'openai' | 'openai-responses' | 'anthropic' | 'gemini';
  modelOptions?: Record<string, unknown>;
  search?: 'codex' | 'claude';
  system?: string;
  /** The default is 1, so that every call must be right. */
  minAccuracy?: number;
  repeats?: number;
  seed?: number;
  merge?: boolean;
  noCache?: boolean;
  maxCalls?: number;
  timeout?: number;
}

export interface Scores {
  score: number;
  grade: string;
  /** Worst first. */
  tools: { name: string; score: number; grade: string; categories: Record<string, number> }[];
}

export interface Fixed {
  /** The fixed tools in MCP's shape, in the input's order. */
  tools: Record<string, unknown>[];
  scoreBefore: number;
  scoreAfter: number;
  json: Record<string, unknown>;
}

const input = (tools: Tools) => (isPath(tools) ? tools : asJson(tools));

/** Every option that a function has, so that an error can name one that was left out. */
function everyOption(given: object, names: string): Record<string, unknown> {
  const known = [...names.split(' ').filter(Boolean), 'config'];
  const stray = Object.keys(given).find((name) => !known.includes(name));
  if (stray) throw new ToolvetError(`unknown option \`${stray}\`; the options are ${known.join(', ')}`);
  return { ...Object.fromEntries(known.map((name) => [name, undefined])), ...given };
}

export async function check(
  tools: Tools,
  options: CheckOptions = {},
): Promise<Gate & { findings: CheckFinding[]; json: Output<CheckJson> }> {
  const all = everyOption(options, 'strict targets select ignore threshold minScore baseline');
  const { json } = await run<Output<CheckJson>>('check', { tools: input(tools) }, all);
  return { ...gate(json.summary.ok, checkFailures(json)), findings: json.findings, json };
}

export async function score(tools: Tools, options: Configured = {}): Promise<Scores & { json: Output<Scores> }> {
  const { json } = await run<Output<Scores>>('score', { tools: input(tools) }, everyOption(options, ''));
  return { score: json.score, grade: json.grade, tools: json.tools, json };
}

/** Gives a fixed copy of the tools. Only `write` changes anything. */
export async function fix(tools: Tools, options: FixOptions = {}): Promise<Fixed> {
  const { write, ...rest } = everyOption(options, 'unsafe scaffold write targets');
  if (write && !isPath(tools)) throw new ToolvetError('`write` edits files, so `tools` must be a path');
  const inputs = { tools: input(tools) };
  const copy = await run<Pick<Fixed, 'tools'>>('fix', inputs, { ...rest, canonical: true });
  const json = write ? (await run('fix', inputs, { ...rest, write })).json : JSON.parse(copy.stderr);
  return { tools: copy.json.tools, scoreBefore: json.score_before, scoreAfter: json.score_after, json };
}

type Compared = Gate & { changes: Change[]; newFindings: CheckFinding[]; json: Output<DiffJson> };

/** Compares one path with what it held when this branch left the git revision `base`. */
export function diff(path: string | URL, options: DiffOptions & { base: string }): Promise<Compared>;
export function diff(old: Tools, now: Tools, options?: Omit<DiffOptions, 'base'>): Promise<Compared>;
export async function diff(old: Tools, second: Tools, third: DiffOptions = {}): Promise<Compared> {
  const hasBase = Boolean(second) && typeof second === 'object' && 'base' in second;
  if (!second || third.base || (hasBase && !isPath(old))) {
    throw new ToolvetError('give `old` and `new`, or else one path and `base`');
  }
  const sides = { old: input(old), ...(hasBase ? {} : { new: input(second) }) };
  const { json } = await run<Output<DiffJson>>('diff', sides, everyOption(hasBase ? second : third, 'base failOn'));
  return { ...gate(json.ok, diffFailures(json)), changes: json.changes, newFindings: json.new_findings, json };
}

/** `requests` is a file, or objects with the keys of such a file. A call with no answer rejects with a `ToolvetError`. */
export async function trial(
  tools: Tools,
  requests: string | URL | object[],
  options: TrialOptions = {},
): Promise<Gate & { accuracy: number; json: Output<TrialJson> }> {
  const names =
    'model modelUrl modelApi modelOptions search system minAccuracy repeats seed merge noCache maxCalls timeout';
  const inputs = {
    tools: input(tools),
    requests: isPath(requests) ? requests : { text: JSON.stringify(requests) },
    systemFile: { text: options.system ?? '' },
  };
  const { json } = await run<Output<TrialJson>>('trial', inputs, {
    ...everyOption(options, names),
    system: undefined,
    minAccuracy: options.minAccuracy ?? 1,
    modelOptions: Object.entries(options.modelOptions ?? {}).map(([key, value]) => `${key}=${JSON.stringify(value)}`),
  });
  return { ...gate(json.summary.ok, trialFailures(json)), accuracy: json.summary.accuracy, json };
}
