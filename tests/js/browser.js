// A real Chromium, and `toolvet ui` to point it at.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const BINARY = process.env.TOOLVET ?? inRepository('target/release/toolvet');

export async function start(...args) {
  const server = spawn(BINARY, ['ui', ...args], { stdio: ['ignore', 'pipe', 'ignore'] });
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const executablePath =
    process.env.TOOLVET_BROWSER ??
    execFileSync('sh', ['-c', 'command -v chromium || command -v google-chrome'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath });
  return { url, browser, stop: () => browser.close().then(() => server.kill()) };
}

export const settled = (page) => page.waitForSelector('#panel[aria-busy=false]', { state: 'attached' });

export async function paste(page, text) {
  await page.focus('.cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.evaluate((text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', text);
    document.activeElement.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  }, text);
  await settled(page);
}
