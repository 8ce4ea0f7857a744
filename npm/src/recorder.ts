// Watches an agentfootprint agent's events. Only the getters embed, so the agent's path pays nothing.
import { confusabilityText } from './analyze.js';
import { core } from './core.js';
import type { Embedder } from './embedders.js';
import { embedAll } from './vectors.js';

export const DEFAULT_MARGIN_THRESHOLD = 0.05;

export interface OfferedTool {
  readonly name: string;
  readonly description?: string;
}

export interface MarginResult {
  readonly scores: readonly { readonly name: string; readonly score: number }[];
  readonly chosen: readonly string[];
  readonly topScored: string;
  readonly margin: number | undefined;
  readonly flags: { readonly narrow: boolean; readonly proxyDisagreement: boolean };
}

export type ToolChoiceSkipReason = 'nothing-chosen' | 'chosen-not-offered';

export interface ToolChoiceCall {
  runtimeStageId: string;
  iteration: number;
  offered: OfferedTool[];
  chosen: string[];
  toolCallIds: string[];
  contextText: string;
  margin?: MarginResult;
  skipped?: ToolChoiceSkipReason;
}

export type ToolChoiceSummary = Readonly<
  Record<'llmCallsWithTools' | 'choices' | 'scored' | 'flagged' | 'narrow' | 'proxyDisagreement' | 'skipped', number>
>;

export interface ToolChoiceRecorderOptions {
  readonly embedder: Embedder;
  readonly marginThreshold?: number;
  readonly maxSlotChars?: number;
  readonly id?: string;
}

interface RunEvent {
  readonly traversalContext?: { readonly runId?: string };
}

export interface ToolChoiceRecorderHandle {
  readonly id: string;
  onEmit(event: { name: string; runtimeStageId: string; payload?: unknown }): void;
  onRunStart(event: RunEvent): void;
  onResume(event: RunEvent): void;
  onRunEnd(event?: unknown): void;
  onRunFailed(event?: unknown): void;
  clear(): void;
  getCalls(): Promise<ToolChoiceCall[]>;
  getFlagged(): Promise<ToolChoiceCall[]>;
  getSummary(): Promise<ToolChoiceSummary>;
  /** The log that `toolvet margins` reads. */
  toJsonLines(): string;
}

export function buildChoiceContext(parts: {
  userPrompt: string;
  latestAssistantText?: string;
  maxSlotChars?: number;
}): string {
  const { userPrompt, latestAssistantText = '', maxSlotChars = 2000 } = parts;
  const assistant = latestAssistantText.trim();
  return `user: ${userPrompt.slice(0, maxSlotChars)}${assistant && `\n\nassistant: ${assistant.slice(-maxSlotChars)}`}`;
}

export async function scoreMargin(choice: {
  candidates: readonly { name: string; text: string }[];
  contextText: string;
  chosen: readonly string[];
  embedder: Embedder;
  marginThreshold?: number;
  signal?: AbortSignal;
}): Promise<MarginResult> {
  const { candidates, chosen, marginThreshold: threshold = DEFAULT_MARGIN_THRESHOLD } = choice;
  const names = new Set(candidates.map(({ name }) => name));
  if (!names.size || names.size < candidates.length)
    throw new Error('scoreMargin needs candidates with distinct names');
  if (!chosen.length || !chosen.every((name) => names.has(name)))
    throw new Error('scoreMargin needs chosen names from among the candidates');
  const [context, ...vectors] = await embedAll(
    choice.embedder,
    [choice.contextText, ...candidates.map(({ text }) => text)],
    choice.signal,
  );
  const result = core<{ scores: [string, number][]; margin: number | null; narrow: boolean; disagrees: boolean }>(
    'agentfootprint.margin',
    '',
    {
      candidates: candidates.map(({ name }, index) => [name, vectors[index]]),
      context,
      chosen,
      threshold,
    },
  );
  return {
    scores: result.scores.map(([name, score]) => ({ name, score })),
    chosen: [...chosen],
    topScored: result.scores[0][0],
    margin: result.margin ?? undefined,
    flags: { narrow: result.narrow, proxyDisagreement: result.disagrees },
  };
}

