// Firefox has its own rules for the clipboard and for downloads.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { BINARY, emptyFolder, firstOnPath, inRepository, serve } from '../browser.js';

const SHOP = inRepository('examples/shop.json');
const heavy = { skip: !process.env.TOOLVET_ALL_TESTS && 'heavy: `scripts/test --all` runs it' };

async function arrival(path) {
  for (let tries = 0; tries < 200 && !(existsSync(path) && readFileSync(path).length); tries++) await sleep(100);
  return readFileSync(path, 'utf8');
}

test('Copy and Download work in Firefox, as written and converted', heavy, async (t) => {
  const folder = emptyFolder();
  const server = await serve(folder);
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: firstOnPath('firefox-esr', 'firefox'),
    extraPrefsFirefox: {
      'browser.download.folderList': 2,
      'browser.download.dir': folder,
      'browser.download.alwaysOpenPanel': false,
    },
  });
  t.after(() =>
    browser
      .close()
      .then(server.stop)
      .then(() => rmSync(folder, { recursive: true })),
  );
  const page = await browser.newPage();
  await page.goto(server.hosted);
  await (await page.waitForSelector('#picker')).uploadFile(SHOP);
  await page.waitForSelector('#summary .grade');
  await page.evaluate(() => document.body.append(Object.assign(document.createElement('textarea'), { id: 'sink' })));

  const converted = execFileSync(BINARY, ['fix', SHOP, '--to=anthropic', '--select=name-style'], {
    cwd: folder,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const forms = [
    ['written', 'shop.json', readFileSync(SHOP, 'utf8')],
    ['anthropic', 'tools.anthropic.json', converted],
  ];
  for (const [form, name, text] of forms) {
    await page.select('#form', form);
    await page.click('#copy');
    await page.waitForSelector('::-p-text(Copied.)');
    await page.$eval('#sink', (sink) => sink.select());
    await page.focus('#sink');
    await page.keyboard.down('Control');
    await page.keyboard.press('v');
    await page.keyboard.up('Control');
    assert.equal(await page.$eval('#sink', (sink) => sink.value), text);
    await page.click('#download');
    assert.equal(await arrival(`${folder}/${name}`), text);
  }
});
