export * from './analyze.js';
export * from './commands.js';
export * from './embedders.js';
export * from './lint.js';
export { ToolvetError } from './program.js';
export * from './recorder.js';
export type { Change, CheckFinding, Gate } from './results.js';
export * from './rules.js';
export { typesafeJudge, type TypesafeJudgeOptions } from './typesafe.js';
