// Talks to the `toolvet ui` that served the page, if one did.
import type { Basis, Question, Rewrite } from './answers.js';

const key = /^#([0-9a-f]{32})$/.exec(location.hash)?.[1];

export const hasCommand = key !== undefined;

/** `toolvet ui` marks the page that it serves. */
export const lacksKey = !hasCommand && 'command' in document.documentElement.dataset;

export interface Listing {
  stamp: string;
  targets: string[];
  files: { name: string; text: string; home: 'disk' | 'command' }[];
  /** The text of a trial's result, if one was named. */
  trial: string | null;
}

async function post<Reply>(message: object): Promise<Reply> {
  const request = { method: 'POST', headers: { 'x-toolvet-key': key ?? '' }, body: JSON.stringify(message) };
  const response = await fetch('ask', request).catch(() => {
    throw new Error('`toolvet ui` does not answer. Your edits are still here, to copy or download.');
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** `null` if nothing has changed since the stamp. */
export const list = (stamp: string | null) => post<Listing | null>({ do: 'list', stamp });

export const save = (files: Rewrite[]) => post<null>({ do: 'save', files });

export const askCommand = ({ texts, targets }: Basis, question: Question) =>
  post<unknown>({ do: 'answer', texts, targets, question });
