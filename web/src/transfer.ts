// Text coming into the page, and going out of it.
import twins from '../../examples/near-duplicates/tools.json';
import shop from '../../examples/shop.json';
import type { Check } from './check.js';
import { ask } from './engine/ask.js';
import { open, say } from './model/actions.js';
import { fresh, SOURCE_CODE, type TextFile } from './model/files.js';
import { AS_WRITTEN, currentFile, state } from './model/state.js';

/** Their names have no ending, so that YAML can be pasted over them. */
export const EXAMPLES: Record<string, object> = { shop, 'near-duplicates': twins };

export const FORMS = {
  [AS_WRITTEN]: 'As written',
  canonical: '{ "tools": [...] }',
  mcp: 'MCP',
  openai: 'OpenAI Chat',
  'openai-responses': 'OpenAI Responses',
  anthropic: 'Anthropic',
  gemini: 'Gemini',
  'gemini-interactions': 'Gemini Interactions',
  bedrock: 'Bedrock',
};

const MOST_BYTES = 32 << 20;
const BY_MARK: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

export const openExample = (name: string): void => open([fresh(name, JSON.stringify(EXAMPLES[name], null, 2) + '\n')]);

async function read(file: File): Promise<TextFile> {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is over 32 MB; use the command line.`);
  if (SOURCE_CODE.test(file.name)) throw new Error(`${file.name} is source code; run \`toolvet ui\` in its project.`);
  const buffer = await file.arrayBuffer().catch(() => {
    throw new Error(
      `${file.name} cannot be read. If it is a folder, open the files in it, or run \`toolvet ui\` there.`,
    );
  });
  const bytes = new Uint8Array(buffer);
  const encoding = BY_MARK[String(bytes.subarray(0, 2))] ?? 'utf-8';
  try {
    return fresh(file.name, new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new Error(`${file.name} is not UTF-8 text; save it as UTF-8.`);
  }
}

export async function openFiles(files: File[]): Promise<void> {
  const results = await Promise.allSettled(files.map(read));
  open(results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])));
  const refusals = results.flatMap((result) => (result.status === 'rejected' ? result.reason.message : []));
  if (refusals.length) say(`Not opened: ${refusals.join(' ')}`);
}

interface Exported {
  name: string;
  text: string;
  /** What the user should know about it. */
  remarks: string[];
}

function asWritten(): Exported {
  const { name, text, home } = currentFile();
  // A live server's text goes by its command, which may end in the name of a program's file.
  const own = home === 'command' ? undefined : /[^/\\]+\.\w+$/.exec(name)?.[0];
  return { name: own ?? (/^\s*[[{]/.test(text) ? 'tools.json' : 'tools.yaml'), text, remarks: [] };
}

async function converted({ basis, shown, isStale }: Check, form: string): Promise<Exported> {
  if (!shown || isStale)
    throw new Error(`${currentFile().name} has no tools that can be read, so nothing was converted.`);
  const catalog = shown.catalog.name;
  const { text, losses } = await ask(basis, { about: 'export', catalog, form });
  const remarks = [
    ...(shown.checked.report.catalogs.length > 1 ? [`It has the tools of ${catalog} alone.`] : []),
    ...(losses.length ? [`That form cannot hold ${losses.join('; ')}. "As written" keeps all.`] : []),
  ];
  return { name: `tools.${form}.json`, text, remarks };
}

async function send(check: Check, done: string, deliver: (text: string, name: string) => unknown): Promise<void> {
  try {
    const { name, text, remarks } = state.form === AS_WRITTEN ? asWritten() : await converted(check, state.form);
    await deliver(text, name);
    say([done, ...remarks].join(' '));
  } catch (error) {
    say((error as Error).message);
  }
}

export const copy = (check: Check) => send(check, 'Copied.', (text) => navigator.clipboard.writeText(text));

export const download = (check: Check) =>
  send(check, 'Downloaded.', (text, name) => {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: name }).click();
    URL.revokeObjectURL(href);
  });
