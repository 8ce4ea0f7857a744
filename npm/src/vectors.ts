import type { Embedder } from './embedders.js';

/** One vector for each text. Each distinct text is embedded once, in one batch where the embedder can. */
export async function embedAll(embedder: Embedder, all: readonly string[], signal?: AbortSignal): Promise<number[][]> {
  const texts = [...new Set(all)];
  const extra = signal ? { signal } : {};
  const vectors = embedder.embedBatch ? await embedder.embedBatch({ texts, ...extra }) : [];
  if (!embedder.embedBatch) for (const text of texts) vectors.push(await embedder.embed({ text, ...extra }));
  if (vectors.length !== texts.length)
    throw new Error(`the embedder gave ${vectors.length} vectors for ${texts.length} texts`);
  const byText = new Map(texts.map((text, index) => [text, vectors[index]]));
  return all.map((text) => Array.from(byText.get(text) ?? []));
}
