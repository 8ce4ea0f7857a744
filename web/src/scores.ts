import { badge, h, paged, plainButton, prose } from './dom.js';
import { CATEGORIES, type Category, type Range, type ToolScore, type View } from './types.js';

type Column = 'name' | 'score' | Category;
const COLUMNS = Object.entries({ name: 'Tool', score: 'Score', ...CATEGORIES }) as [Column, string][];
const categories = Object.keys(CATEGORIES) as Category[];

// These outlive an edit.
const sort = { column: 'score' as Column, direction: 1 };
const expanded = new Set<string>();
let filter = '';

function compare(a: ToolScore, b: ToolScore): number {
  const { column, direction } = sort;
  if (column === 'name') return direction * a.name.localeCompare(b.name);
  return direction * (column === 'score' ? a.score - b.score : a.categories[column] - b.categories[column]);
}

export const scoresView: View = ({ scores, view }, host) => {
  const tools = scores.tools.map((tool, index) => ({ ...tool, places: view.deductionPlaces[index] }));
  const outOf = (tool: ToolScore, category: Category): string =>
    `${tool.categories[category]}/${scores.weights[category]}`;

  const detail = (tool: ToolScore & { places: Range[] }): HTMLElement => {
    const deductions = tool.deductions.map(({ points, message, fix }, index) =>
      h(
        'li',
        {},
        plainButton(() => host.reveal(tool.places[index]), h('b', {}, `−${points} `), ...prose(message)),
        h('div', { class: 'quiet' }, ...prose(fix)),
      ),
    );
    const parts = categories.map((category) => `${CATEGORIES[category]} ${outOf(tool, category)}`);
    return h(
      'tr',
      { class: 'detail' },
      h(
        'td',
        { colspan: '7' },
        h('p', { class: 'quiet' }, parts.join(' · ')),
        h('ul', { class: 'rows' }, ...deductions),
      ),
    );
  };

  const row = (tool: (typeof tools)[number]): Node => {
    const toggle = plainButton(() => show(!expanded.delete(tool.name)), tool.name || '(no name)');
    const cells = categories.map((category) => h('td', { class: 'category' }, outOf(tool, category)));
    const main = h('tr', {}, h('th', { scope: 'row' }, toggle), h('td', {}, badge(tool.score, tool.grade)), ...cells);
    const fragment = new DocumentFragment();
    let opened: HTMLElement | undefined;
    const show = (open: boolean): void => {
      toggle.ariaExpanded = String(open);
      opened?.remove();
      if (!open) return;
      expanded.add(tool.name);
      main.after((opened = detail(tool)));
    };
    fragment.append(main);
    show(expanded.has(tool.name));
    return fragment;
  };

  const [body, footer] = [h('tbody'), h('p')];
  const heads = COLUMNS.map(([column, title]) => {
    const resort = (): void => {
      Object.assign(sort, { column, direction: sort.column === column ? -sort.direction : 1 });
      fill();
    };
    return h('th', { scope: 'col', class: column in CATEGORIES && 'category' }, plainButton(resort, title));
  });
  const fill = (): void => {
    heads.forEach(
      (head, index) =>
        (head.ariaSort = COLUMNS[index][0] !== sort.column ? null : sort.direction > 0 ? 'ascending' : 'descending'),
    );
    body.replaceChildren();
    footer.replaceChildren(
      paged(body, tools.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())).sort(compare), row),
    );
  };
  const search = h('input', {
    type: 'search',
    'aria-label': 'Filter tools',
    placeholder: 'Filter tools',
    value: filter,
  });
  search.oninput = () => {
    filter = search.value;
    fill();
  };
  fill();
  const bar = h('div', { class: 'bar' }, search, h('span', { class: 'quiet' }, 'Click a tool for its deductions.'));
  return [bar, h('table', { class: 'scores' }, h('thead', {}, h('tr', {}, ...heads)), body), footer];
};