const textOr = (value: unknown, fallback: string): string => (typeof value === 'string' ? value : fallback);
const isFlagged = ({ margin }: ToolChoiceCall): boolean =>
  Boolean(margin?.flags.narrow || margin?.flags.proxyDisagreement);

export function toolChoiceRecorder({
  embedder,
  marginThreshold,
  maxSlotChars,
  id = 'tool-choice',
}: ToolChoiceRecorderOptions): ToolChoiceRecorderHandle {
  const calls = new Map<string, ToolChoiceCall>();
  const scoring = new WeakMap<ToolChoiceCall, Promise<void>>();
  let open: ToolChoiceCall | undefined;
  let runId: string | undefined;
  let userPrompt = '';
  let latestAssistantText = '';

  const close = (): void => void (open = undefined);
  const clear = (): void => {
    calls.clear();
    close();
    userPrompt = latestAssistantText = '';
  };

  async function score(call: ToolChoiceCall): Promise<void> {
    const { chosen, contextText } = call;
    const candidates = call.offered.map((tool) => ({ name: tool.name, text: confusabilityText(tool) }));
    if (!chosen.length) call.skipped = 'nothing-chosen';
    else if (!chosen.every((name) => candidates.some((tool) => tool.name === name)))
      call.skipped = 'chosen-not-offered';
    else call.margin = await scoreMargin({ candidates, contextText, chosen, embedder, marginThreshold });
  }

  async function getCalls(): Promise<ToolChoiceCall[]> {
    for (const call of [...calls.values()].filter((call) => call !== open)) {
      if (!scoring.has(call)) scoring.set(call, score(call));
      await scoring.get(call)?.catch((error: unknown) => {
        scoring.delete(call);
        throw error;
      });
    }
    return structuredClone([...calls.values()]);
  }

  return {
    id,
    onEmit({ name, runtimeStageId, payload }) {
      if (typeof payload !== 'object' || payload === null) return;
      const fields = payload as Record<string, unknown>;
      if (name === 'agentfootprint.agent.turn_start') {
        close();
        [userPrompt, latestAssistantText] = [textOr(fields.userPrompt, ''), ''];
      } else if (name === 'agentfootprint.stream.llm_start') {
        close();
        if (!Array.isArray(fields.tools) || !fields.tools.length) return;
        const offered = fields.tools.map(({ name, description }: OfferedTool) =>
          description === undefined ? { name } : { name, description },
        );
        const contextText = buildChoiceContext({ userPrompt, latestAssistantText, maxSlotChars });
        open = {
          runtimeStageId,
          iteration: Number(fields.iteration ?? 0),
          offered,
          chosen: [],
          toolCallIds: [],
          contextText,
        };
        calls.set(runtimeStageId, open);
      } else if (name === 'agentfootprint.stream.llm_end') {
        latestAssistantText = textOr(fields.content, '') || latestAssistantText;
      } else if (name === 'agentfootprint.stream.tool_start' && open) {
        open.chosen = [...new Set([...open.chosen, textOr(fields.toolName, 'unknown')])];
        open.toolCallIds.push(textOr(fields.toolCallId, ''));
      } else if (name === 'agentfootprint.agent.turn_end') {
        close();
      }
    },
    onRunStart(event) {
      const next = event?.traversalContext?.runId ?? runId;
      if (next !== runId) clear();
      runId = next;
    },
    onResume: (event) => void (runId = event?.traversalContext?.runId ?? runId),
    onRunEnd: close,
    onRunFailed: close,
    clear,
    getCalls,
    getFlagged: async () => (await getCalls()).filter(isFlagged),
    async getSummary() {
      const all = await getCalls();
      const count = (holds: (call: ToolChoiceCall) => unknown): number => all.filter(holds).length;
      return {
        llmCallsWithTools: all.length,
        choices: count((call) => call.chosen.length),
        scored: count((call) => call.margin),
        flagged: count(isFlagged),
        narrow: count((call) => call.margin?.flags.narrow),
        proxyDisagreement: count((call) => call.margin?.flags.proxyDisagreement),
        skipped: count((call) => call.skipped),
      };
    },
    toJsonLines: () =>
      [...calls.values()]
        .map(({ contextText: query, offered, chosen }) => `${JSON.stringify({ version: 1, query, offered, chosen })}\n`)
        .join(''),
  };
}
