// Seeded runs of what a user and a disk may do, held to a simple model of each document.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { agree, choose, click, hosted, isOff, openFiles, press, reload, tool, type, ui, view } from './steps.js';

const SEEDS = Number(process.env.TOOLVET_SEEDS ?? 3);
const STEPS = 45;

/** The next number of a seed's sequence, below a bound. */
function dice(seed) {
  return (bound) => (((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound) >>> 0;
}

/** A text that is like no other. `fix` gives its description a capital. */
const textOf = (number) => JSON.stringify([tool(`get_item${number}`, `gets item ${number} from the shelf.`)], null, 1);
const withFix = (text) => text.replace('"gets item', '"Gets item');

/** `had` holds each text that undo may bring back. `disk` is what is on disk, for a file that is there. */
const documentOf = (text, disk) => ({ text, base: text, had: new Set([text]), disk });

class Run {
  /** By name. */
  documents = new Map();
  /** What the page's own Undo would put back, by name. */
  steps = [];
  texts = 0;

  constructor(page, roll, files) {
    Object.assign(this, { page, roll, files });
  }

  pick = (list) => list[this.roll(list.length)];
  names = () => this.page.$$eval('#file option', (options) => options.map(({ value }) => value));

  async shown() {
    await this.page.evaluate(() => navigator.clipboard.writeText('-'));
    await click(this.page, '#copy');
    await this.page.waitForSelector('#notice >> text=Copied');
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  set(document, text) {
    document.had.add((document.text = text));
    const isOvertaken = document.disk !== undefined && document.disk !== document.base;
    if (isOvertaken && text === document.base) Object.assign(document, documentOf(document.disk, document.disk));
  }

  remember = () => this.steps.push(new Map([...this.documents].map(([name, own]) => [name, { ...own }])));

  restore(name, text, earlier) {
    assert.equal(text, earlier?.text);
    const now = this.documents.get(name);
    if (now?.had === earlier.had) this.set(now, text);
    else this.documents.set(name, earlier);
  }

  actions = {
    edit: async (document) => {
      const line = `\n// ${this.texts++}`;
      await press(this.page, 'ControlOrMeta+End');
      await type(this.page, line);
      this.set(document, document.text + line);
    },
    undoTyping: async (document) => {
      await press(this.page, 'ControlOrMeta+z');
      const text = await this.shown();
      const hasGivenWay = text === document.disk && !document.had.has(text);
      assert.ok(hasGivenWay || document.had.has(text), `undo gave a text that the document never had: ${text}`);
      this.set(document, hasGivenWay ? document.base : text);
    },
    fix: async (document) => {
      await view(this.page, 'Fix');
      assert.equal(await isOff(this.page, '#apply'), withFix(document.text) === document.text);
      if (await isOff(this.page, '#apply')) return;
      this.remember();
      await click(this.page, '#apply');
      this.set(document, withFix(document.text));
    },
    open: async () => {
      const text = textOf(this.texts++);
      this.remember();
      await openFiles(this.page, { 'opened.json': text });
      for (const [name, own] of this.documents) {
        if (own.disk === undefined && own.text === own.base) this.documents.delete(name);
      }
      const name = await this.page.inputValue('#file');
      assert.ok(!this.documents.has(name), `${name} was replaced`);
      this.documents.set(name, documentOf(text));
    },
    close: async (document, name) => {
      if (document.disk !== undefined || this.documents.size < 2) return;
      this.remember();
      await click(this.page, '#close');
      this.documents.delete(name);
    },
    // The model only says what a step may bring back: documents as they were before some earlier step.
    undoStep: async () => {
      if (!this.steps.length || (await isOff(this.page, '#undo'))) return;
      await click(this.page, '#undo');
      const before = this.steps.pop();
      const names = await this.names();
      for (const [name, own] of this.documents) {
        assert.ok(names.includes(name) || own.text === own.base, `the edits to ${name} were dropped`);
        if (!names.includes(name)) this.documents.delete(name);
      }
      for (const name of names) {
        await choose(this.page, '#file', name);
        const [text, now, then] = [await this.shown(), this.documents.get(name), before.get(name)];
        if (text === now?.text) continue;
        if (now?.disk !== undefined && text === now.disk && text !== then.text) this.set(now, now.base);
        else this.restore(name, text, then);
      }
    },
    switch: () => choose(this.page, '#file', this.pick([...this.documents.keys()])),
    reload: () => reload(this.page),
    changeOnDisk: async (shown) => {
      if (!this.files) return;
      const onDisk = [...this.documents].filter(([, { disk }]) => disk !== undefined);
      const [name, document] = this.pick([...onDisk, ...onDisk.filter(([, own]) => own === shown)]);
      const listed = this.page.waitForResponse(async (reply) =>
        (await reply.text().catch(() => '')).includes('"stamp"'),
      );
      this.files.write(name, (document.disk = textOf(this.texts++)));
      await listed;
      await this.page.waitForTimeout(50);
      this.set(document, document.text);
    },
    save: async () => {
      const edited = [...this.documents].filter(([, { disk, text, base }]) => disk !== undefined && text !== base);
      if (!edited.length) return;
      const isRefused = edited.some(([, { disk, base }]) => disk !== base);
      await this.page.click('#save');
      await this.page.waitForSelector(`#notice >> text=/^${isRefused ? 'Not saved' : 'Saved'}/`);
      for (const [, own] of isRefused ? [] : edited) own.base = own.disk = own.text;
    },
  };

  async assertAsModel() {
    assert.deepEqual((await this.names()).sort(), [...this.documents.keys()].sort());
    const name = await this.page.inputValue('#file');
    assert.equal(await this.shown(), this.documents.get(name).text);
    if (this.documents.size > 1) assert.equal(await this.page.inputValue('#catalog'), name);
    for (const [own, { disk }] of this.documents) if (disk !== undefined) assert.equal(this.files.onDisk(own), disk);
  }

  async play() {
    const done = [];
    agree(this.page);
    try {
      while (done.length < STEPS) {
        const name = await this.page.inputValue('#file');
        // An undo does most harm just after a text was replaced.
        const isTelling = ['changeOnDisk', 'open', 'undoStep'].includes(done.at(-1)) && this.roll(3) > 0;
        done.push(isTelling ? 'undoTyping' : this.pick(['edit', 'changeOnDisk', ...Object.keys(this.actions)]));
        await this.actions[done.at(-1)](this.documents.get(name), name);
        await this.assertAsModel();
      }
      for (const name of this.documents.keys()) await choose(this.page, '#file', name).then(() => this.assertAsModel());
    } catch (cause) {
      throw new Error(`after ${done.join(', ')}`, { cause });
    }
  }
}

const START = { 'a.json': textOf(1001), 'b.json': textOf(1002) };

for (let seed = 1; seed <= SEEDS; seed++) {
  test(`no text is lost or misplaced under toolvet ui: seed ${seed}`, async (t) => {
    const files = await ui(t, START, Object.keys(START));
    const run = new Run(files.page, dice(seed * 7919), files);
    for (const [name, text] of Object.entries(START)) run.documents.set(name, documentOf(text, text));
    await run.play();
  });

  test(`no text is lost or misplaced on the hosted page: seed ${seed}`, async (t) => {
    const run = new Run(await hosted(t), dice(seed * 104729));
    await openFiles(run.page, START);
    for (const [name, text] of Object.entries(START)) run.documents.set(name, documentOf(text));
    await run.play();
  });
}
