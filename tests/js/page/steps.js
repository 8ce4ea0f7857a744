// What the page's tests do, as a user would.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { after } from 'node:test';
import { BINARY, emptyFolder, inRepository, launch, serve, settled } from '../browser.js';

export const SHOP = readFileSync(inRepository('examples/shop.json'), 'utf8');
export const CORPUS = inRepository('../shared/corpus/catalogs');
export const needsShared = {
  skip: !existsSync(CORPUS) && !process.env.TOOLVET_REQUIRE_SHARED && '../shared is absent',
};
export const popular = (name) => readFileSync(`${CORPUS}/popular/${name}`, 'utf8');

const browser = await launch();
const nowhere = emptyFolder();
const host = await serve(nowhere);
after(async () => {
  await browser.close();
  host.stop();
  rmSync(nowhere, { recursive: true });
});

export const run = (cwd, args, input) => spawnSync(BINARY, args, { cwd, input, encoding: 'utf8', maxBuffer: 1 << 28 });
export const cli = (input, ...args) => run(nowhere, [...args, '-'], input).stdout;

export function folderOf(t, files) {
  const folder = emptyFolder();
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    writeFileSync(`${folder}/${name}`, text);
  }
  return folder;
}

/** A page that fails its test if it throws or asks another origin for anything. */
export async function visit(t, url, { before, ...options } = {}) {
  const context = await browser.newContext({ permissions: ['clipboard-read', 'clipboard-write'], ...options });
  context.setDefaultTimeout(20_000);
  const trouble = [];
  context.on(
    'request',
    (request) => new URL(request.url()).origin === new URL(url).origin || trouble.push(request.url()),
  );
  context.on('weberror', (error) => trouble.push(error.error()));
  t.after(() => context.close().then(() => assert.deepEqual(trouble, [])));
  await before?.(context);
  const page = await context.newPage();
  await page.goto(url);
  await settled(page);
  return page;
}

export const hosted = (t, options) => visit(t, host.hosted, options);

/** `toolvet ui` in a new folder with these files. */
export async function ui(t, files, args = [], input) {
  const folder = folderOf(t, files);
  const server = await serve(folder, args, input);
  t.after(server.stop);
  const onDisk = (name) => readFileSync(`${folder}/${name}`, 'utf8');
  const write = (name, text) => writeFileSync(`${folder}/${name}`, text);
  return { page: await visit(t, server.url), folder, server, onDisk, write };
}

export async function openFiles(page, files) {
  const named = Object.entries(files).map(([name, text]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(text),
  }));
  await page.setInputFiles('#picker', named);
  // Files are read in a later task.
  await page.waitForTimeout(150);
  await settled(page);
}

export async function click(page, selector) {
  await page.click(selector);
  await settled(page);
}

/** Answers yes to each question that the page asks from now on. */
export const agree = (page) => page.on('dialog', (dialog) => dialog.accept());

export async function reload(page) {
  await page.reload();
  await settled(page);
}

export const view = (page, name) => click(page, `#tab-${name}`);

export async function choose(page, selector, value) {
  await page.selectOption(selector, value);
  await settled(page);
}

export async function type(page, text) {
  await page.keyboard.insertText(text);
  await settled(page);
}

export async function press(page, ...keys) {
  await page.focus('.cm-content');
  for (const key of keys) await page.keyboard.press(key);
  await settled(page);
}

/** Selects the first place that has these words. */
export async function find(page, words) {
  await press(page, 'ControlOrMeta+Home');
  await page.click('#search');
  await page.fill('.cm-search [name=search]', '');
  await page.keyboard.type(words);
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
}

export async function download(page) {
  const [file] = await Promise.all([page.waitForEvent('download'), page.click('#download')]);
  return readFileSync(await file.path(), 'utf8');
}

export const texts = (page, selector) => page.locator(selector).allTextContents();
export const isOff = async (page, selector) => (await page.getAttribute(selector, 'aria-disabled')) === 'true';

export const tool = (name, description, properties = {}) => ({
  name,
  description,
  inputSchema: { type: 'object', properties },
});

/** The text as `fix --write` leaves it. */
export function fixed(t, text, ...args) {
  const folder = folderOf(t, { 'tools.json': text });
  run(folder, ['fix', '--write', 'tools.json', ...args]);
  return readFileSync(`${folder}/tools.json`, 'utf8');
}
