// The catalog lint of agentfootprint/observe.
import { readFile } from 'node:fs/promises';
import { core, messageOf } from './core.js';
import type { Embedder } from './embedders.js';
import {
  type CatalogTool,
  defaultStructuralRules,
  type LintRule,
  type LintSeverity,
  type StructuralFinding,
} from './rules.js';
import { embedAll } from './vectors.js';

export const DEFAULT_CONFUSABILITY_THRESHOLD = 0.85;
export const DEFAULT_WATCH_BAND = 0.05;
export const MOCK_EMBEDDER_CALIBRATION = Object.freeze({ confusabilityThreshold: 0.94, watchBand: 0.02 });

export type PairVerdict = 'confusable' | 'watch';

export interface ConfusablePairFinding {
  readonly kind: PairVerdict;
  readonly a: string;
  readonly b: string;
  readonly similarity: number;
  readonly hint: string;
}

export interface SimilarityReport {
  readonly analyzed: boolean;
  readonly confusable: readonly ConfusablePairFinding[];
  readonly watch: readonly ConfusablePairFinding[];
  readonly ranked: readonly { readonly a: string; readonly b: string; readonly similarity: number }[];
  readonly thresholds: { readonly confusabilityThreshold: number; readonly watchBand: number };
}

export interface ToolCatalogReport {
  readonly ok: boolean;
  readonly toolCount: number;
  readonly similarity: SimilarityReport;
  readonly structural: readonly StructuralFinding[];
  readonly summary: Readonly<Record<PairVerdict | 'errors' | 'warnings', number>>;
}

export interface AnalyzeToolCatalogOptions {
  readonly embedder?: Embedder;
  readonly confusabilityThreshold?: number;
  readonly watchBand?: number;
  readonly rules?: readonly LintRule[];
  readonly failOn?: LintSeverity;
  readonly signal?: AbortSignal;
}

export interface FormatReportOptions {
  readonly topPairs?: number;
  readonly maxWatch?: number;
}

export interface ToolLintCliIO {
  stdout(line: string): void;
  stderr(line: string): void;
}

const prose = ({ name, description }: CatalogTool): CatalogTool => ({ name, description });

/** OpenAI, Anthropic, MCP or plain tools, in one shape. */
export const coerceCatalog = (json: unknown): CatalogTool[] =>
  core('agentfootprint.coerce', typeof json === 'object' ? json : null);

export const catalogFromTools = (tools: readonly { readonly schema: CatalogTool }[]): CatalogTool[] =>
  tools.map(({ schema: { name, description, inputSchema } }) => ({ name, description, inputSchema }));

export const confusabilityText = ({ name, description }: CatalogTool): string =>
  core('agentfootprint.text', name, { description: description ?? '' });

export const differentiationHint = (a: CatalogTool, b: CatalogTool): string =>
  core('agentfootprint.hint', [a, b].map(prose));

export async function analyzeToolCatalog(
  tools: readonly CatalogTool[],
  options: AnalyzeToolCatalogOptions = {},
): Promise<ToolCatalogReport> {
  const {
    embedder,
    confusabilityThreshold = DEFAULT_CONFUSABILITY_THRESHOLD,
    watchBand = DEFAULT_WATCH_BAND,
  } = options;
  const seen = new Set<string>();
  const catalog = tools.filter(({ name }) => !seen.has(name) && seen.add(name));
  const structural = [
    ...core<StructuralFinding[]>('agentfootprint.duplicates', tools.map(prose)),
    ...catalog.flatMap((tool) =>
      (options.rules ?? defaultStructuralRules).flatMap((rule) => rule.check(tool, catalog)),
    ),
  ];
  const thresholds = { confusabilityThreshold, watchBand };
  const report = core<ToolCatalogReport>('agentfootprint.report', catalog.map(prose), {
    vectors:
      embedder && catalog.length > 1 ? await embedAll(embedder, catalog.map(confusabilityText), options.signal) : [],
    structural: structural.map(({ severity }) => ({ severity: String(severity) })),
    toolCount: tools.length,
    strict: options.failOn === 'warn',
    thresholds,
  });
  // Custom findings stay as they were given, and JSON has no Infinity.
  return { ...report, similarity: { ...report.similarity, thresholds }, structural };
}

export const formatToolCatalogReport = (
  report: ToolCatalogReport,
  { topPairs = 10, maxWatch = 10 }: FormatReportOptions = {},
): string =>
  core('agentfootprint.format', report, {
    topPairs: Math.min(topPairs, 2 ** 31),
    maxWatch: Math.min(maxWatch, 2 ** 31),
  });

/** Runs the command line, and gives its exit code. */
export async function runToolLintCli(
  argv: readonly string[],
  io: ToolLintCliIO = { stdout: console.log, stderr: console.error },
): Promise<number> {
  try {
    let unreadable: string | undefined;
    const text = await readFile(core<string>('agentfootprint.file', '', { argv }), 'utf8').catch((error: unknown) => {
      unreadable = messageOf(error);
      return '';
    });
    const [ok, output] = core<[boolean, string]>('agentfootprint.run', text, { argv, unreadable });
    io.stdout(output);
    return ok ? 0 : 1;
  } catch (error) {
    io.stderr(messageOf(error));
    return 2;
  }
}
