// A draft as it is stored: the user's work and choices, in JSON.
import { hasCommand } from '../engine/command.js';
import { isEdited, newId, type TextFile } from './files.js';
import { type Step, undoable } from './history.js';
import type { State } from './state.js';

/** Version 1 has no ids, no step, and of the choices only `target`, `file` and `catalog`. */
const VERSION = 2;
const CHOICES = ['trial', 'target', 'file', 'catalog', 'view', 'choice', 'form', 'search'] as const;

/** A text that is the same as the one before it is left out, since storage is small. */
type StoredFile = Pick<TextFile, 'name' | 'text' | 'home'> & Partial<TextFile>;

export interface Draft extends Partial<Pick<State, (typeof CHOICES)[number]>> {
  version: number;
  files: StoredFile[];
  step?: Omit<Step, 'before' | 'after'> & { before: StoredFile[] };
  /** The ids of the files that the step left. */
  touched?: string[];
  /** When it was written, in milliseconds since 1970. */
  time?: number;
  /** Whether a tab was still showing it. */
  isOpen?: boolean;
}

const packed = ({ base, latest, ...file }: TextFile): StoredFile => ({
  ...file,
  base: base === file.text ? undefined : base,
  latest: latest === base ? undefined : latest,
});

export function unpacked({ id = newId(), text, base = text, latest = base, ...file }: StoredFile): TextFile {
  return { ...file, id, text, base, latest };
}

const choicesOf = (holder: Draft | State) =>
  Object.fromEntries(CHOICES.flatMap((key) => (holder[key] === undefined ? [] : [[key, holder[key]]])));

/** Whether the file exists nowhere else as it stands. */
export const isWork = (file: TextFile): boolean => (file.home === 'page' ? file.text !== '' : isEdited(file));

/** `undefined` where there is nothing to keep. What was cleared is not kept, even as a step to undo. */
export function draftOf(state: State): Draft | undefined {
  if (!hasCommand && !state.trial && !state.files.some(isWork)) return undefined;
  const last = undoable(state.history, state.files);
  const step = last?.what === 'clearing' ? undefined : last;
  const touched = step?.after.map(({ id }) => id);
  return {
    version: VERSION,
    files: state.files.filter((file) => isWork(file) || touched?.includes(file.id)).map(packed),
    step: step && { what: step.what, catalog: step.catalog, before: step.before.map(packed) },
    touched,
    ...choicesOf(state),
  };
}

export function stateOf(draft: Draft): Partial<State> {
  const { step, touched } = draft;
  const files = draft.files.map(unpacked);
  const after = files.filter(({ id }) => touched?.includes(id));
  return { files, history: step ? [{ ...step, before: step.before.map(unpacked), after }] : [], ...choicesOf(draft) };
}

export const isDraft = (json: Partial<Draft> | undefined): json is Draft =>
  [1, VERSION].includes(json?.version ?? 0) && Array.isArray(json?.files);
