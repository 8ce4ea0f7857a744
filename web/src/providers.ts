import { count, h, plainButton } from './dom.js';
import type { Verdict, View } from './types.js';

let wantsTokens = false;

function words({ accepted, rejected_tools: tools, request }: Verdict): string {
  return accepted ? 'accepts' : `rejects ${[tools && count(tools, 'tool'), request].filter(Boolean).join(', and ')}`;
}

export const providersView: View = ({ report: { catalogs }, view }, host) => {
  const card = (verdict: Verdict): HTMLElement =>
    h(
      'li',
      {},
      plainButton(
        () => host.target(verdict.target),
        h('b', {}, verdict.target),
        h('span', { class: verdict.accepted ? 'good' : 'warn' }, words(verdict)),
      ),
    );
  const cost = h('div', { 'aria-live': 'polite' });
  const countTokens = async (): Promise<void> => {
    wantsTokens = true;
    cost.replaceChildren('Counting…');
    const counts = await host.ask<number[]>('tokens');
    const heaviest = counts
      .map((tokens, index) => ({ tokens, name: view.order[index] }))
      .sort((a, b) => b.tokens - a.tokens);
    cost.replaceChildren(
      h(
        'p',
        {},
        h(
          'b',
          {},
          count(
            counts.reduce((a, b) => a + b),
            'token',
          ),
        ),
        ' on every request, by OpenAI’s o200k_base: an estimate for other providers.',
      ),
      h(
        'ul',
        { class: 'rows' },
        ...heaviest.slice(0, 10).map(({ name, tokens }) => h('li', {}, h('b', {}, `${tokens} `), name)),
      ),
    );
  };
  const start = (): void => void countTokens().catch((error: Error) => cost.replaceChildren(error.message));
  if (wantsTokens) start();
  else cost.append(h('button', { type: 'button', click: start }, 'Count tokens'));
  return [
    h('p', { class: 'quiet' }, 'Click a provider to see what it rejects, and to fix for it.'),
    ...catalogs.flatMap(({ name, verdicts }) => [
      ...(catalogs.length > 1 ? [h('h2', {}, name)] : []),
      h('ul', { class: 'verdicts' }, ...verdicts.map(card)),
    ]),
    h('h2', {}, 'Context cost'),
    cost,
  ];
};
