// Figures and messages as the page words them.
import type { Location } from './engine/answers.js';

const HIDDEN = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;

export const visible = (text: string): string => text.replace(HIDDEN, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);

export const figure = (number: number): string => number.toLocaleString('en');

export const count = (number: number, noun: string): string => `${figure(number)} ${noun}${number === 1 ? '' : 's'}`;

/** Only all reads 100%, and only nothing 0%. */
export function percent(share: number): string {
  const whole = Math.round(share * 100);
  return `${share > 0 && share < 1 ? Math.min(99, Math.max(1, whole)) : whole}%`;
}

/** The first few of a list, and a count of the rest. */
export const someOf = (names: string[], most = 8): string =>
  names.slice(0, most).join(', ') + (names.length > most ? ` and ${figure(names.length - most)} more` : '');

/** What the page has in place of the commands and flags that the engine's messages name. */
const ON_THE_PAGE: [string, string][] = [
  ['`toolvet fix`', 'the Fix view'],
  ['`toolvet check`', 'the Findings view'],
  ['`toolvet score`', 'the Scores view'],
  ["the file's name says JSON; end it in `.yaml`", "the file's name says JSON; close it, and paste the text again"],
  ['run toolvet in its project, or on a file whose name ends in `.py`', 'run `toolvet ui` in its project'],
  ['pass it with --mcp-config', '`toolvet ui --mcp-config FILE` opens its servers'],
  ['; `--ignore name-style` keeps names', '; leave the rename to take the rest'],
];

export const pageWords = (message: string): string =>
  ON_THE_PAGE.reduce((text, [command, page]) => text.replaceAll(command, page), message);

export const plainWords = (message: string): string => visible(pageWords(message).replaceAll('`', ''));

export interface Failure {
  message: string;
  place?: Location;
}

/** An error starts with its file, and its line and column where it has them. */
export function failureOf(error: string, names: string[]): Failure {
  const path = names.find((name) => error.startsWith(`${name}:`));
  if (path === undefined) return { message: error };
  const [, row, col, cause] = /^:(\d+)(?::(\d+): (.*))?/s.exec(error.slice(path.length)) ?? [];
  const [line, column] = [Number(row ?? 1), Number(col ?? 1)];
  return {
    message: cause ? `${path}, line ${line}, column ${column}: ${cause}` : error,
    place: { path, line, column, end_line: line, end_column: column + 1 },
  };
}
