// Each view says what the command says, to everyone, and keeps its place.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { promisify } from 'node:util';
import axe from 'axe-core';
import { BINARY, paste } from '../browser.js';
import {
  choose,
  cli,
  click,
  CORPUS,
  download,
  find,
  fixed,
  folderOf,
  hosted,
  needsShared,
  openFiles,
  popular,
  run,
  SHOP,
  texts,
  tool,
  type,
  view,
} from './steps.js';

const VIEWS = ['Overview', 'Findings', 'Scores', 'Alike', 'Search', 'Tokens', 'Providers', 'Fix', 'Trial'];
const MARKUP = '<img src=//elsewhere.test/x onerror=alert(1)>"</title><b id=injected>';
const json = (input, ...args) => JSON.parse(cli(input, ...args, '--format=json'));
const top = async (locator) => Math.round((await locator.boundingBox()).y);

/** What `trial` writes when a model always calls the second of two tools. */
async function trialOf(t, a, b) {
  const model = createServer(async (request, response) => {
    const { tools } = JSON.parse(Buffer.concat(await request.toArray()));
    const { name } = tools.find((offered) => offered.function.description === 'Second.').function;
    const call = { id: '1', type: 'function', function: { name, arguments: '{}' } };
    response.end(JSON.stringify({ choices: [{ message: { tool_calls: [call] }, finish_reason: 'tool_calls' }] }));
  });
  await once(model.listen(0, '127.0.0.1'), 'listening');
  t.after(() => model.close());
  const requests = [
    { request: 'Where is my parcel?', expect: a },
    { request: 'What did I buy?', expect: b },
  ];
  const cwd = folderOf(t, {
    'tools.json': JSON.stringify([tool(a, 'First.'), tool(b, 'Second.')]),
    'requests.jsonl': requests.map((request) => JSON.stringify(request)).join('\n'),
  });
  const args = 'trial tools.json --requests requests.jsonl --repeats 3 --no-cache --format json --model m'.split(' ');
  const url = `http://127.0.0.1:${model.address().port}/v1`;
  return (await promisify(execFile)(BINARY, [...args, '--model-url', url], { cwd })).stdout;
}

