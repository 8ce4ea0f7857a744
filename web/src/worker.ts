// The core runs here, so that typing never waits for it.
import init, { call } from '../../npm/wasm/toolvet.js';

const ready = init({ module_or_path: new URL('toolvet_bg.wasm', import.meta.url) });

/** The vocabulary is larger than all the rest of the page, so it is fetched only when counts are asked for. */
async function countTokens(text: string, options: string): Promise<string> {
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const tools = JSON.parse(call('page.tokenTexts', text, options)) as string[][];
  return JSON.stringify(
    tools.map((pieces) => pieces.reduce((sum, piece) => sum + countTokens(piece, { disallowedSpecial: new Set() }), 0)),
  );
}

self.onmessage = async ({ data }: MessageEvent<{ id: number; method: string; text: string; options: string }>) => {
  const { id, method, text, options } = data;
  try {
    await ready;
    self.postMessage({
      id,
      json: method === 'tokens' ? await countTokens(text, options) : call(`page.${method}`, text, options),
    });
  } catch (error) {
    self.postMessage({ id, error: error instanceof Error ? error.message : String(error) });
  }
};
