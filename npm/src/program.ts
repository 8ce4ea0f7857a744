// Runs the native program for this platform, and words its errors for callers of the functions.
import { spawn } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const PLATFORM = `${process.platform}-${process.arch}`;
export const PROGRAM = fileURLToPath(
  new URL(`../native/${PLATFORM}/toolvet${process.platform === 'win32' ? '.exe' : ''}`, import.meta.url),
);

/** Bad input, bad options or a failure to run. The message names the cause. */
export class ToolvetError extends Error {
  override name = 'ToolvetError';
}

export const isPath = (value: unknown): value is string | URL => typeof value === 'string' || value instanceof URL;

function pathOf(path: string | URL): string {
  if (path instanceof URL) return fileURLToPath(path);
  // A relative path that starts with a dash would be read as a flag.
  return path.startsWith('-') ? `./${path}` : path;
}

/** Each item of these lists is one flag, whose name is in the singular. */
const FLAGS: Record<string, string> = { targets: '--target', modelOptions: '--model-option' };
const flagFor = (option: string): string => FLAGS[option] ?? `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

function asFlags([option, value]: [string, unknown]): string[] {
  if (value === undefined || value === null || value === false) return [];
  if (value === true) return [flagFor(option)];
  return [value].flat().map((item) => `${flagFor(option)}=${item instanceof URL ? fileURLToPath(item) : item}`);
}

/** The program's error, with each flag and each temporary file named as the caller knows it. */
function reworded(stderr: string, options: string[], files: Map<string, string>): string {
  let message = stderr.slice(Math.max(stderr.indexOf('error: '), 0)).replace(/^error: /, '');
  message = message.split('\n\nFor more information')[0];
  for (const option of options) {
    const flag = flagFor(option);
    message = message.replace(new RegExp(`'${flag}( <[^>]*>)?'|\`?${flag}(?![\\w-])\`?`, 'g'), `\`${option}\``);
  }
  for (const [path, name] of files) {
    const [before, ...rest] = message.split(path);
    message = [before, ...rest.map((part) => part.replace(/^:\d+:\d+/, ''))].join(`\`${name}\``);
  }
  return message.trim();
}

async function start(args: string[], input: string): Promise<{ code: number | null; stdout: string; stderr: string }> {
  const child = spawn(PROGRAM, args);
  const ended = new Promise<number | null>((resolve, reject) => {
    child.on('close', resolve);
    child.on('error', ({ message }) => reject(new ToolvetError(`cannot run the program for ${PLATFORM}: ${message}`)));
  });
  // A program that refuses its arguments never reads its input, and its own error says more.
  child.stdin.on('error', () => {}).end(input);
  const [code, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  return { code, stdout, stderr };
}

/** These inputs are the values of flags, and the others are sources. */
const AS_FLAGS = ['requests', 'systemFile'];

/** The JSON on stdout, and stderr. Each input is a path, or else a value whose `text` is handed over. */
export async function run<Json>(
  command: string,
  inputs: Record<string, string | URL | { text: string }>,
  options: Record<string, unknown>,
): Promise<{ json: Json; stderr: string }> {
  const folder = await mkdtemp(join(tmpdir(), 'toolvet-'));
  const files = new Map([['<stdin>', 'tools']]);
  try {
    const args = [command, '--format=json', ...Object.entries(options).flatMap(asFlags)];
    let piped = '';
    for (const [name, input] of Object.entries(inputs)) {
      if (input === '') throw new ToolvetError(`\`${name}\` is an empty path`);
      let path = '-';
      if (isPath(input)) path = pathOf(input);
      else if (name === 'tools') piped = input.text;
      else {
        path = join(folder, `${name}.json`);
        await writeFile(path, input.text);
        files.set(path, name);
      }
      args.push(AS_FLAGS.includes(name) ? `${flagFor(name)}=${path}` : path);
    }
    const { code, stdout, stderr } = await start(args, piped);
    if (code !== 0 && code !== 1) throw new ToolvetError(reworded(stderr, Object.keys(options), files));
    // Tools in memory have no file, so a line of their JSON would only mislead.
    const withoutPlaces = (key: string, value: { path?: string }) =>
      key === 'location' && files.has(value?.path ?? '') ? undefined : value;
    return { json: JSON.parse(stdout, withoutPlaces), stderr };
  } finally {
    await rm(folder, { recursive: true });
  }
}
