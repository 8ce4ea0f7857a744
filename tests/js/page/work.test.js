// The hosted page never loses or changes a user's text.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { paste, settled } from '../browser.js';
import {
  agree,
  choose,
  click,
  download,
  find,
  fixed,
  hosted,
  isOff,
  openFiles,
  press,
  SHOP,
  texts,
  tool,
  type,
  view,
} from './steps.js';

const ONE = JSON.stringify([tool('ping', 'Pings a host.')]);

test('a draft survives a reload and a closed tab, and can be cleared', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  await page.reload();
  assert.equal(await download(page), SHOP);

  await paste(page, ONE);
  const next = await page.context().newPage();
  const url = page.url();
  await page.goto('about:blank');
  await next.goto(url);
  assert.equal(await download(next), ONE);

  next.once('dialog', (dialog) => dialog.dismiss());
  await click(next, '#clear');
  assert.equal(await download(next), ONE);
  next.on('dialog', (dialog) => dialog.accept());
  await click(next, '#clear');
  await click(next, '#undo');
  assert.equal(await download(next), ONE);
  await click(next, '#clear');
  await next.reload();
  assert.equal(await download(next), '');
  assert.equal(await next.evaluate(() => localStorage.length + sessionStorage.length), 0);
});

test('a draft of format 1 opens', async (t) => {
  const files = [{ name: 'a.json', text: ONE, base: '[]', home: 'page', latest: '[]' }];
  const draft = JSON.stringify({ version: 1, files, target: 'gemini', file: 'a.json' });
  const page = await hosted(t);
  await page.evaluate((draft) => localStorage.setItem('toolvet.draft', draft), draft);
  for (const visit of ['of format 1', 'once it has been stored again']) {
    await page.reload();
    await page.waitForSelector('#target');
    assert.deepEqual([await download(page), await page.inputValue('#target')], [ONE, 'gemini'], visit);
    assert.deepEqual(await texts(page, '#file option, #drafts option'), ['a.json (edited)'], visit);
  }
});

test('a draft that the browser will not keep gets a question', async (t) => {
  const page = await hosted(t);
  await page.evaluate(() => localStorage.setItem('filler', 'x'.repeat(5 * 2 ** 20 - 100)));
  await paste(page, SHOP);
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept().then(() => dialog.type()));
  assert.equal((await Promise.all([asked, page.reload()]))[0], 'beforeunload');
});

test('Undo reverts the fix, or is off', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  await view(page, 'Fix');
  await click(page, 'text=Unsafe fixes');
  await click(page, '#apply');
  assert.equal(await download(page), fixed(t, SHOP, '--unsafe'));
  await click(page, '#undo-fix');
  assert.equal(await download(page), SHOP);

  for (const key of ['Space', 'ControlOrMeta+z']) {
    await click(page, '#apply');
    assert.ok(!(await isOff(page, '#undo-fix')));
    await press(page, key);
    assert.ok((await isOff(page, '#undo-fix')) && (await isOff(page, '#undo')), key);
    await paste(page, SHOP);
  }
});

test('an example or a file leaves edited text beside it', async (t) => {
  const page = await hosted(t);
  await paste(page, ONE);
  await choose(page, '#example', 'shop');
  await openFiles(page, { 'a.json': SHOP });
  assert.deepEqual(await texts(page, '#file option'), ['pasted', 'a.json']);
  await click(page, '#undo');
  assert.deepEqual(await texts(page, '#file option'), ['pasted', 'shop']);

  await press(page, 'Space');
  await choose(page, '#example', 'shop');
  assert.deepEqual(await texts(page, '#file option'), ['pasted', 'shop (edited)', 'shop (2)']);
  await choose(page, '#file', 'pasted');
  assert.equal(await download(page), ONE);
  agree(page);
  await click(page, '#close');
  await click(page, '#undo');
  assert.equal(await download(page), ONE);
});

