// A document keeps its own text and history, and each tab its own draft.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { paste, settled } from '../browser.js';
import {
  agree,
  choose,
  click,
  download,
  find,
  hosted,
  isOff,
  openFiles,
  press,
  reload,
  SHOP,
  texts,
  tool,
  type,
  ui,
  view,
} from './steps.js';

const ONE = JSON.stringify([tool('ping', 'Pings a host.')], null, 2);
const OTHER = JSON.stringify([tool('trace', 'Traces a route.')], null, 2);
const UNDO = 'ControlOrMeta+z';
const SAVE = 'ControlOrMeta+s';

async function newTab(beside) {
  const page = await beside.context().newPage();
  await page.goto(beside.url());
  await settled(page);
  return page;
}

/** As a closed tab does, but in a way that can be waited for. */
const leave = (page) => page.goto('about:blank').then(() => page.close());

test('undo puts no old words into a file that has changed on disk', async (t) => {
  const { page, onDisk, write } = await ui(t, { 'a.json': SHOP }, ['a.json']);
  await find(page, 'shipped');
  await type(page, 'sent');
  await press(page, SAVE);
  await page.waitForSelector('text=Saved a.json');
  const theirs = `// top\n${onDisk('a.json')}// end\n`;
  write('a.json', theirs);
  await page.waitForSelector('text=Changed on disk, and read again');
  await press(page, UNDO, SAVE);
  assert.deepEqual([await download(page), onDisk('a.json')], [theirs, theirs]);
});

test("undo puts no file's words into another of its name", async (t) => {
  const page = await hosted(t);
  agree(page);
  await openFiles(page, { 'tools.json': ONE });
  await find(page, 'Pings');
  await type(page, 'Calls');
  await click(page, '#clear');
  await openFiles(page, { 'tools.json': OTHER });
  await press(page, UNDO, UNDO);
  assert.equal(await download(page), OTHER);
});

test("a tab never overwrites another's draft", async (t) => {
  const b = await hosted(t);
  await paste(b, SHOP);
  const a = await newTab(b);
  await paste(a, ONE);
  await leave(a);
  await choose(b, '#target', 'gemini');
  await reload(b);
  assert.equal(await download(b), SHOP);
  const c = await newTab(b);
  assert.equal(await download(c), ONE);

  // Of two closed tabs, the later one opens and the other is on offer.
  await leave(b);
  const d = await newTab(c);
  await leave(c);
  await reload(d);
  await choose(d, '#drafts', { index: 1 });
  assert.deepEqual([await texts(d, '#file option'), await download(d)], [['pasted', 'pasted (2)'], ONE]);
  await choose(d, '#file', 'pasted');
  assert.deepEqual([await download(d), await d.locator('#drafts').count()], [SHOP, 0]);
});

test('a conflict that is undone gives way to the text on disk', async (t) => {
  const { page, write } = await ui(t, { 'a.json': ONE }, ['a.json']);
  await press(page, 'Space');
  write('a.json', OTHER);
  await page.waitForSelector('text=changed on disk after');
  await press(page, UNDO);
  assert.deepEqual([await download(page), await page.locator('.alert').count()], [OTHER, 0]);
});

test('Enter keeps the tabs of Python', async (t) => {
  const source = 'from fastmcp import FastMCP\nmcp = FastMCP("a")\n@mcp.tool\ndef ping():\n\t"Pings a host."\n\tpass';
  const { page, onDisk } = await ui(t, { 'server.py': source });
  await press(page, 'ControlOrMeta+End', 'Enter', '1', 'ControlOrMeta+S');
  await page.waitForSelector('text=Saved server.py');
  assert.equal(onDisk('server.py'), `${source}\n\t1`);
});

