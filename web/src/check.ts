// The check of the texts as they stand, which both halves of the page show.
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Basis, Checked } from './engine/answers.js';
import { type Outcome, useAnswer } from './engine/ask.js';
import { isEdited, textsToSend } from './model/files.js';
import { currentFile, state, update } from './model/state.js';
import type { ViewProps } from './views/view.js';
import { type Failure, failureOf } from './words.js';

export interface Check {
  basis: Basis;
  newest: Outcome<Checked>;
  failures: Failure[];
  /** While an edit leaves the chosen catalog unreadable, this is its last result, so that its list keeps its place. */
  shown?: ViewProps;
  isStale: boolean;
}

/** The chosen catalog of the file that the editor shows. */
function chosenIn(checked: Checked, basis: Basis): ViewProps | undefined {
  const own = checked.report.catalogs
    .map((catalog, index) => ({ basis, checked, catalog, details: checked.details[index] }))
    .filter(({ details }) => details.files.includes(currentFile().name));
  return own.find(({ catalog }) => catalog.name === state.catalog) ?? own[0];
}

export function useCheck(): Check {
  const { files, target, stamp } = state;
  const basis = useMemo(() => ({ texts: textsToSend(files), targets: target ? [target] : [] }), [files, target, stamp]);
  const names = files.map(({ name }) => name);
  const newest = useAnswer(basis, { about: 'check', files: names });
  const failures = (newest.value?.unread ?? []).map((error) => failureOf(error, names));

  // The first file by name may hold only a helper.
  const start = newest.value?.details[0]?.start?.path;
  useLayoutEffect(() => {
    if (start && state.file === undefined && !files.some(isEdited)) update({ file: start });
  }, [start]);

  const { id, name } = currentFile();
  const last = useRef<{ id: string; shown?: ViewProps }>();
  const isBroken = failures.some(({ place }) => place?.path === name);
  const keepsLast = isBroken && last.current?.id === id && last.current.shown !== undefined;
  if (!keepsLast) {
    const shown = newest.value && newest.basis && chosenIn(newest.value, newest.basis);
    // An answer that is out of date may be about an earlier document of this name, so it is not one to keep.
    last.current = { id: newest.isCurrent || last.current?.id === id ? id : '', shown };
  }
  return { basis, newest, failures, shown: last.current?.shown, isStale: keepsLast || newest.error !== undefined };
}
