import { count, h, prose } from './dom.js';
import type { FixResult, View } from './types.js';

const MOST_DIFF_LINES = 1500;
const allowed = { unsafe: false, scaffold: false };
let applied = 0;

function diff(text: string): HTMLElement {
  const lines = text.split('\n').slice(2);
  const style = (line: string) => ({ '+': 'good', '-': 'error', '@': 'quiet' })[line[0]];
  const shown = lines.slice(0, MOST_DIFF_LINES).map((line) => h('div', { class: style(line) }, line.slice(0, 2000)));
  return h(
    'div',
    { class: 'diff' },
    ...shown,
    lines.length > MOST_DIFF_LINES && `… and ${lines.length - MOST_DIFF_LINES} more lines`,
  );
}

function describe({ outcome, diff: text }: FixResult): Node[] {
  const { score_before: before, score_after: after, score_reachable: reachable, changes, errors, left } = outcome;
  const withheld = (safety: string, what: string): string => {
    const number = outcome.withheld.filter((change) => change.safety === safety).length;
    return number ? ` ${what} would make ${number} more.` : '';
  };
  const later = reachable > after && `, and ${reachable} once the scaffolds are written`;
  const remaining = [
    ...errors
      .slice(0, 20)
      .map(({ tool, message }) => h('li', {}, h('b', { class: 'error' }, `${tool ?? 'catalog'} `), ...prose(message))),
    ...left.map(({ tools, fix }) => h('li', {}, h('b', {}, `${count(tools, 'tool')}: `), ...prose(fix))),
  ];
  return [
    h(
      'p',
      {},
      h('b', {}, `Score ${before} → ${after}`),
      later,
      `. ${count(changes.length, 'change')}.`,
      withheld('unsafe', 'Unsafe fixes'),
      withheld('scaffold', 'Scaffolds'),
    ),
    ...(changes.length ? [diff(text)] : []),
    ...(remaining.length ? [h('h2', {}, 'Left for a person'), h('ul', { class: 'rows' }, ...remaining)] : []),
  ];
}

export const fixView: View = (_, host) => {
  const preview = h('div');
  const apply = h('button', { type: 'button', class: 'primary', id: 'apply' }, 'Apply');
  const undo = h('button', { type: 'button', id: 'undo', disabled: !applied }, 'Undo');
  undo.onclick = () => {
    applied--;
    host.undo();
  };
  const refresh = async (): Promise<void> => {
    apply.disabled = true;
    try {
      const result = await host.ask<FixResult>('fix', allowed);
      preview.replaceChildren(...describe(result));
      apply.disabled = !result.outcome.changes.length;
      apply.onclick = () => {
        applied++;
        host.replace(result.text);
      };
    } catch (error) {
      preview.replaceChildren(h('p', { class: 'error' }, (error as Error).message));
    }
  };
  const option = (name: keyof typeof allowed, title: string, note: string): HTMLElement => {
    const change = (): void => {
      allowed[name] = !allowed[name];
      void refresh();
    };
    return h(
      'p',
      {},
      h(
        'label',
        {},
        h('input', { type: 'checkbox', checked: allowed[name], change }),
        ` ${title} `,
        h('span', { class: 'quiet' }, note),
      ),
    );
  };
  void refresh();
  return [
    option('unsafe', 'Unsafe fixes', 'rename tools, narrow schemas and guess hints'),
    option('scaffold', 'Scaffolds', 'add marked placeholders for you to rewrite'),
    h('div', { class: 'bar' }, apply, undo),
    preview,
  ];
};
