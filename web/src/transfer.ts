// Text coming into the page, and going out of it.
import twins from '../../examples/near-duplicates/tools.json';
import shop from '../../examples/shop.json';
import { byId, h } from './dom.js';
import type { Host } from './types.js';

const EXAMPLES: Record<string, object> = { 'A small shop': shop, 'Near-duplicates': twins };
const MOST_BYTES = 32 << 20;

const say = (text: string): void => byId('notice').replaceChildren(h('span', {}, text));
const report = (error: Error): void => say(error.message);

async function read(file: File): Promise<string> {
  if (file.size > MOST_BYTES) throw new Error('That file is over 32 MB; use the command line.');
  // Unlike `File.text`, a reader honours a UTF-16 byte-order mark.
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export function connectInput(host: Host): void {
  const [examples, picker] = [byId<HTMLSelectElement>('example'), byId<HTMLInputElement>('file')];
  const load = (files?: FileList | null): void => void (files?.length && read(files[0]).then(host.replace, report));
  examples.append(...Object.keys(EXAMPLES).map((name) => h('option', {}, name)));
  examples.onchange = () => examples.value && host.replace(JSON.stringify(EXAMPLES[examples.value], null, 2));
  byId('open').onclick = () => picker.click();
  picker.onchange = () => load(picker.files);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    load(event.dataTransfer?.files);
  };
  // `toolvet ui INPUT` serves what it read.
  if (location.hash === '#input') {
    fetch('input.json')
      .then((response) => response.json())
      .then(({ text }) => host.replace(text), report);
  }
}

export function connectOutput(host: Host): void {
  const send = (done: string, deliver: (text: string) => unknown) => async (): Promise<void> => {
    try {
      const { text, losses } = await host.ask<{ text: string; losses: string[] }>('export', {
        form: byId<HTMLSelectElement>('form').value,
      });
      await deliver(`${text}\n`);
      say(losses.length ? `${done} That form cannot hold ${losses.join('; ').replaceAll('`', '')}.` : done);
    } catch (error) {
      report(error as Error);
    }
  };
  byId('copy').onclick = send('Copied.', (text) => navigator.clipboard.writeText(text));
  byId('download').onclick = send('Downloaded.', (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
    h('a', { href, download: 'tools.json' }).click();
    URL.revokeObjectURL(href);
  });
}
