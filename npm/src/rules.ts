// agentfootprint's structural rules, each a handle on the core's.
import { core } from './core.js';

export interface CatalogTool {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: Readonly<Record<string, unknown>>;
}

export type LintSeverity = 'error' | 'warn';

export interface StructuralFinding {
  readonly rule: string;
  readonly tool: string;
  readonly severity: LintSeverity;
  readonly param?: string;
  readonly message: string;
  readonly suggestion?: string;
}

export interface LintRule {
  readonly id: string;
  check(tool: CatalogTool, catalog: readonly CatalogTool[]): readonly StructuralFinding[];
}

export interface DescriptionRuleOptions {
  readonly minChars?: number;
}

export interface SaysWhatNotWhenRuleOptions {
  readonly cueTokens?: readonly string[];
}

export interface OptionalParamRuleOptions {
  readonly omissionCues?: readonly string[];
}

const constants = core<{ whenCues: string[]; omissionCues: string[] }>('agentfootprint.constants');
export const DEFAULT_WHEN_CUES: readonly string[] = constants.whenCues;
export const DEFAULT_OMISSION_CUES: readonly string[] = constants.omissionCues;

const rule = (id: string, options: object = {}): LintRule => ({
  id,
  check: ({ name, description, inputSchema }) =>
    core('agentfootprint.rule', [{ name, description, inputSchema }], { id, options }),
});

export const descriptionRule = ({ minChars }: DescriptionRuleOptions = {}): LintRule =>
  rule('description-missing-or-short', { 'min-chars': minChars });

export const saysWhatNotWhenRule = ({ cueTokens }: SaysWhatNotWhenRuleOptions = {}): LintRule =>
  rule('says-what-not-when', { 'cue-tokens': cueTokens });

export const enumInProseRule = (): LintRule => rule('enum-in-prose');

export const optionalParamRule = ({ omissionCues }: OptionalParamRuleOptions = {}): LintRule =>
  rule('optional-param-undocumented', { 'omission-cues': omissionCues });

export const defaultStructuralRules: readonly LintRule[] = [
  descriptionRule(),
  saysWhatNotWhenRule(),
  enumInProseRule(),
  optionalParamRule(),
];