test('a file that is opened again has its new text, and two dropped files are both read', async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'a.json': SHOP });
  assert.equal(await page.inputValue('#picker'), '');
  await openFiles(page, { 'a.json': ONE });
  assert.equal(await download(page), ONE);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    for (const name of ['b.json', 'c.json']) transfer.items.add(new File([text], name));
    return transfer;
  }, SHOP);
  await page.dispatchEvent('.cm-content', 'drop', { dataTransfer });
  await page.waitForSelector('text=12 tools in 2 catalogs: 0 errors');
  assert.equal(await download(page), SHOP);
});

test('a file is read as the command reads it, and keeps its line endings', async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'old.json': Buffer.from(ONE.replace('host', 'café'), 'latin1') });
  assert.match(await page.textContent('#notice'), /old.json is not UTF-8/);
  await openFiles(page, { 'server.py': 'import mcp' });
  assert.match(await page.textContent('#notice'), /is source code; run toolvet ui/);
  await openFiles(page, { 'flow.yaml': '[{name: ping, description: Pings a host.}]' });
  assert.match(await page.textContent('#summary'), /1 tool:/);
  await openFiles(page, { 'wide.json': Buffer.from(`\ufeff${SHOP}`, 'utf16le') });
  assert.equal(await download(page), SHOP);

  for (const text of [SHOP.replaceAll('\n', '\r\n'), SHOP.replace('\n', '\r\n')]) {
    await openFiles(page, { [`${text.length}.json`]: text });
    await press(page, 'ControlOrMeta+End', 'Space');
    assert.equal(await download(page), `${text} `);
  }
});

test('built-in tools are kept, or their loss is told', async (t) => {
  const page = await hosted(t);
  const own = { name: 'ping', description: 'Pings a host.', input_schema: { type: 'object' } };
  const request = JSON.stringify({
    model: 'claude',
    tools: [own, { type: 'web_search_20250305', name: 'web_search' }],
  });
  await paste(page, request);
  assert.equal(await download(page), request);
  for (const form of ['canonical', 'openai']) {
    await choose(page, '#form', form);
    assert.equal(await page.textContent('#notice'), '');
    assert.doesNotMatch(await download(page), /web_search/);
    assert.match(await page.textContent('#notice'), /cannot hold.*web_search/);
  }
  await press(page, 'Space');
  assert.equal(await page.textContent('#notice'), '');
});

test('a slip in the JSON is shown at its cause', async (t) => {
  const page = await hosted(t);
  await paste(page, '[\n{"name": "😀" oops}]');
  assert.match(await page.textContent('#problems'), /^pasted, line 2, column 14: invalid JSON/);
  assert.equal(await page.textContent('.cm-lintRange-error'), 'o');

  await paste(page, '[{\n"name": "ping,\n"description": "Pings a host."}]');
  assert.match(await page.textContent('#problems'), /^pasted, line 2, .*quote/);

  await paste(page, '[{"name": "ping", "annotations": {"readOnlyHint": true}, "annotations": {}}]');
  assert.match(await page.textContent('#panel'), /annotations.*key-repeated/);

  await paste(page, ONE);
  await find(page, ' a ');
  await type(page, '\n');
  assert.match(await page.textContent('#panel'), /line-break-in-string/);
});

for (const file of ['worker.js', 'toolvet_bg.wasm']) {
  test(`the page says so when ${file} does not load`, async (t) => {
    const page = await hosted(t, { before: (context) => context.route(`**/${file}`, (route) => route.abort()) });
    await paste(page, SHOP);
    assert.match(await page.textContent('#problems'), /checker could not be loaded/);
    assert.equal(await page.locator('.cm-lintRange-error, .grade').count(), 0);
    assert.equal(await download(page), SHOP);
  });
}

test('an answer that is awaited has a sign', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.context().route('**/o200k*', (route) => held.then(() => route.continue()));
  await page.click('#tab-Tokens');
  await page.waitForSelector('#busy', { state: 'visible' });
  assert.equal(await page.$eval('.totals', (totals) => getComputedStyle(totals).opacity), '0.4');
  release();
  await settled(page);
  await page.waitForSelector('#busy', { state: 'hidden' });
});
