// What the user can do to the texts and the selection. Each ends the last notice, which may no longer be true.
import type { Location, Plan } from '../engine/answers.js';
import { changed, fresh, isEdited, type TextFile, withOpened } from './files.js';
import { undoable, undone, withStep } from './history.js';
import { currentFile, FIRST_CHOICE, PAGE_OF_ROWS, state, type State, update, type ViewName } from './state.js';
import { trialIn } from './trial.js';

export const say = (notice: string): void => update({ notice });

export const select = (change: Partial<State>): void => update({ notice: undefined, ...change });

const FIRST_ROWS = { rowsShown: PAGE_OF_ROWS, filter: '' };

export const showView = (view: ViewName): void => select({ view, ...FIRST_ROWS });

export const showFile = (file: string | undefined, catalog?: string): void =>
  select({ catalog, file, pairsOf: undefined, unfolded: [], ...FIRST_ROWS });

export function reveal(place: Location | undefined): void {
  if (!place) return;
  if (state.files.some(({ name }) => name === place.path)) select({ file: place.path, place: { ...place } });
  else say(`That is at line ${place.line} of ${place.path}, which is not on this page.`);
}

export const toggled = (keys: string[], key: string): string[] =>
  keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key];

export const type = (id: string, text: string): void =>
  select({ files: state.files.map((file) => (file.id === id ? { ...file, text } : file)) });

/** Changes the texts in a step that can be undone. */
function take(what: string, files: TextFile[], more: Partial<State> = {}): void {
  const step = { what, catalog: more.catalog, before: state.files, after: files };
  select({ files, history: withStep(state.history, step), ...more });
}

export function open(opened: TextFile[]): void {
  const trials = opened.map(({ text }) => trialIn(text));
  const catalogs = opened.filter((_, index) => !trials[index]);
  if (catalogs.length) {
    const files = withOpened(state.files, catalogs);
    const first = files[files.length - catalogs.length].name;
    const stayed = state.files.filter((file) => file.home === 'page' && files.some(({ id }) => id === file.id));
    take('opening', files, { view: catalogs.length > 1 ? 'Overview' : 'Findings' });
    showFile(first);
    if (stayed.length) say(`Your edited text is still here: ${stayed.map(({ name }) => name).join(', ')}.`);
  }
  const trial = trials.findLast(Boolean);
  if (trial) select({ trial, view: 'Trial', ...FIRST_ROWS });
}

/** Asks first if the file is edited, because only the latest step can be undone. */
export function close(file: TextFile): void {
  if (isEdited(file) && !confirm(`Close ${file.name}, and drop your edits to it?`)) return;
  take(
    'closing',
    state.files.filter(({ id }) => id !== file.id),
  );
}

/** Asks first, because clearing cannot be undone after a reload. */
export function clearDraft(): void {
  if (state.files.some(isEdited) && !confirm('Clear the text that you pasted or edited?')) return;
  take('clearing', [], { trial: undefined, choice: FIRST_CHOICE });
}

export function dropEdits({ id, name, latest, home }: TextFile): void {
  if (!confirm(`Drop your edits to ${name}?`)) return;
  take(
    'dropping the edits',
    state.files.map((file) => (file.id === id ? fresh(name, latest, home) : file)),
  );
}

/** Lets the next save replace what the disk has now. */
export function keepEdits({ name, latest }: TextFile): void {
  if (!confirm(`Keep your text of ${name}? Saving it will erase the change that was made on disk.`)) return;
  select({ files: changed(state.files, name, { base: latest }) });
}

export function applyFix(catalog: string, { texts }: Plan): void {
  const files = texts.reduce((all, { name, after }) => changed(all, name, { text: after }), state.files);
  take('the fix', files, { catalog });
}

/** Undoes the last step, and selects a file that it restored. */
export function undo(): void {
  const step = undoable(state.history, state.files);
  if (!step) return;
  const names = step.before.map(({ name }) => name);
  const file = names.find((name) => name === currentFile().name) ?? names[0];
  select({ files: undone(step, state.files), file, catalog: step.catalog, history: state.history.slice(0, -1) });
  say(`Undid ${step.what}${step.what === 'opening' ? '' : `: ${names.join(', ')}`}.`);
}
