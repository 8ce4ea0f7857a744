// Under `toolvet ui` the page shows what `check` shows, follows the disk, and saves with care.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { test } from 'node:test';
import { inRepository, settled } from '../browser.js';
import { agree, choose, click, download, find, isOff, press, run, SHOP, texts, tool, type, ui, view } from './steps.js';

const ONE = JSON.stringify([tool('ping', 'Pings a host.')], null, 2);
const SERVER = readFileSync(inRepository('examples/project/server.py'), 'utf8');

async function assertAsCheck(page, folder, args) {
  const report = JSON.parse(run(folder, ['check', '--format=json', ...args]).stdout);
  const { ok, score, grade, tools, errors, warnings } = report.summary;
  const totals = new RegExp(
    `^${score} ${grade} ${tools} tools.*: ${errors} errors?, ${warnings} warnings?.*\\. ${ok ? 'Passed' : 'Failed'}$`,
  );
  assert.match(await page.textContent('#summary'), totals);
  await view(page, 'Findings');
  for (const { name } of report.catalogs) {
    if (report.catalogs.length > 1) await choose(page, '#catalog', name);
    const own = report.findings.filter(({ catalog }) => catalog === name);
    const lines = own.map(
      ({ severity, tool, message }) => `${severity} ${tool ?? 'catalog'} ${message.replaceAll('`', '')}`,
    );
    assert.deepEqual((await texts(page, '.findings > li > button')).sort(), lines.sort());
  }
  return report;
}

test('the page is held to check under a config and a baseline, with several sources', async (t) => {
  const odd = JSON.stringify([tool('1 odd name', ''), tool('old name', 'Pings a host.')]);
  const files = { 'tools/a.json': SHOP, 'tools/b.json': SHOP, 'odd.json': odd, 'app/server.py': SERVER };
  const args = ['tools', 'odd.json', 'app'];
  const { page, folder, write } = await ui(t, files, args);
  const plain = await assertAsCheck(page, folder, args);
  assert.deepEqual([plain.catalogs.length, plain.summary.rules['duplicate-name']], [4, undefined]);
  await view(page, 'Overview');
  const names = (await texts(page, '#panel li button')).map((line) => line.split(' ').slice(2).join(' '));
  assert.deepEqual(
    names,
    plain.catalogs.map(({ name }) => name),
  );

  write('toolvet.toml', 'targets = ["gemini"]\nignore = ["enum-in-prose"]\n');
  run(folder, ['check', 'tools/b.json', '--write-baseline', '--baseline=accepted.json']);
  write('toolvet.toml', 'targets = ["gemini"]\nignore = ["enum-in-prose"]\nbaseline = "accepted.json"\n');
  await page.waitForSelector('text=in the baseline');
  await settled(page);
  const { summary } = await assertAsCheck(page, folder, args);
  assert.ok(summary.rules['provider-rejects'] && !summary.rules['enum-in-prose'] && summary.baselined);
  await view(page, 'Providers');
  assert.deepEqual(await texts(page, '[aria-pressed=true] b'), ['gemini']);
});

test("a client's servers keep their names", async (t) => {
  const server = (name) => ({
    command: process.execPath,
    args: [inRepository(`node_modules/.bin/mcp-server-${name}`), '.'],
  });
  const config = JSON.stringify({ mcpServers: { notes: server('memory'), files: server('filesystem') } });
  const { page, folder } = await ui(t, { 'mcp.json': config }, ['--mcp-config', 'mcp.json']);
  assert.deepEqual((await texts(page, '.inset b')).sort(), ['files', 'notes']);
  const terminal = run(folder, ['check', '--mcp-config', 'mcp.json']).stdout;
  const [spare] = await texts(page, '.spare');
  assert.ok(terminal.includes(spare), spare);
  const report = run(folder, ['check', '--mcp-config', 'mcp.json', '--format=html']).stdout;
  assert.match(report, /<table class="servers">.*>notes<.*Switch off first<.*?>files</s);
  await assertAsCheck(page, folder, ['--mcp-config', 'mcp.json']);
});

test('a pipe is read', async (t) => {
  const { page } = await ui(t, {}, [], SHOP);
  await page.waitForSelector('text=6 tools');
  assert.equal(await download(page), SHOP);
});

test('a source that cannot be read is shown, mended and saved', async (t) => {
  const files = { 'broken.json': ONE.replace('"ping",', '"ping"'), 'good.json': SHOP };
  const { page, onDisk } = await ui(t, files, ['good.json', 'broken.json']);
  assert.match(await page.textContent('#summary'), /6 tools.*1 source not checked/);
  await click(page, '#problems >> text=broken.json, line 4');
  await find(page, '"ping"');
  await type(page, '"ping",');
  assert.match(await page.textContent('#summary'), /7 tools in 2 catalogs/);
  await press(page, 'ControlOrMeta+s');
  await page.waitForSelector('text=Saved broken.json.');
  assert.equal(onDisk('broken.json'), ONE);
});

