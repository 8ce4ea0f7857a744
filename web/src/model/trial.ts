// What `toolvet trial --format json` writes. `null` stands for "no tool".
export type MissKind =
  | 'wrong_tool'
  | 'no_call'
  | 'unwanted_call'
  | 'invented_name'
  | 'forbidden_call'
  | 'wrong_arguments'
  | 'malformed_call'
  | 'not_found';

export interface Tally {
  expected: string | null;
  trials: number;
  right: number;
}

export interface Confusion {
  expected: string | null;
  picked: string | null;
  count: number;
  kind: MissKind;
  findings: { tool: string | null; message: string; help: string | null }[];
}

export interface Comparison {
  verdict: 'better' | 'worse' | 'same';
  too_few: boolean;
  requests: number;
  accuracy_before: number;
  accuracy_after: number;
  gained: Flip[];
  lost: Flip[];
}

export interface Flip {
  request: string;
  expected: string | null;
  trials: number;
  right_before: number;
  right_after: number;
}

export interface BadArgument {
  tool: string;
  parameter: string | null;
  kind?: 'wrong' | 'rejected';
  count: number;
  of?: number;
  cause: string;
  request: string;
}

export interface Asked {
  request: string;
  expect: string[];
  misses: { picked: string | null; kind: MissKind; said: string }[];
  // The rest is there only where the tools were behind a search.
  query?: string | null;
  rank?: number | null;
  place?: number | null;
  returned?: string[];
  lacks?: string[];
}

export interface Trial {
  model: string | null;
  search?: 'codex' | 'claude' | null;
  catalogs?: { name: string; trials: number; right: number }[];
  catalog: string;
  summary: {
    accuracy: number | null;
    interval: [number, number] | null;
    right: number;
    trials: number;
    requests: number;
    failed: number;
  };
  tools: Tally[];
  confusions: Confusion[];
  arguments: BadArgument[];
  requests: Asked[];
  notes: string[];
  /** How many calls got no answer, by cause. */
  failures?: Record<string, number>;
  comparison?: Comparison;
}

/** The trial that a text holds, if it is no catalog. */
export function trialIn(text: string): Trial | undefined {
  try {
    const json = JSON.parse(text);
    return Array.isArray(json.confusions) && Array.isArray(json.requests) && json.summary ? json : undefined;
  } catch {
    return undefined;
  }
}
