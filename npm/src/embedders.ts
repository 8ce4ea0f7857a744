import { core } from './core.js';
import { embedAll } from './vectors.js';

export interface Embedder {
  readonly id?: string;
  readonly dimensions?: number;
  embed(input: { text: string; signal?: AbortSignal }): Promise<number[]>;
  embedBatch?(input: { texts: readonly string[]; signal?: AbortSignal }): Promise<number[][]>;
}

/** Counts letters. It is for tests, and for the thresholds that were chosen with it. */
export function mockEmbedder({ dimensions = 32 }: { dimensions?: number } = {}): Embedder {
  const vector = (text: string): number[] => core('agentfootprint.mock', text, { dimensions });
  return {
    id: 'mock',
    dimensions,
    embed: async ({ text }) => vector(text),
    embedBatch: async ({ texts }) => texts.map(vector),
  };
}

export interface EmbeddingCacheOptions {
  readonly maxEntries?: number;
}

export interface EmbeddingCacheStats {
  readonly size: number;
  readonly maxEntries: number;
  readonly hits: number;
  readonly misses: number;
  readonly evictions: number;
}

/** Keeps the most recently used vectors in memory. */
export class EmbeddingCache implements Embedder {
  readonly dimensions?: number;
  readonly #inner: Embedder;
  readonly #vectors = new Map<string, number[]>();
  readonly #inFlight = new Map<string, Promise<number[]>>();
  readonly #counts = { maxEntries: 0, hits: 0, misses: 0, evictions: 0 };

  constructor(inner: Embedder, { maxEntries = 1024 }: EmbeddingCacheOptions = {}) {
    if (!Number.isInteger(maxEntries) || maxEntries < 1)
      throw new Error(`maxEntries must be a positive integer, not ${maxEntries}`);
    this.#inner = inner;
    this.dimensions = inner.dimensions;
    this.#counts.maxEntries = maxEntries;
  }

  #touch(text: string): number[] | undefined {
    const vector = this.#vectors.get(text);
    return vector && this.#keep(text, vector);
  }

  #keep(text: string, vector: number[]): number[] {
    const copy = Array.from(vector);
    this.#vectors.delete(text);
    this.#vectors.set(text, copy);
    for (const oldest of this.#vectors.keys()) {
      if (this.#vectors.size <= this.#counts.maxEntries) break;
      this.#vectors.delete(oldest);
      this.#counts.evictions++;
    }
    return copy;
  }

  async embed(input: { text: string; signal?: AbortSignal }): Promise<number[]> {
    const { text } = input;
    let found = this.#touch(text) ?? this.#inFlight.get(text);
    this.#counts[found ? 'hits' : 'misses']++;
    if (!found) {
      const fresh = Promise.resolve(this.#inner.embed(input)).then((vector) => this.#keep(text, vector));
      found = fresh.finally(() => this.#inFlight.delete(text));
      this.#inFlight.set(text, found);
    }
    return [...(await found)];
  }

  async embedBatch({ texts, signal }: { texts: readonly string[]; signal?: AbortSignal }): Promise<number[][]> {
    const found = new Map(texts.map((text) => [text, this.#touch(text)]));
    const missing = [...found.keys()].filter((text) => !found.get(text));
    this.#counts.misses += missing.length;
    this.#counts.hits += texts.length - missing.length;
    const fresh = missing.length ? await embedAll(this.#inner, missing, signal) : [];
    missing.forEach((text, index) => found.set(text, this.#keep(text, fresh[index])));
    return texts.map((text) => [...(found.get(text) ?? [])]);
  }

  stats(): EmbeddingCacheStats {
    return { size: this.#vectors.size, ...this.#counts };
  }

  /** Drops the vectors, and keeps the counters. */
  clear(): void {
    this.#vectors.clear();
  }
}

export const embeddingCache = (inner: Embedder, options?: EmbeddingCacheOptions): EmbeddingCache =>
  new EmbeddingCache(inner, options);