test('closing an edited file asks, and a large file outlives a reload', async (t) => {
  const page = await hosted(t);
  const large = `${ONE}\n${`// ${'x'.repeat(96)}\n`.repeat(25_000)}`;
  await openFiles(page, { 'a.json': ONE, 'large.json': large });
  await press(page, 'Space');
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss().then(() => dialog.message()));
  assert.match((await Promise.all([asked, page.click('#close')]))[0], /drop your edits/);
  await reload(page);
  assert.equal(await download(page), ` ${ONE}`);
  await choose(page, '#file', 'large.json');
  assert.ok((await download(page)) === large);
});

test('an unedited file that the browser has no room for gets a question', async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'large.json': `${ONE}\n${`// ${'x'.repeat(96)}\n`.repeat(60_000)}` });
  await page.click('#tab-Scores');
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
  assert.equal((await Promise.all([asked, page.reload()]))[0], 'beforeunload');
});

const STARTS = {
  hosted: (t) => hosted(t).then((page) => openFiles(page, { 'a.json': SHOP }).then(() => page)),
  ui: async (t) => (await ui(t, { 'a.json': SHOP }, ['a.json'])).page,
};
for (const [where, start] of Object.entries(STARTS)) {
  test(`a reload keeps the choices and both ways back from a fix: ${where}`, async (t) => {
    const page = await start(t);
    agree(page);
    await view(page, 'Fix');
    await click(page, 'text=Unsafe fixes');
    await choose(page, '#form', 'mcp');
    await click(page, '#apply');
    await reload(page);
    assert.deepEqual([await page.inputValue('#form'), await page.isChecked('text=Unsafe fixes')], ['mcp', true]);
    await choose(page, '#form', 'written');
    await click(page, '#undo-fix');
    assert.equal(await download(page), SHOP);
    await click(page, '#apply');
    await reload(page);
    await click(page, '#drop');
    assert.equal(await download(page), SHOP);
  });
}

test('a broken file is not downloaded as another, and has no results', async (t) => {
  const page = await hosted(t);
  await paste(page, ONE);
  await openFiles(page, { 'broken.json': '[{' });
  await choose(page, '#form', 'openai');
  await click(page, '#download');
  await page.waitForSelector('#notice >> text=broken.json has no tools that can be read');
  assert.equal(await page.textContent('#panel'), 'Results come once the text can be read.');
});

test('the editor, the results and the download are of one file', async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'a.json': ONE, 'b.json': OTHER, 'c.json': SHOP });
  await click(page, '#close');
  await choose(page, '#file', 'c.json');
  await click(page, '#undo');
  await choose(page, '#form', 'mcp');
  assert.deepEqual([await page.inputValue('#file'), await page.inputValue('#catalog')], ['a.json', 'a.json']);
  assert.match(await download(page), /"ping"/);
  assert.match(await page.textContent('#notice'), /the tools of a.json alone/);
});

test('Save is pressed twice, and tells of JSON that is no longer strict', async (t) => {
  const { page } = await ui(t, { 'a.json': ONE }, ['a.json']);
  await press(page, 'ControlOrMeta+End', 'ArrowLeft', ',');
  await page.dblclick('#save');
  await page.waitForSelector('text=no longer strict JSON');
  await page.waitForTimeout(200);
  assert.match(await page.textContent('#notice'), /^Saved a.json/);
  assert.ok(await isOff(page, '#save'));
});

test('a conflict can be settled for the edit, and a save ends the way back to dropped edits', async (t) => {
  const { page, write, onDisk } = await ui(t, { 'a.json': ONE }, ['a.json']);
  agree(page);
  await press(page, 'Space');
  write('a.json', OTHER);
  await click(page, 'text=Keep mine');
  await press(page, SAVE);
  await page.waitForSelector('text=Saved a.json');
  assert.equal(onDisk('a.json'), ` ${ONE}`);

  await press(page, 'Space');
  await click(page, '#drop');
  await press(page, 'Enter', SAVE);
  await page.waitForSelector('text=Saved a.json');
  await press(page, UNDO);
  assert.ok(await isOff(page, '#undo'));
});