test('a finding leads to its place, and messages speak of the page', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  assert.equal(
    await page.textContent('#summary .grade'),
    cli(SHOP, 'check', '--format=concise').match(/Score (.*)/)[1],
  );
  await click(page, 'text=lists its values in prose');
  assert.equal(await page.evaluate(() => String(getSelection())), '"One of: open, shipped, refunded."');
  assert.ok(await page.locator('.cm-lintRange-warning').count());

  for (const text of [
    '{"mcpServers": {}}',
    '{"tools": 3}',
    JSON.stringify([{ ...tool('a', ''), inputSchema: { type: 'text' } }]),
  ]) {
    await paste(page, text);
    assert.doesNotMatch(await page.textContent('.results'), /`|<stdin>|pass it with --/);
  }
  await view(page, 'Scores');
  await click(page, 'tbody button');
  assert.match(await page.textContent('.detail'), /the Findings view/);
  for (const name of ['Scores', 'Findings']) {
    await view(page, name);
    await page.fill('#panel [type=search]', 'zebra');
    await page.waitForSelector('text=Nothing matches "zebra"');
  }
});

test("tokens are the command's, for each page of a file", async (t) => {
  const page = await hosted(t);
  const { tools } = JSON.parse(SHOP);
  const pages = JSON.stringify([
    { page: '/a', tools: tools.slice(0, 2) },
    { page: '/b', tools: tools.slice(2) },
  ]);
  await paste(page, pages);
  const { catalogs, pairs } = json(pages, 'check', '--tokens');
  assert.equal(catalogs.length, 2);
  for (const [index, { name, tokens }] of catalogs.entries()) {
    await choose(page, '#catalog', { index });
    await view(page, 'Tokens');
    assert.match(
      await page.textContent('#panel'),
      new RegExp(`^${tokens.total} tokens on every request, of which ${tokens.savable} `),
    );
    assert.equal(await page.evaluate(() => document.activeElement.id), 'tab-Tokens');
    await view(page, 'Alike');
    const riskiest = pairs.find(({ catalog }) => catalog === name);
    assert.equal(await page.textContent('.pair > span:not(.meter)'), `${riskiest.a} and ${riskiest.b}`);
  }
  assert.equal(await download(page), pages);
});

test('a change can be left, and a one-line file has a diff for each', async (t) => {
  const page = await hosted(t);
  const line = JSON.stringify(JSON.parse(SHOP));
  await paste(page, line);
  await view(page, 'Fix');
  await click(page, 'text=Unsafe fixes');
  const added = await texts(page, '.diff .good');
  assert.ok(added.some((line) => line.includes('destructiveHint')) && added.every((line) => line.length < 200));
  await click(page, '.changes label:has-text("enum-in-prose")');
  await click(page, '#apply');
  assert.equal(await download(page), fixed(t, line, '--unsafe', '--ignore=enum-in-prose'));
  assert.notEqual(await download(page), fixed(t, line, '--unsafe'));
});

test('the counts of Fix are true, and its advice suits the provider', needsShared, async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'all.json': popular('github-all.json') });
  await view(page, 'Providers');
  await click(page, '.verdicts >> text="gemini"');
  assert.deepEqual(await texts(page, '[aria-pressed=true] b'), ['gemini']);
  await view(page, 'Fix');
  const changes = async () => Number(/(\d+) change/.exec(await page.textContent('#outcome'))[1]);
  const [safe, left] = [await changes(), await texts(page, '.left li')];
  const more = parseInt(await page.textContent('label:has-text("Unsafe fixes") b'));
  await click(page, 'text=Unsafe fixes');
  assert.equal(await changes(), safe + more);
  assert.deepEqual(await texts(page, '.left li'), left);
  assert.ok(left.length && !left.some((line) => line.includes('additionalProperties')));
  const promised = await page.textContent('.after li:has(b:text-is("gemini")) span');
  await click(page, '#apply');
  await view(page, 'Providers');
  assert.equal(await page.textContent('[aria-pressed=true] span'), promised);
});

test('every pair of 117 tools can be reached and read on a phone', needsShared, async (t) => {
  const page = await hosted(t, { viewport: { width: 390, height: 800 } });
  await openFiles(page, { 'all.json': popular('github-all.json') });
  await view(page, 'Alike');
  await click(page, 'text=of three or more tools');
  assert.ok((await page.locator('.families li .meter').count()) && (await page.isVisible('.key')));
  const areWhole = (buttons) =>
    buttons.every(
      (button) => button.scrollWidth <= button.clientWidth && button.getBoundingClientRect().right <= innerWidth,
    );
  assert.ok(await page.$$eval('.pair button', areWhole));
  assert.ok((await texts(page, '.pair .meter')).every((figure) => /^\d+%/.test(figure)));

  await choose(page, '#panel select', 'get_me');
  await click(page, 'text=Show more (16 left)');
  assert.equal(await page.locator('.pairs > li').count(), 116);
  assert.ok(await page.$eval('.pairs > li:nth-child(101)', (row) => row.contains(document.activeElement)));
  await click(page, '.pair >> text="get_me"');
  assert.match(
    await page.evaluate(() => getSelection().anchorNode.parentElement.closest('.cm-line').parentElement.textContent),
    /"get_me"/,
  );
});

test('a list keeps its place while the user types', async (t) => {
  const page = await hosted(t);
  const tools = Array.from({ length: 300 }, (_, n) =>
    tool(`get_item${n}`, `Gets item ${n}.`, {
      [`p${n}`]: { type: 'string', description: n % 2 ? '' : 'One of: a, b, c.' },
    }),
  );
  await paste(page, JSON.stringify(tools, null, 1));
  await click(page, 'text=Show more');
  const rows = page.locator('.findings > li');
  await rows.nth(140).evaluate((row) => row.scrollIntoView());
  const above = rows.filter({ hasText: await rows.nth(141).textContent() });
  const [place, mended] = [await top(above), await rows.nth(143).textContent()];
  await rows.nth(143).getByRole('button').click();
  await type(page, '"broken');
  assert.deepEqual([await top(above), await page.isVisible('#panel.stale')], [place, true]);
  await page.keyboard.press('ControlOrMeta+z');
  await find(page, `"get_item${/get_item(\d+)/.exec(mended)[1]}"`);
  await type(page, '"get_other"');
  assert.deepEqual([await top(above), await rows.count()], [place, 200]);
  assert.ok(!(await rows.allTextContents()).includes(mended));

  await view(page, 'Scores');
  const first = () => page.textContent('tbody tr');
  const [before, name] = [await first(), await page.textContent('tbody th')];
  await find(page, `"Gets item ${/\d+/.exec(name)[0]}."`);
  await type(page, `"Gets ${name.replace('get_', '')} from the warehouse shelf, with its price, weight and supplier."`);
  assert.ok((await first()).startsWith(name) && (await first()) !== before);
  await click(page, 'text=Sort again');
  assert.notEqual(await page.textContent('tbody th'), name);

  await paste(page, SHOP);
  await view(page, 'Alike');
  await click(page, '.pairs > li:nth-child(3) .unfold');
  await find(page, 'shipped');
  await type(page, 'sent');
  assert.equal(await page.locator('.pairs > li:nth-child(3) .sides').count(), 1);
});

test('a trial opens beside the catalog', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  await openFiles(page, { 'trial.json': await trialOf(t, 'get_order', 'list_orders') });
  assert.deepEqual(await texts(page, '.matrix tr:nth-child(2) > *'), ['get_order 1', '0%', '', '3', '', '']);
  assert.match(await page.textContent('.misses'), /^3× get_order → list_orders"Where is my parcel\?"May be why/);
  assert.equal(await download(page), SHOP);
  await openFiles(page, { 'cut.json': '{"confusions": [], "requests": [], "summary": {}}' });
  await page.waitForSelector('text=not a whole result');
});

test('the report names each catalog, with its own score and verdicts', async (t) => {
  const page = await hosted(t);
  const folder = folderOf(t, { 'a.json': SHOP, 'b.json': JSON.stringify([tool('no spaces', '')]) });
  const { catalogs } = JSON.parse(run(folder, ['check', 'a.json', 'b.json', '--format=json']).stdout);
  await page.goto('about:blank');
  await page.setContent(run(folder, ['check', 'a.json', 'b.json', '--format=html']).stdout);
  assert.deepEqual(
    await texts(page, 'section > h2'),
    catalogs.map(({ score, grade, name }) => `${score} ${grade} ${name}`),
  );
  assert.deepEqual(await texts(page, '.verdicts li:has(b:text-is("openai"))'), [
    'openai accepts',
    'openai rejects 1 tool',
  ]);
  assert.equal(await page.locator('text=Heaviest tools').count(), 2);
  const leadsSomewhere = await page.$$eval('nav a', (links) =>
    links.map(({ hash }) => Boolean(document.querySelector(hash))),
  );
  assert.deepEqual(leadsSomewhere, Array(12).fill(true));
});

test('markup stays text and hidden characters show, in the page and in the report', async (t) => {
  const page = await hosted(t);
  const hostile = JSON.stringify([1, 2].map((n) => tool(`${MARKUP}${n}\u202e`, `lists ${MARKUP}`, { [MARKUP]: {} })));
  const assertText = async (selector) => {
    assert.equal(await page.locator('#injected, main img:not(.cm-widgetBuffer)').count(), 0);
    const text = await page.textContent(selector);
    assert.ok(text.includes('<img src=') && !text.includes('\u202e'), text);
  };
  await openFiles(page, { [`${MARKUP}.json`]: hostile, 'b.json': SHOP, 'trial.json': await trialOf(t, MARKUP, 'b') });
  await choose(page, '#target', 'openai');
  await view(page, 'Search');
  await page.fill('#query', 'lists');
  for (const name of VIEWS) await view(page, name).then(() => assertText('#panel'));
  await page.goto('about:blank');
  await page.setContent(cli(hostile, 'check', '--format=html')).then(() => assertText('main'));
});

async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
    [],
  );
}

for (const [colorScheme, width] of [
  ['light', 1280],
  ['dark', 375],
]) {
  test(`every view is accessible by keyboard and to axe: ${colorScheme}, ${width} px`, async (t) => {
    const page = await hosted(t, { colorScheme, viewport: { width, height: 800 } });
    await openFiles(page, { 'a.json': SHOP, 'b.json': SHOP, 'trial.json': await trialOf(t, 'a', 'b') });
    await page.focus('#tab-Trial');
    for (const name of VIEWS) {
      await page.keyboard.press('ArrowRight');
      await page.waitForSelector(`#tab-${name}[aria-selected=true]:focus`);
      await page.waitForSelector('#panel[aria-busy=false]');
      await assertAccessible(page);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
    }
    await page.goto('about:blank');
    await page.setContent(cli(SHOP, 'check', '--format=html'));
    await assertAccessible(page);
  });
}

test('the worker and the command give the same JSON on the corpus', needsShared, async (t) => {
  const page = await hosted(t);
  const ask = (text, question) =>
    page
      .evaluate(
        (asked) => {
          const worker = (globalThis.worker ??= new Worker('worker.js', { type: 'module' }));
          worker.postMessage({ id: 0, targets: [], ...asked });
          return new Promise((resolve) => (worker.onmessage = ({ data }) => resolve(data.json)));
        },
        { texts: [['<stdin>', text]], question },
      )
      .then(JSON.parse);
  const files = readdirSync(CORPUS, { recursive: true }).filter((name) => name.endsWith('.json'));
  assert.ok(files.length > 100);
  for (const text of files.map((name) => readFileSync(`${CORPUS}/${name}`, 'utf8'))) {
    const { report } = await ask(text, { about: 'check', files: [] });
    assert.deepEqual(report, json(text, 'check'));
    assert.deepEqual(await ask(text, { about: 'scores', catalog: report.catalogs[0].name }), json(text, 'score'));
  }
});
