// The page and the report tell what the terminal tells, and each row leads to its cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { paste, settled } from '../browser.js';
import {
  choose,
  cli,
  click,
  find,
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
  ui,
  view,
} from './steps.js';

const HEAD = 'import os\nfrom fastmcp import FastMCP\nfrom tides import look_up\nmcp = FastMCP("a")\n';
const selected = (page) => page.evaluate(() => String(getSelection()));

test('a list that was read in part gets one verdict and one reason everywhere', async (t) => {
  const text = JSON.stringify({ ...JSON.parse(SHOP), nextCursor: 'more' });
  const { page, folder } = await ui(t, { 'a.json': text, 'toolvet.toml': '[rules]\ncatalog-partial = "warn"' }, [
    'a.json',
  ]);
  const [reason, ending] = run(folder, ['check', 'a.json']).stdout.trimEnd().split('\n').slice(-2);
  const [verdict, counts] = ending.slice(0, -1).split('. ');
  assert.equal(verdict, 'Passed only in the part that was read');
  assert.ok((await page.textContent('#summary')).endsWith(`${counts}. ${verdict}: ${reason.replaceAll('`', '')}`));
  await page.goto('about:blank');
  await page.setContent(run(folder, ['check', 'a.json', '--format=html']).stdout);
  assert.deepEqual(await texts(page, 'main > p'), [ending, reason.replaceAll('`', '')]);
});

test('a baseline hides no reason for a rejection', needsShared, async (t) => {
  const files = { 'all.json': popular('github-all.json'), 'toolvet.toml': 'targets = ["gemini"]\n' };
  const before = folderOf(t, files);
  const accepted = `${before}/accepted.json`;
  run(before, ['check', 'all.json', '--write-baseline', `--baseline=${accepted}`]);
  const { page, folder } = await ui(t, files, ['all.json', `--baseline=${accepted}`]);
  await view(page, 'Providers');
  const reasons = await texts(page, '.reasons > li');
  assert.ok(reasons.length);
  assert.doesNotMatch(await page.textContent('#panel'), /No objections/);
  await page.goto('about:blank');
  await page.setContent(run(folder, ['check', 'all.json', `--baseline=${accepted}`, '--format=html']).stdout);
  assert.equal(await page.locator('details:has-text("Why gemini rejects") li').count(), reasons.length);
});

test('a failure under strict has its reason', async (t) => {
  const { page } = await ui(t, { 'a.json': SHOP, 'toolvet.toml': 'strict = true\n' }, ['a.json']);
  assert.match(await page.textContent('#summary'), /Failed: strict is on/);
});

test('the report leads to its unread sources, and back', async (t) => {
  const folder = folderOf(t, { 'a.json': SHOP, 'b.json': '[{' });
  const page = await hosted(t);
  await page.goto('about:blank');
  await page.setContent(run(folder, ['check', 'a.json', 'b.json', '--format=html']).stdout);
  const counts = ['nav a[href="#unread"]', '#unread', 'a[href="#contents"]'].map((one) => page.locator(one).count());
  assert.deepEqual(await Promise.all(counts), [1, 1, 2]);
});

test("a handler's finding leads to both places, and an unknown part to its cause", async (t) => {
  const server = `${HEAD}@mcp.tool\ndef get_tide(port: str, unit: str):\n    "Gets the tide at a port."\n    if unit not in ("feet", "metres"):\n        raise ValueError(unit)\n    return port\n@mcp.tool(description=os.environ["WIND"])\ndef get_wind(port: str):\n    return port\n`;
  const { page } = await ui(t, { 'server.py': server });
  await click(page, '.findings > li:has-text("handler-values-differ") .related button');
  assert.match(await selected(page), /feet/);
  assert.match(await page.textContent('.unknowns'), /^get_wind \/descriptionserver.py, line 11 /);
  await click(page, '.unknowns button');
  assert.match(await selected(page), /os.environ/);
});

test('a syntax error in Python leads to its line, and is no missing description', async (t) => {
  const server = `${HEAD}@mcp.tool\ndef get_tide(port: str -> str:\n    "Gets the tide at a port."\n    return port\n\n@mcp.tool\ndef get_wind(port: str):\n    "Gets the wind.\n    return port\n`;
  const { page } = await ui(t, { 'server.py': server });
  assert.doesNotMatch(await page.textContent('#panel'), /no description/);
  await click(page, '#problems button');
  assert.ok(await page.$eval('.cm-line:nth-child(6)', (line) => line.contains(getSelection().anchorNode)));
});

test("a directory's checklist is the terminal's", async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  await choose(page, '#target', 'claude-directory');
  await view(page, 'Providers');
  const marks = cli(SHOP, 'check', '--target=claude-directory').match(/(?<=^ {2})(none|found|maybe) /gm);
  assert.deepEqual(await texts(page, '.checklist > li > b'), marks);
  assert.ok(marks.includes('found ') && (await page.isVisible('text=Only a person can check')));
});

test('the search ranks as a trial does', needsShared, async (t) => {
  const request = 'merge my pull request';
  const files = { 'all.json': popular('github-all.json'), 'r.jsonl': JSON.stringify({ request, expect: 'get_me' }) };
  const folder = folderOf(t, files);
  const result = run(folder, ['trial', 'all.json', '--requests=r.jsonl', '--search=codex', '--format=json']).stdout;
  const { page } = await ui(t, { ...files, 'trial.json': result }, ['all.json', 'trial.json']);
  assert.match(await page.textContent('#panel .searches'), /^get_me /);
  await view(page, 'Search');
  await page.fill('#query', request);
  await settled(page);
  assert.deepEqual(await texts(page, '.matches li:not(:has(.warn)) b'), JSON.parse(result).requests[0].returned);
});

test('tokens say where they can be saved, and lead to their tool', needsShared, async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'notion.json': popular('notion.json') });
  await view(page, 'Tokens');
  assert.match(await page.textContent('#panel'), /unused definitions \(can be saved in API-/);
  const name = await page.textContent('#panel li button');
  await click(page, '#panel li button');
  assert.ok((await page.textContent('.cm-content')).includes(`"${name}"`));
});

