import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { after, test } from 'node:test';
import axe from 'axe-core';
import { BINARY, inRepository, paste, settled, start } from './browser.js';

const SHOP = readFileSync(inRepository('examples/shop.json'), 'utf8');
const VIEWS = ['Findings', 'Scores', 'Alike', 'Providers', 'Fix'];
const MARKUP = '<img src=//elsewhere.test/x onerror=alert(1)>"</title><b id=injected>';
const HOSTILE = JSON.stringify(
  [1, 2].map((n) => ({
    name: MARKUP + n,
    description: `lists ${MARKUP}`,
    inputSchema: { type: 'object', properties: { [MARKUP]: {} } },
  })),
);
const cli = (input, ...args) =>
  spawnSync(BINARY, [...args, '-', '--no-config'], { input, encoding: 'utf8', maxBuffer: 1 << 28 }).stdout;

const { url, browser, stop } = await start();
after(stop);

/** A page that fails its test if it throws or asks another origin for anything. */
async function open(t, options) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  const trouble = [];
  context.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(url).origin || trouble.push(request.url()),
  );
  context.on('weberror', (error) => trouble.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(trouble, [])));
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
    [],
  );
}

test('paste, score, fix, undo and copy', async (t) => {
  const page = await open(t);
  const score = () => page.textContent('#summary .grade');
  await paste(page, SHOP);
  const before = await score();
  assert.equal(before, cli(SHOP, 'check', '--format=concise').match(/Score (.*)/)[1]);
  await page.click('text=lists its values in prose');
  assert.equal(await page.evaluate(() => String(getSelection())), '"One of: open, shipped, refunded."');
  assert.ok(await page.locator('.cm-lintRange-warning').count());

  await page.click('#tab-Scores');
  await page.fill('[type=search]', 'cancel');
  await page.click('tbody button');
  assert.match(await page.textContent('tbody'), /^cancel_order.*it has no hints/);

  await page.click('#tab-Fix');
  await page.check('text=Unsafe fixes rename');
  await page.waitForSelector('.diff >> text=destructiveHint');
  await page.click('#apply');
  await settled(page);
  assert.ok(parseInt(await score()) > parseInt(before));
  await page.click('#copy');
  await page.waitForSelector('text=Copied.');
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), cli(SHOP, 'fix', '--unsafe', '--canonical'));
  await page.click('#undo');
  await settled(page);
  assert.equal(await score(), before);

  await page.click('#tab-Providers');
  await page.click('text=Count tokens');
  await page.waitForSelector(
    `text=${JSON.parse(cli(SHOP, 'check', '--tokens', '--format=json')).catalogs[0].tokens.total} tokens`,
  );
});

test('broken JSON shows its place and keeps the text', async (t) => {
  const page = await open(t);
  await paste(page, '[\n{"name": "😀" oops}]');
  assert.match(await page.textContent('#summary'), /^Line 2, column 14: invalid JSON/);
  assert.equal(await page.textContent('.cm-lintRange-error'), 'o');
  assert.match(await page.textContent('.cm-content'), /oops/);
});

test('markup stays text, in the page and in the report', async (t) => {
  const page = await open(t);
  const assertText = async () => {
    assert.equal(await page.locator('#injected, main img:not(.cm-widgetBuffer)').count(), 0);
    assert.ok((await page.textContent('main')).includes('<img src='));
  };
  await paste(page, HOSTILE);
  for (const view of VIEWS) await page.click(`#tab-${view}`).then(assertText);
  await page.setContent(cli(HOSTILE, 'check', '--format=html')).then(assertText);
});

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 375],
]) {
  test(`every view is accessible by keyboard and to axe: ${colorScheme}, ${width} px`, async (t) => {
    const page = await open(t, { colorScheme, viewport: { width, height: 800 } });
    await page.setInputFiles('#file', {
      name: 'tools.json',
      mimeType: 'application/json',
      buffer: Buffer.from(`\ufeff${SHOP}`, 'utf16le'),
    });
    await page.waitForSelector('#summary .grade');
    await page.focus('#tab-Findings');
    for (const view of VIEWS) {
      assert.equal(await page.textContent('[aria-selected=true]'), view);
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${view} is too wide`);
      await page.keyboard.press('ArrowRight');
    }
    await page.goto('about:blank');
    await page.setContent(cli(SHOP, 'check', '--format=html'));
    await assertAccessible(page);
  });
}

const CORPUS = inRepository('../shared/corpus/catalogs');
const skip = !existsSync(CORPUS) && !process.env.TOOLVET_REQUIRE_SHARED && '../shared is absent';

test('the page and the command line give the same JSON on the corpus', { skip }, async (t) => {
  const page = await open(t);
  const files = readdirSync(CORPUS, { recursive: true }).filter((name) => name.endsWith('.json'));
  assert.ok(files.length > 100);
  for (const text of files.map((name) => readFileSync(`${CORPUS}/${name}`, 'utf8'))) {
    const json = await page.evaluate((text) => {
      const worker = (globalThis.worker ??= new Worker('worker.js', { type: 'module' }));
      worker.postMessage({ id: 0, method: 'analyze', text, options: '{"targets": []}' });
      return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data.json)));
    }, text);
    assert.deepEqual(JSON.parse(json).report, JSON.parse(cli(text, 'check', '--format=json', '--top=60')));
    assert.deepEqual(JSON.parse(json).scores, JSON.parse(cli(text, 'score', '--format=json')));
  }
});
