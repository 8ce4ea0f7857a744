import { h, prose } from './dom.js';
import type { Pair, Profile, View } from './types.js';

const WORDS = /(\p{Lu}?\p{Ll}+|\p{L}+)/u;
const percent = (risk: number): string => `${Math.round(risk * 100)}%`;
const key = (word: string): string => word.toLowerCase().replace(/s$/, '');

/** One tool, with the words and parameters that the other has too marked. */
function side(own: Profile, other: Profile): HTMLElement {
  const theirs = new Set(`${other.name} ${other.description}`.split(WORDS).map(key));
  const marked = (text: string, least: number) =>
    text
      .split(WORDS)
      .map((part, index) => (index % 2 && part.length >= least && theirs.has(key(part)) ? h('mark', {}, part) : part));
  const params = own.params.flatMap((name) => [
    h('code', {}, other.params.includes(name) ? h('mark', {}, name) : name),
    ' ',
  ]);
  return h(
    'div',
    { tabindex: '0' },
    h('h3', {}, ...marked(own.name, 2)),
    h('p', {}, ...marked(own.description.slice(0, 3000), 4)),
    h('p', {}, ...params),
  );
}

export const alikeView: View = ({ report: { pairs }, view: { pictured, profiles } }) => {
  if (!pairs.length) return [h('p', {}, 'It takes two tools to make a pair.')];
  const detail = h('div', { 'aria-live': 'polite' });
  const buttons: [Pair, HTMLElement][] = [];
  const select = (pair: Pair): void => {
    const [a, b] = [pair.a, pair.b].map((name) => profiles.find((profile) => profile.name === name));
    for (const [own, button] of buttons) button.ariaPressed = String(own === pair);
    detail.replaceChildren(
      h(
        'h2',
        {},
        `${percent(pair.risk)} risk `,
        h('span', { class: 'quiet' }, `· similarity ${pair.similarity.toFixed(2)}`),
      ),
      h('div', { class: 'sides' }, a && b && side(a, b), a && b && side(b, a)),
      h('p', {}, h('b', {}, 'Why: '), ...prose(pair.reasons.join('; '))),
      h('p', {}, h('b', {}, 'Fix: '), ...prose(pair.hint)),
    );
  };
  const cell = (row: string, column: string): HTMLElement => {
    const pair = pairs.find(({ a, b }) => (a === row && b === column) || (a === column && b === row));
    if (!pair) return h('td');
    const label = `${row} and ${column}: ${percent(pair.risk)}`;
    const click = (): void => {
      select(pair);
      detail.scrollIntoView({ block: 'nearest' });
    };
    // Each pair is in the map twice, and one stop is enough for the keyboard.
    const button = h('button', {
      type: 'button',
      title: label,
      'aria-label': label,
      tabindex: pair.a !== row && '-1',
      click,
    });
    buttons.push([pair, button]);
    return h('td', { style: `--risk: ${pair.risk}` }, button);
  };
  const rows = pictured.map((name, index) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row', title: name }, name, h('span', { class: 'quiet' }, ` ${index + 1}`)),
      ...pictured.map((other) => cell(name, other)),
    ),
  );
  const head = h('tr', {}, h('td'), ...pictured.map((_, index) => h('th', { scope: 'col' }, String(index + 1))));
  select(pairs[0]);
  return [
    h(
      'p',
      { class: 'quiet' },
      'A stronger square is a higher risk that a model mixes the two up. Click one to compare them.',
    ),
    h('div', { class: 'scroll' }, h('table', { class: 'heat' }, head, ...rows)),
    detail,
  ];
};
