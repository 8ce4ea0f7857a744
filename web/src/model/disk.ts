// Under `toolvet ui`: following the files as they change, and saving them.
import type { Rewrite } from '../engine/answers.js';
import { list, save } from '../engine/command.js';
import { say } from './actions.js';
import { changed, following, isUnsaved } from './files.js';
import { state, update } from './state.js';
import { trialIn } from './trial.js';

const POLL_MS = 700;

// A listing that was asked for before a save must not arrive after it.
let queue = Promise.resolve();
const inTurn = (job: () => Promise<void>): Promise<void> => (queue = queue.then(job));

async function catchUp(): Promise<void> {
  try {
    const listing = await list(state.stamp ?? null);
    if (!listing) return;
    const files = following(state.files, listing.files);
    const shown = new Map(state.files.map(({ name, text }) => [name, text]));
    const reloaded = files
      .filter(({ name, text }) => shown.has(name) && shown.get(name) !== text)
      .map(({ name }) => name);
    const notice = reloaded.length ? `Changed on disk, and read again: ${reloaded.join(', ')}.` : state.notice;
    const { stamp, targets: configuredTargets } = listing;
    const trial = (state.isLoading && trialIn(listing.trial ?? '')) || state.trial;
    const view = state.view ?? (trial && !state.trial ? 'Trial' : undefined);
    update({ files, stamp, configuredTargets, notice, trial, view, isLoading: false, trouble: undefined });
  } catch (error) {
    update({ stamp: undefined, isLoading: false, trouble: (error as Error).message });
  }
}

export async function followDisk(): Promise<never> {
  for (;;) {
    if (state.isLoading || !document.hidden) await inTurn(catchUp);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function jsonFault(text: string): string | undefined {
  try {
    return void JSON.parse(text);
  } catch (error) {
    return (error as Error).message;
  }
}

/** toolvet reads comments and trailing commas, but the program that loads the file may not. */
function laxness({ name, before, after }: Rewrite): string {
  const fault = /\.json$/i.test(name) && !jsonFault(before) && jsonFault(after);
  return fault ? ` ${name} is no longer strict JSON, so other programs may refuse it: ${fault}` : '';
}

/** What the last save said. A repeated save leaves it in view. */
let savedNotice: string | undefined;

async function saveEdits(): Promise<void> {
  const rewrites = state.files.filter(isUnsaved).map(({ name, base, text }) => ({ name, before: base, after: text }));
  // The second click of a double click finds its work done.
  if (!rewrites.length) return;
  try {
    await save(rewrites);
    const files = rewrites.reduce(
      (all, { name, after }) => changed(all, name, { base: after, latest: after }),
      state.files,
    );
    savedNotice = `Saved ${rewrites.map(({ name }) => name).join(', ')}.${rewrites.map(laxness).join('')}`;
    update({ files, notice: savedNotice });
  } catch (error) {
    await catchUp();
    say(`Not saved: ${(error as Error).message}`);
  }
}

export function saveAll(): void {
  if (state.files.some(isUnsaved)) void inTurn(saveEdits);
  else if (state.notice !== savedNotice || !savedNotice)
    say('Nothing was saved: no file that is on disk has been edited.');
}
