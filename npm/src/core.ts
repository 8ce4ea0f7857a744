// The Rust core. Every rule, score and text lives there; this package only carries callbacks and I/O.
import { readFileSync } from 'node:fs';
import { call, initSync } from '../wasm/toolvet.js';

initSync({ module: readFileSync(new URL('../wasm/toolvet_bg.wasm', import.meta.url)) });

/** A string cut inside an emoji has half a pair, which JSON for Rust cannot hold. */
const wellFormed = (_key: string, value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\ufffd') : value;

export function core<Result>(method: string, input: unknown = '', options: object = {}): Result {
  const text = typeof input === 'string' ? input : JSON.stringify(input, wellFormed);
  return JSON.parse(call(method, text, JSON.stringify(options, wellFormed))) as Result;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