test('a drafted sentence keeps its backticks', async (t) => {
  const page = await hosted(t);
  await paste(page, SHOP);
  await view(page, 'Alike');
  const { pairs } = JSON.parse(cli(SHOP, 'check', '--format=json'));
  const index = pairs.findIndex(({ hint }) => hint.includes('`'));
  await click(page, `.pairs > li:nth-child(${index + 1}) .unfold`);
  assert.equal(await page.textContent('.compared .hint'), `Fix: ${pairs[index].hint}`);
});

test('a pair stays in view while it is mended', async (t) => {
  const page = await hosted(t);
  const others = Array.from({ length: 20 }, (_, n) => tool(`get_order${n}`, `Gets order ${n} of the shop.`));
  const twins = [
    tool('brew', 'Boils water in the kettle for tea.'),
    tool('heat', 'Boils water in the kettle for coffee.'),
  ];
  await paste(page, JSON.stringify([...twins, ...others], null, 1));
  await view(page, 'Alike');
  await choose(page, '#panel select', 'brew');
  await click(page, '.pairs > li:has-text("heat") .unfold');
  await find(page, 'Boils water in the kettle for coffee');
  await type(page, 'Warms a room with the radiator');
  await choose(page, '#panel select', '');
  assert.match(await page.textContent('.sides'), /radiator/);
  await choose(page, '#panel select', 'brew');
  await find(page, '"brew"');
  await type(page, '"boil"');
  assert.equal(await page.textContent('#panel select option:checked'), 'The pairs of all tools');
});

test('a text in the wrong form is named for what it is', async (t) => {
  const page = await hosted(t);
  const yaml = '- name: ping\n  description: Pings a host.\n';
  await choose(page, '#example', 'shop');
  await paste(page, yaml);
  assert.match(await page.textContent('#summary'), /1 tool:/);
  await paste(page, `${HEAD}@mcp.tool\ndef ping(host: str) -> str:\n    return host\n`);
  assert.match(await page.textContent('#problems'), /this is Python source; run toolvet ui/);
  await paste(page, SHOP.slice(1));
  assert.match(await page.textContent('#problems'), /the first { is missing/);
  await openFiles(page, { 'a.json': yaml });
  assert.match(await page.textContent('#problems'), /this is YAML/);
});

test('an address without its key says so', async (t) => {
  const { page, server } = await ui(t, { 'a.json': SHOP }, ['a.json']);
  assert.equal(await page.locator('.alert').count(), 0);
  await page.goto(server.hosted);
  await page.waitForSelector('text=This address lacks its key');
});
