// What `check`, `score`, `fix`, `diff` and `trial` give, and the words for a failure.
import { AssertionError } from 'node:assert';

interface Placed {
  /** Set for tools that were read from a path. */
  location?: { path: string; line: number; column: number };
}

export interface CheckFinding extends Placed {
  rule: string;
  severity: 'error' | 'warn' | 'info';
  tool: string | null;
  pointer: string;
  message: string;
  help?: string;
}

export interface Change extends Placed {
  impact: 'breaking' | 'review' | 'harmless';
  tool: string;
  message: string;
  accepted?: boolean;
}

/** A command's whole JSON output. */
export type Output<Known> = Known & Record<string, unknown>;

export interface Gate {
  ok: boolean;
  /** A line for each thing that failed it. */
  failures: string[];
  /** Throws an error that lists the failures. */
  assertPassed(): void;
}

export interface CheckJson {
  summary: { ok: boolean; strict: boolean };
  findings: CheckFinding[];
}

interface ScoreShift {
  old_score: number | null;
  new_score: number | null;
}

export interface DiffJson extends ScoreShift {
  ok: boolean;
  failed: string[];
  changes: Change[];
  new_findings: CheckFinding[];
  tools: (ScoreShift & { name: string })[];
}

interface Miss {
  kind: string;
  picked: string | null;
  arguments?: Record<string, string>;
}

export interface TrialJson {
  summary: { ok: boolean; accuracy: number };
  requests: { request: string; expect: string[]; lacks?: string[]; misses: Miss[] }[];
}

export function gate(ok: boolean, causes: string[]): Gate {
  // A tool's text must not steer the terminal.
  const printable = (line: string) => line.replace(/\p{C}/gu, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);
  const failures = ok ? [] : causes.map(printable);
  const assertPassed = (): void => {
    const message = ['toolvet failed:', ...failures].join('\n  ');
    if (!ok) throw new AssertionError({ message, stackStartFn: assertPassed });
  };
  return { ok, failures, assertPassed };
}

const place = ({ location }: Placed): string => (location ? `${location.path}:${location.line}: ` : '');

function findingLines(findings: CheckFinding[], severities: string[]): string[] {
  const line = (one: CheckFinding) =>
    `${place(one)}${one.severity}[${one.rule}] ${one.tool ?? 'catalog'}: ${one.message}${one.help ? `; ${one.help}` : ''}`;
  return severities.flatMap((severity) => findings.filter((one) => one.severity === severity).map(line));
}

export const checkFailures = ({ summary, findings }: CheckJson): string[] =>
  findingLines(findings, summary.strict ? ['error', 'warn'] : ['error']);

export function diffFailures(diff: DiffJson): string[] {
  const failed = (name: string) => diff.failed.includes(name);
  const changes = diff.changes.filter(({ impact, accepted }) => failed('any') || (impact === 'breaking' && !accepted));
  const severities = failed('findings') ? ['error', 'warn'] : failed('safety') ? ['error'] : [];
  const fell = ({ old_score: a, new_score: b }: ScoreShift) => failed('score') && a !== null && b !== null && b < a;
  const scores = [{ ...diff, name: 'the total' }, ...diff.tools].filter(fell);
  return [
    ...changes.map((change) => `${place(change)}${change.impact} ${change.tool}: ${change.message}`),
    ...findingLines(diff.new_findings, severities),
    ...scores.map(({ name, old_score, new_score }) => `${name}: the score fell from ${old_score} to ${new_score}`),
  ];
}

function outcome({ expect, lacks }: TrialJson['requests'][number], miss: Miss): string {
  switch (miss.kind) {
    case 'wrong_arguments':
      return Object.entries(miss.arguments ?? {})
        .map(([name, cause]) => `${miss.picked}.${name}: ${cause}`)
        .join('; ');
    case 'forbidden_call':
      return `${miss.picked} must never be called`;
    case 'not_found':
      return `the search did not return ${expect[0]}, whose text lacks ${JSON.stringify(lacks)}`;
    default:
      return `expected ${expect.join(' or ') || 'no tool'}, got ${miss.picked ?? miss.kind.replace('_', ' ')}`;
  }
}

export const trialFailures = ({ requests }: TrialJson): string[] =>
  requests.flatMap((asked) => asked.misses.map((miss) => `${asked.request}: ${outcome(asked, miss)}`));
