// Fix makes the changes that were chosen, and no others.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  choose,
  click,
  download,
  find,
  hosted,
  isOff,
  needsShared,
  openFiles,
  popular,
  SHOP,
  texts,
  type,
  view,
} from './steps.js';

async function fixing(t, name, target, isUnsafe = true) {
  const page = await hosted(t);
  await openFiles(page, { [name]: popular(name) });
  await choose(page, '#target', target);
  await view(page, 'Fix');
  if (isUnsafe) await click(page, 'text=Unsafe fixes');
  return page;
}

const toolsOf = async (page) => JSON.parse(await download(page)).tools;

test('a declined change is not made by another rule', needsShared, async (t) => {
  const page = await fixing(t, 'time.json', 'openai-strict');
  await click(page, '.changes > li:first-child label:has-text("close the object")');
  await click(page, '#apply');
  const closed = (await toolsOf(page)).map(({ inputSchema }) => inputSchema.additionalProperties);
  assert.deepEqual(closed, [undefined, false]);
});

test('a declined change stays declined once its tool is renamed', needsShared, async (t) => {
  const page = await fixing(t, 'git.json', 'openai-strict');
  const change = '.changes > li:first-child label:has-text("close the object")';
  await click(page, change);
  await click(page, '#apply');
  const once = await download(page);
  assert.notEqual(JSON.parse(once).tools[0].name, 'git_status');
  assert.ok(!(await page.isChecked(`${change} input`)) && (await isOff(page, '#apply')));
  await page.click('#apply', { force: true });
  assert.equal(await download(page), once);
});

test("one catalog's view does not undo another's fix", async (t) => {
  const page = await hosted(t);
  await openFiles(page, { 'a.json': SHOP, 'b.json': SHOP });
  await view(page, 'Fix');
  await click(page, 'text=Unsafe fixes');
  await click(page, '#apply');
  await choose(page, '#catalog', 'b.json');
  assert.ok(await isOff(page, '#undo-fix'));
  await click(page, '#undo');
  assert.equal(await page.textContent('#notice'), 'Undid the fix: a.json.');
  assert.deepEqual([await page.inputValue('#catalog'), await download(page)], ['a.json', SHOP]);
});

test('what is left names the tools as they are, and says what unsafe fixes would mend', needsShared, async (t) => {
  const page = await fixing(t, 'notion.json', 'openai-strict', false);
  const names = (await toolsOf(page)).map(({ name }) => name);
  const named = (await texts(page, '.left li > :is(b, div)')).flatMap((head) =>
    head.replace(/( and \d+ more)?$/, '').split(', '),
  );
  assert.ok(named.length > 3);
  assert.deepEqual(
    named.filter((name) => !names.includes(name)),
    [],
  );
  const small = await fixing(t, 'time.json', 'openai-strict', false);
  assert.match(await small.textContent('.after'), /still rejects.*unsafe fixes would mend that/);
});

test('one click takes only what a provider needs, or leaves a rule', needsShared, async (t) => {
  const page = await fixing(t, 'notion.json', 'gemini');
  const rules = async () =>
    (await texts(page, '.rules label:has(:checked)')).map((label) => label.trim().split(' ')[0]);
  const verdict = () => page.textContent('.after li:has(b:text-is("gemini")) span');
  const [names, withAll] = [(await toolsOf(page)).map(({ name }) => name), await verdict()];
  assert.ok((await rules()).includes('name-style'));
  await click(page, '.rules >> text=name-style');
  assert.equal(await page.locator('.changes label:has-text("name-style")').count(), 0);
  await click(page, '.rules >> text=name-style');
  await click(page, 'text=Only what is needed for gemini');
  assert.deepEqual([await rules(), await verdict()], [['provider-rejects'], withAll]);
  await click(page, '#apply');
  assert.deepEqual(
    (await toolsOf(page)).map(({ name }) => name),
    names,
  );
});

test('a declined change follows a tool that is renamed by hand', needsShared, async (t) => {
  const page = await fixing(t, 'time.json', 'openai-strict');
  const change = '.changes > li:first-child label:has-text("close the object")';
  await click(page, change);
  await find(page, '"get_current_time"');
  await type(page, '"get_time"');
  assert.ok(!(await page.isChecked(`${change} input`)));
  await click(page, change);
  assert.ok(await page.isChecked(`${change} input`));
});
