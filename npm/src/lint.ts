// The API of @toolmark/lint.
import { core, messageOf } from './core.js';

export interface ToolManifest {
  name: string;
  llmName: string;
  description: string;
  hints: { readOnly?: boolean; consequential?: boolean; destructive?: boolean; untrustedContent?: boolean };
  inputSchema: object;
  title?: string;
  outputSchema?: object;
  mode?: 'stepwise';
}

export interface ManifestFile {
  page: string;
  tools: ToolManifest[];
}

export interface Finding {
  rule: string;
  severity: 'error' | 'warn';
  message: string;
  tool?: string;
  page?: string;
  score?: number;
}

export interface Judge {
  name: string;
  judge(page: ManifestFile): Promise<Finding[]> | Finding[];
}

export interface LintOptions {
  manifests: ManifestFile[];
  judges?: Judge[];
  budget?: number;
}

export type LintFormat = 'pretty' | 'json';

/** toolmark's rules over every page, then each judge over every page. */
export async function lint({ manifests, judges = [], budget = 40 }: LintOptions): Promise<Finding[]> {
  const findings = core<Finding[]>('toolmark.lint', manifests, {
    budget: Math.min(Math.max(Math.floor(budget), 0), 2 ** 31),
  });
  for (const judge of judges) {
    for (const { page, tools } of manifests) {
      try {
        findings.push(...(await judge.judge({ page, tools })));
      } catch (error) {
        findings.push({
          rule: 'judge-failed',
          severity: 'warn',
          message: `judge "${judge.name}" failed: ${messageOf(error)}`,
          page,
        });
      }
    }
  }
  return findings;
}

/** The command line's output, with control characters and bidi marks removed and no final newline. */
export function formatFindings(findings: Finding[], format: LintFormat): string {
  return core('toolmark.format', findings, { json: format === 'json' });
}
