// The parts of the engine's JSON that the page reads.
export type Severity = 'error' | 'warn' | 'info';

/** Lines and columns start at 1, and a column counts code points. */
export interface Location {
  path: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Finding {
  rule: string;
  severity: Severity;
  catalog: string;
  tool: string | null;
  pointer: string;
  message: string;
  help?: string;
  targets: string[];
  location?: Location;
  related?: { location?: Location }[];
}

export interface Verdict {
  target: string;
  accepted: boolean;
  rejected_tools: number;
  request?: string;
  remark?: string;
}

export interface Server {
  name: string;
  tools: number;
  tokens: number | null;
  score: number | null;
  errors: number;
  warnings: number;
  dropped_tools: number;
  copy_of: string | null;
}

export interface Catalog {
  name: string;
  tools: number;
  score: number;
  verdicts: Verdict[];
  client?: string;
  client_limit?: string;
  servers?: Server[];
}

export interface Checked {
  report: {
    summary: {
      ok: boolean;
      conclusion: 'passed' | 'passed-without-judge' | 'passed-in-part' | 'failed';
      tools: number;
      errors: number;
      warnings: number;
      baselined: number;
      score: number;
      rules: Record<string, number>;
    };
    catalogs: Catalog[];
    findings: Finding[];
    notes: string[];
  };
  /** Why each source that could not be read failed. */
  unread: string[];
  /** Where each catalog starts. */
  starts: (Location | null)[];
}

export type Category = 'description' | 'parameters' | 'best_practices' | 'naming' | 'examples';

export interface ToolScore {
  name: string;
  score: number;
  categories: Record<Category, number>;
  deductions: { cause: string; points: number; message: string; fix: string; sample?: string; location: Location }[];
}

export interface Pair {
  a: string;
  b: string;
  risk: number;
  similarity: number;
  reasons: string[];
  hint: string;
  notable: boolean;
}

export interface Profile {
  name: string;
  description: string;
  params: string[];
  location: Location;
}

export interface Pairs {
  /** The tool whose pairs these are, if they are not all. */
  tool: string | null;
  pairs: Pair[];
  total: number;
  groups: { tools: string[]; reasons: string[]; hint: string }[];
  profiles: Profile[];
  names: string[];
}

export interface Tokens {
  tokenizer: string;
  total: number;
  tools: { name: string; tokens: number }[];
  causes: { cause: string; tokens: number; savable: boolean }[];
  savable: number;
  output_schemas: number;
  instructions: number;
}

export interface Choice {
  allow_unsafe: boolean;
  scaffold: boolean;
  /** The ids of the changes to leave. */
  declined: string[];
}

export interface Change {
  id: string;
  rule: string;
  title: string;
  safety: string;
}

export interface Rewrite {
  name: string;
  before: string;
  after: string;
}

export interface Plan {
  taken: number;
  tools: { catalog: string; name: string; changes: Change[]; diff: string }[];
  texts: (Rewrite & { diff: string })[];
  more_unsafe: number;
  more_scaffolds: number;
  score_before: number;
  score_after: number;
  score_reachable: number;
  verdicts_before: Verdict[];
  verdicts_after: Verdict[];
  errors: Finding[];
  left: { fix: string; tools: number }[];
  unedited: { tool: string; cause: string }[];
}

export type Question =
  | { about: 'check' }
  | { about: 'scores' | 'tokens'; catalog: string }
  | { about: 'pairs'; catalog: string; tool: string | null; most: number }
  | { about: 'fix'; catalog: string; choice: Choice }
  | { about: 'export'; catalog: string; form: string };

export interface Answers {
  check: Checked;
  scores: { weights: Record<Category, number>; tools: ToolScore[] };
  pairs: Pairs;
  tokens: Catalog & { tokens: Tokens };
  fix: Plan;
  export: { text: string; losses: string[] };
}

/** What an answer rests on, beside the files that `toolvet ui` reads itself. */
export interface Basis {
  texts: [name: string, text: string][];
  targets: string[];
}
