// What the page itself did to the texts, and the way back. Typing has the editor's own history.
import { PASTED, type TextFile } from './files.js';

export interface Step {
  /** Completes "Undo …". */
  what: string;
  /** The catalog that was shown. */
  catalog?: string;
  /** Of the files that it touched. */
  before: TextFile[];
  after: TextFile[];
}

const MOST_STEPS = 20;

const isBlank = ({ name, text }: TextFile): boolean => name === PASTED && !text;
const same = (files: TextFile[], { id }: TextFile) => files.find((file) => file.id === id);

export function withStep(history: Step[], { before, after, ...step }: Step): Step[] {
  const onlyIn = (files: TextFile[], others: TextFile[]) =>
    files.filter((file) => !isBlank(file) && same(others, file)?.text !== file.text);
  return [...history, { ...step, before: onlyIn(before, after), after: onlyIn(after, before) }].slice(-MOST_STEPS);
}

/** The last step, while its files are as it left them, and no other file has the name of one that it removed. */
export function undoable(history: Step[], files: TextFile[]): Step | undefined {
  const step = history.at(-1);
  if (!step) return undefined;
  // A document that the step replaced was based on a text that a save has since overwritten.
  const isAsLeft = (file: TextFile): boolean => {
    const now = same(files, file);
    return now?.text === file.text && (now.base === file.base || same(step.before, file) !== undefined);
  };
  const others = files.filter((file) => !isBlank(file) && !same(step.after, file));
  const isNameFree = ({ name }: TextFile) => others.every((other) => other.name !== name);
  return step.after.every(isAsLeft) && step.before.every(isNameFree) ? step : undefined;
}

export function undone({ before, after }: Step, files: TextFile[]): TextFile[] {
  const restored = (file: TextFile): TextFile[] => {
    if (!same(after, file)) return isBlank(file) ? [] : [file];
    const old = before.find(({ name }) => name === file.name);
    if (!old) return [];
    // A save since the step has moved the base, and that stands. So does what the disk has now.
    if (old.id === file.id) return [{ ...file, text: old.text }];
    return [old.home === 'page' ? old : { ...old, latest: file.latest }];
  };
  const kept = files.flatMap(restored);
  return [...kept, ...before.filter((old) => !same(kept, old))];
}
