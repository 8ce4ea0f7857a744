export * from './analyze.js';
export * from './embedders.js';
export * from './lint.js';
export * from './recorder.js';
export * from './rules.js';
export { typesafeJudge, type TypesafeJudgeOptions } from './typesafe.js';