test("a project's source is fixed and saved as `fix` would, with its marks and line endings", async (t) => {
  const files = {
    'server.py': `\ufeff${SERVER.replaceAll('\n', '\r\n')}`,
    'b/tools.json': `\ufeff${SHOP.replaceAll('\n', '\r\n')}`,
  };
  const { page, folder, onDisk, write } = await ui(t, files, ['server.py', 'b/tools.json']);
  await view(page, 'Fix');
  await click(page, 'text=Unsafe fixes');
  for (const index of [0, 1]) {
    await choose(page, '#catalog', { index });
    if ((await page.inputValue('#catalog')).includes('.py'))
      assert.match(await page.textContent('.written'), /\+from typing import/);
    await click(page, '#apply');
  }
  await page.click('#save');
  await page.waitForSelector('text=Saved');
  for (const [name, text] of Object.entries(files)) {
    const saved = onDisk(name);
    write(name, text);
    run(folder, ['fix', '--unsafe', '--write', name]);
    assert.notEqual(saved, text);
    assert.equal(saved, onDisk(name));
  }
});

test('the page follows the disk, and never saves over a change there', async (t) => {
  const { page, onDisk, write, folder } = await ui(t, { 'a.json': SHOP }, ['a.json']);
  write('a.json', ONE);
  await page.waitForSelector('text=1 tool:');
  assert.ok(await isOff(page, '#save'));

  await press(page, 'ControlOrMeta+End', 'Space');
  write('a.json', SHOP);
  await page.click('#save');
  await page.waitForSelector('#notice >> text=Not saved');
  assert.equal(onDisk('a.json'), SHOP);
  agree(page);
  await click(page, 'text=Load from disk');
  assert.equal(await download(page), SHOP);
  await click(page, '#undo');
  assert.equal(await download(page), `${ONE} `);
  await page.waitForSelector('text=changed on disk after');

  rmSync(`${folder}/a.json`);
  await page.waitForSelector('text=no longer among the sources');
  await page.waitForSelector('#summary >> text="Not checked"');
  assert.equal(await download(page), `${ONE} `);
});

test('what is only on the page is marked, and can be closed', async (t) => {
  const files = {
    'a.py': 'TEXT = "Gets the tides."\n',
    'server.py': `from a import TEXT\n${SERVER.replace('@mcp.tool\n', '@mcp.tool(description=TEXT)\n')}`,
  };
  const { page } = await ui(t, files);
  const totals = await page.textContent('#summary');
  assert.equal(await page.inputValue('#file'), 'server.py');
  await choose(page, '#example', 'shop');
  assert.match(await page.textContent('#summary'), /with files that are only on this page$/);
  await click(page, '#close');
  assert.equal(await page.textContent('#summary'), totals);
});

test('a reload asks and keeps the edits, and so does a server that stops', async (t) => {
  const { page, server, write } = await ui(t, { 'a.json': SHOP, 'b.json': SHOP }, ['a.json', 'b.json']);
  await press(page, 'ControlOrMeta+End', 'Space');
  write('b.json', ONE);
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.accept());
  await Promise.all([asked, page.reload()]);
  await page.waitForSelector('text=7 tools');
  assert.deepEqual(await texts(page, '#file option'), ['a.json (not saved)', 'b.json']);
  server.stop();
  await page.waitForSelector('text=does not answer');
  assert.equal(await download(page), `${SHOP} `);
});

test('another origin, another key and another file are refused', async (t) => {
  const { server, onDisk } = await ui(t, { 'a.json': SHOP, 'other.json': ONE }, ['a.json']);
  const key = { 'x-toolvet-key': server.url.split('#')[1] };
  const post = (headers, message) =>
    new Promise((resolve) => {
      request(server.hosted, { method: 'POST', headers }, async (reply) => {
        resolve([reply.statusCode, String(Buffer.concat(await reply.toArray()))]);
      }).end(JSON.stringify(message));
    });
  const list = { do: 'list', stamp: null };
  const [, listed] = await post(key, list);
  assert.deepEqual(
    JSON.parse(listed).files.map(({ name }) => name),
    ['a.json'],
  );
  const strangers = [
    {},
    { 'x-toolvet-key': '0'.repeat(32) },
    { ...key, origin: 'http://elsewhere.test' },
    { ...key, host: 'elsewhere.test' },
  ];
  for (const headers of strangers) assert.equal((await post(headers, list))[0], 403);

  for (const name of ['other.json', './other.json', 'a.json/../other.json']) {
    const [status, cause] = await post(key, { do: 'save', files: [{ name, before: ONE, after: '[]' }] });
    assert.deepEqual([status, /not one of the files/.test(cause), onDisk('other.json')], [422, true, ONE]);
  }
  const [, answer] = await post(key, {
    do: 'answer',
    texts: [],
    targets: [],
    question: { about: 'export', catalog: 'other.json', form: 'mcp' },
  });
  assert.doesNotMatch(answer, /ping/);
});
