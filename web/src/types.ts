// The parts of the core's JSON that the page reads.
export type Range = [from: number, to: number];
export type Severity = 'error' | 'warn' | 'info';

export const CATEGORIES = {
  description: 'Description',
  parameters: 'Parameters',
  best_practices: 'Practices',
  naming: 'Naming',
  examples: 'Examples',
} as const;
export type Category = keyof typeof CATEGORIES;

export interface Finding {
  rule: string;
  severity: Severity;
  tool: string | null;
  message: string;
  help?: string;
}

export interface Pair {
  a: string;
  b: string;
  risk: number;
  similarity: number;
  reasons: string[];
  hint: string;
}

export interface Verdict {
  target: string;
  accepted: boolean;
  rejected_tools: number;
  request?: string;
}

export interface ToolScore {
  name: string;
  score: number;
  grade: string;
  categories: Record<Category, number>;
  deductions: { points: number; message: string; fix: string }[];
}

export interface Profile {
  name: string;
  description: string;
  params: string[];
}

export interface Analysis {
  report: {
    summary: { tools: number; errors: number; warnings: number; score: number; grade: string };
    catalogs: { name: string; verdicts: Verdict[] }[];
    findings: Finding[];
    pairs: Pair[];
  };
  scores: { weights: Record<Category, number>; tools: ToolScore[] };
  view: {
    findingPlaces: Range[][];
    deductionPlaces: Range[][];
    pictured: string[];
    profiles: Profile[];
    order: string[];
  };
}

export interface Broken {
  error: string;
  at: number | null;
}

export interface FixResult {
  text: string;
  diff: string;
  outcome: {
    score_before: number;
    score_after: number;
    score_reachable: number;
    changes: unknown[];
    withheld: { safety: string }[];
    errors: Finding[];
    left: { fix: string; tools: number }[];
  };
}

/** What a view may do to the rest of the page. */
export interface Host {
  ask<Result>(method: string, options?: object): Promise<Result>;
  reveal(range: Range): void;
  replace(text: string): void;
  undo(): void;
  target(name: string): void;
}

export type View = (analysis: Analysis, host: Host) => Node[];
