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
  related?: { message: string; location?: Location }[];
}

export interface Verdict {
  target: string;
  accepted: boolean;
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
    unknown?: { catalog: string; tool: string; pointer: string; reason: string; location: Location }[];
  };
  /** The words that the terminal ends with. */
  closing: { verdict: string; counts: string; reason: string | null };
  /** Why each source that could not be read failed. */
  unread: string[];
  /** One for each catalog of the report. */
  details: Details[];
}

export interface Details {
  start: Location | null;
  /** Those of the page's files that hold a part of the catalog. */
  files: string[];
  /** Each of the catalog's verdicts, in words. */
  verdicts: string[];
  spare_servers: { name: string; reason: string; saving: string }[];
}

export interface Fault {
  fault: string;
  tools: string[];
}

export interface Checklist {
  target: string;
  items: (Fault & { mark: 'none' | 'found' | 'maybe' })[];
  for_a_person: string[];
}

export interface Demands {
  reasons: [target: string, reasons: Fault[]][];
  checklists: Checklist[];
}

export type SearchEngine = 'codex' | 'claude';

export interface Matches {
  tools: { name: string; location: Location; lacks: string[] }[];
  total: number;
  /** How many of them the client gives the model. */
  returned: number;
  caveat: string | null;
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
  /** Its index among the families. */
  group?: number;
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
  declined_rules: string[];
  /** Whether to take only what the targets demand. */
  only_needed: boolean;
}

export interface Chore {
  text: string;
  tools: string[];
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
  verdicts: {
    target: string;
    before: string;
    after: string;
    accepted: boolean;
    is_worse: boolean;
    can_be_met: boolean;
  }[];
  errors: Chore[];
  deductions: Chore[];
  unedited: { tool: string; cause: string }[];
}

export type Question =
  | { about: 'check'; files: string[] }
  | { about: 'scores' | 'tokens' | 'demands'; catalog: string }
  | { about: 'search'; catalog: string; engine: SearchEngine; query: string; most: number }
  | { about: 'pairs'; catalog: string; tool: string | null; most: number; kept: string[][] }
  | { about: 'fix'; catalog: string; choice: Choice }
  | { about: 'export'; catalog: string; form: string };

export interface Answers {
  check: Checked;
  scores: { weights: Record<Category, number>; tools: ToolScore[] };
  pairs: Pairs;
  tokens: Catalog & { tokens: Tokens; details: { location: Location | null; savable: Tokens['causes'] }[] };
  demands: Demands;
  search: Matches;
  fix: Plan;
  export: { text: string; losses: string[] };
}

/** What an answer rests on, beside the files that `toolvet ui` reads itself. */
export interface Basis {
  texts: [name: string, text: string][];
  targets: string[];
}
