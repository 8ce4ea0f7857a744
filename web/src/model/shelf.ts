// Keeps each tab's draft in the browser, and asks before the page is left with work that is kept nowhere.
//
// A tab finds its draft again in its session's storage. So that the draft outlives the tab, a copy stands on the shelf, in
// local storage, under a key that no other tab writes to. A port of `toolvet ui` serves another project tomorrow, so there
// the draft ends with the tab.
import { hasCommand } from '../engine/command.js';
import { say, select, showFile } from './actions.js';
import { type Draft, draftOf, isDraft, isWork, stateOf, unpacked } from './draft.js';
import { isEdited, newId, withAdded } from './files.js';
import { onUpdate, state, update } from './state.js';

const KEY = 'toolvet.draft';
const OWN_KEY = `${KEY}.${newId()}`;
const DELAY_MS = 300;

type Store = 'sessionStorage' | 'localStorage';

/** Storage may be full, or forbidden. */
function attempt<Result>(job: () => Result): Result | undefined {
  try {
    return job();
  } catch {
    return undefined;
  }
}

function read(store: Store, key: string): Draft | undefined {
  const json = attempt(() => JSON.parse(window[store].getItem(key) ?? ''));
  return isDraft(json) ? json : undefined;
}

/** Returns whether the draft was kept. One that does not fit is tried without its step to undo. */
function write(store: Store, key: string, draft: Draft | undefined): boolean {
  // An older draft must not come back in place of one that did not fit.
  attempt(() => window[store].removeItem(key));
  const fits = (one: Draft) => attempt(() => (window[store].setItem(key, JSON.stringify(one)), true)) ?? false;
  return !draft || fits(draft) || fits({ ...draft, step: undefined });
}

/** The drafts of other tabs, the newest first. */
function others(): [key: string, draft: Draft][] {
  const keys = hasCommand ? [] : (attempt(() => Object.keys(localStorage)) ?? []);
  return keys
    .filter((key) => key.startsWith(KEY) && key !== OWN_KEY)
    .flatMap((key): [string, Draft][] => {
      const draft = read('localStorage', key);
      return draft ? [[key, draft]] : [];
    })
    .toSorted(([, a], [, b]) => (b.time ?? 0) - (a.time ?? 0));
}

function listOthers(): void {
  const title = ({ files, time, isOpen }: Draft): string =>
    [
      files.map(({ name }) => name).join(', ') || 'A trial',
      time && new Date(time).toLocaleString(),
      isOpen && 'in another tab',
    ]
      .filter(Boolean)
      .join(' · ');
  update({ shelved: others().map(([key, draft]) => ({ key, title: title(draft) })) });
}

/** Returns whether the work outlives a reload, and whether it outlives the tab. */
function store(isOpen: boolean): { forReload: boolean; forLater: boolean } {
  const own = draftOf(state);
  const draft = own && { ...own, time: Date.now(), isOpen };
  return {
    forReload: write('sessionStorage', KEY, draft),
    forLater: !hasCommand && write('localStorage', OWN_KEY, draft),
  };
}

/** Moves what this tab has taken from another key to its own. If it does not fit there, it goes back. */
function takeOver(key: string, draft: Draft): void {
  write('localStorage', key, undefined);
  if (!store(true).forLater) write('localStorage', key, draft);
}

/** Adds the files of another tab's draft to this one's. */
export function bringIn(key: string): void {
  const draft = read('localStorage', key);
  if (draft) {
    const added = draft.files.map((file) => unpacked({ ...file, id: undefined }));
    select({ files: withAdded(state.files, added), trial: state.trial ?? draft.trial, history: [] });
    showFile(state.files.at(-added.length)?.name);
    takeOver(key, draft);
  } else say('Another tab has taken that draft.');
  listOthers();
}

/** The tab's own draft, or else that of the tab that was closed last. */
function restore(): void {
  const closed = others().filter(([, { isOpen }]) => !isOpen);
  const draft = read('sessionStorage', KEY) ?? closed[0]?.[1];
  if (!draft) return;
  update(stateOf(draft));
  const work = ({ files, trial }: Draft): string => JSON.stringify([files, trial]);
  const copy = closed.find(([, other]) => work(other) === work(draft));
  if (copy) takeOver(...copy);
}

export function keepDraft(): void {
  restore();
  listOthers();
  let timer: number | undefined;
  onUpdate(() => {
    clearTimeout(timer);
    timer = setTimeout(() => store(true), DELAY_MS);
  });
  // Another tab's writing must not make this one write in turn, so the list is read when the user comes back.
  addEventListener('focus', listOthers);
  addEventListener('pageshow', () => store(true));
  addEventListener('pagehide', () => (clearTimeout(timer), store(false)));
  addEventListener('beforeunload', (event) => {
    const { forReload, forLater } = store(true);
    const isAtRisk = hasCommand && forReload ? isEdited : isWork;
    if (!forLater && state.files.some(isAtRisk)) event.preventDefault();
  });
}
