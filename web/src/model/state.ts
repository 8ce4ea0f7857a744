// All that the page knows. Every view reads it, and only `update` changes it.
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Category, Choice, Location, SearchEngine } from '../engine/answers.js';
import { hasCommand } from '../engine/command.js';
import { caughtUp, fresh, PASTED, type TextFile } from './files.js';
import type { Step } from './history.js';
import type { Trial } from './trial.js';

export type ViewName =
  'Overview' | 'Findings' | 'Scores' | 'Alike' | 'Search' | 'Tokens' | 'Providers' | 'Fix' | 'Trial';
export type Column = 'name' | 'score' | Category;

export const PAGE_OF_ROWS = 100;
export const AS_WRITTEN = 'written';
export const FIRST_CHOICE: Choice = {
  allow_unsafe: false,
  scaffold: false,
  declined: [],
  declined_rules: [],
  only_needed: false,
};

export interface State {
  // Sources. There is always a file, if only an empty one to paste into.
  files: TextFile[];
  trial?: Trial;
  /** Of what `toolvet ui` last listed. It changes with any file that bears on the result. */
  stamp?: string;

  // Config.
  configuredTargets: string[];
  /** In place of those, unless it is empty. */
  target: string;

  // Selection. A name that is missing or gone stands for the first.
  file?: string;
  /** Which of the catalogs that are written in that file. The results are never of another file. */
  catalog?: string;
  view?: ViewName;
  /** The place that the editor was last sent to. */
  place?: Location;
  filter: string;
  rowsShown: number;
  sort: { column: Column; direction: 1 | -1 };
  /** The keys of the rows that are unfolded. */
  unfolded: string[];
  /** The tool whose pairs are listed, in place of all. */
  pairsOf?: string;
  choice: Choice;
  /** What Copy and Download give. */
  form: string;
  search: { engine: SearchEngine; query: string };

  history: Step[];
  /** The drafts of other tabs, each with the names of its files and its time. */
  shelved: { key: string; title: string }[];

  // Status.
  isLoading: boolean;
  /** How many answers are on their way. */
  awaited: number;
  /** Why `toolvet ui` could not list the files. */
  trouble?: string;
  /** What came of the last thing that the user did. */
  notice?: string;
}

export let state: State = {
  files: [fresh(PASTED, '')],
  configuredTargets: [],
  target: '',
  filter: '',
  rowsShown: PAGE_OF_ROWS,
  sort: { column: 'score', direction: 1 },
  unfolded: [],
  choice: FIRST_CHOICE,
  form: AS_WRITTEN,
  search: { engine: 'codex', query: '' },
  history: [],
  shelved: [],
  isLoading: hasCommand,
  awaited: 0,
};

const listeners = new Set<() => void>();

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  if (change.files) state.files = change.files.length ? change.files.map(caughtUp) : [fresh(PASTED, '')];
  for (const listener of listeners) listener();
}

export const onUpdate = (listener: () => void): void => void listeners.add(listener);

/** Draws the calling component again on each update. */
export function useUpdates(): void {
  const [, setSeen] = useState(state);
  useLayoutEffect(() => {
    onUpdate(() => setSeen(state));
    setSeen(state);
  }, []);
}

export const currentFile = (): TextFile => state.files.find(({ name }) => name === state.file) ?? state.files[0];

export const chosenTargets = (): string[] => (state.target ? [state.target] : state.configuredTargets);
