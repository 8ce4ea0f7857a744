// Catalog text only ever becomes text nodes: nothing here parses markup.
type Child = Node | string | false | undefined;
type Attributes = Record<string, string | boolean | undefined | ((event: Event) => void)>;

const HIDDEN = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u200b\u2060-\u2064\ufeff\u{e0000}-\u{e007f}]/gu;
const visible = (text: string): string => text.replace(HIDDEN, (c) => `\\u{${c.codePointAt(0)?.toString(16)}}`);

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  for (const child of children) if (child) element.append(typeof child === 'string' ? visible(child) : child);
  return element;
}

export const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;

export const count = (number: number, noun: string): string =>
  `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;

/** A message, with what stands in backticks set as code. */
export const prose = (text: string): Child[] =>
  text.split('`').map((part, index) => (index % 2 ? h('code', {}, part) : part));

export const badge = (score: number, grade: string): HTMLElement =>
  h('span', { class: `grade grade-${grade}` }, `${score} ${grade}`);

export const plainButton = (click: () => void, ...children: Child[]): HTMLElement =>
  h('button', { type: 'button', class: 'plain', click }, ...children);

const PAGE = 100;

/** Fills `parent` a page of rows at a time, and gives the button that shows more. */
export function paged<Item>(parent: HTMLElement, items: Item[], row: (item: Item) => Node): HTMLElement {
  let shown = 0;
  const more = h('button', { type: 'button', click: () => extend() });
  const extend = (): void => {
    parent.append(...items.slice(shown, (shown += PAGE)).map(row));
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  };
  extend();
  return more;
}
