// The texts on the page, and how a list of them becomes the next. Nothing here loses an edit.
import type { Rewrite } from '../engine/answers.js';
import type { Listing } from '../engine/command.js';

export interface TextFile {
  /** It lasts as long as only the user changes the text. The undo histories belong to it, and not to the name. */
  id: string;
  name: string;
  text: string;
  /** The text that the edits started from. */
  base: string;
  /**
   * `disk` is a file of `toolvet ui`, and `command` a server's or a pipe's text. `gone` was edited and is no longer
   * listed. `page` was pasted or opened here.
   */
  home: 'disk' | 'command' | 'gone' | 'page';
  /** What its home has now. */
  latest: string;
}

export const PASTED = 'pasted';
export const SOURCE_CODE = /\.(py|[cm]?[jt]sx?|go|rs|java|cs)$/i;

export const mayBeJson = (name: string): boolean => !SOURCE_CODE.test(name) && !/\.ya?ml$/i.test(name);

export const isEdited = (file: TextFile): boolean => file.text !== file.base;
export const isOvertaken = (file: TextFile): boolean => isEdited(file) && file.latest !== file.base;
export const isUnsaved = (file: TextFile): boolean => file.home === 'disk' && isEdited(file);

export const newId = (): string => crypto.getRandomValues(new Uint32Array(2)).join('-');

export const fresh = (name: string, text: string, home: TextFile['home'] = 'page'): TextFile => ({
  id: newId(),
  name,
  text,
  base: text,
  home,
  latest: text,
});

export const changed = (files: TextFile[], name: string, change: Partial<TextFile>): TextFile[] =>
  files.map((file) => (file.name === name ? { ...file, ...change } : file));

/** The ending stays, since it tells YAML from JSON. */
function unusedName(name: string, files: TextFile[]): string {
  let unused = name;
  for (let number = 2; files.some((file) => file.name === unused); number++) {
    unused = name.replace(/(\.\w+)?$/, ` (${number})$1`);
  }
  return unused;
}

/** The added texts come last. */
export function withAdded(files: TextFile[], added: TextFile[]): TextFile[] {
  const all = files.filter((file) => file.home !== 'page' || file.text.trim());
  for (const file of added) all.push({ ...file, name: unusedName(file.name, all) });
  return all;
}

/** New texts take the place of those that were opened before, but not of any that was edited. */
export const withOpened = (files: TextFile[], opened: TextFile[]): TextFile[] =>
  withAdded(
    files.filter((file) => file.home !== 'page' || isEdited(file)),
    opened,
  );

/** A file with no edits to lose takes its home's text, as a new document. */
export function caughtUp(file: TextFile): TextFile {
  if (file.latest === file.base) return file;
  if (file.text === file.latest) return { ...file, base: file.latest };
  return isEdited(file) ? file : fresh(file.name, file.latest, file.home);
}

/** Each file with what its home has now. One that is edited and gone from there stays on the page. */
export function following(files: TextFile[], listed: Listing['files']): TextFile[] {
  const known = new Map(files.filter(({ home }) => home !== 'page').map((file) => [file.name, file]));
  const followed = listed.map(({ name, text, home }) => {
    const file = known.get(name);
    known.delete(name);
    return file ? caughtUp({ ...file, home, latest: text }) : fresh(name, text, home);
  });
  const gone = [...known.values()].filter(isEdited).map((file) => ({ ...file, home: 'gone' as const }));
  const onlyHere = files.filter(({ home, text }) => home === 'page' && text.trim());
  return withAdded([...followed, ...gone], onlyHere);
}

/** Whether each file still has the text that its rewrite started from. */
export const fits = (files: TextFile[], rewrites: Rewrite[]): boolean =>
  rewrites.every(({ name, before }) => files.some((file) => file.name === name && file.text === before));

/** The texts that the engine cannot read for itself. */
export const textsToSend = (files: TextFile[]): [string, string][] =>
  files
    .filter(({ home }) => home !== 'gone')
    .filter((file) => (file.home === 'page' ? file.name !== PASTED || file.text.trim() : isEdited(file)))
    .map(({ name, text }) => [name, text]);
