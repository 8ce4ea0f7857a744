// One CodeMirror view, with a state and an undo history for each document.
import { defaultKeymap, history, historyKeymap, insertNewlineKeepIndent, isolateHistory } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, indentUnit, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { openSearchPanel, search, searchKeymap } from '@codemirror/search';
import { EditorState, type Text } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Location, Severity } from './engine/answers.js';
import { mayBeJson, type TextFile } from './model/files.js';

export interface Mark {
  place: Location;
  severity: Severity;
  message: string;
  source?: string;
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
]);

/** Any other line ending stays in the text as a character, so that a save changes no line that was not edited. */
const lineBreakOf = (text: string): string => (text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n');

/** Turns places into offsets. A line is searched for wide characters once, however many places it has. */
function ranger(doc: Text): (place: Location) => { from: number; to: number } {
  const wideColumns = new Map<number, number[]>();
  const offset = (number: number, column: number): number => {
    const line = doc.line(Math.max(1, Math.min(number, doc.lines)));
    const wide =
      wideColumns.get(number) ??
      Array.from(line.text.matchAll(/[\u{10000}-\u{10ffff}]/gu), ({ index }, before) => index - before + 1);
    wideColumns.set(number, wide);
    return Math.min(line.to, line.from + column - 1 + wide.filter((other) => other < column).length);
  };
  return (place) => ({ from: offset(place.line, place.column), to: offset(place.end_line, place.end_column) });
}

/** The one stretch that differs, so that the cursor and the scroll stay where the rest is. */
function difference(old: Text, next: Text): { from: number; to: number; insert: Text } {
  const [a, b] = [old.toString(), next.toString()];
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { from: head, to: a.length - tail, insert: next.slice(head, b.length - tail) };
}

export class Editor {
  readonly #view: EditorView;
  readonly #typed: (id: string, text: string) => void;
  /** By their ids. */
  readonly #others = new Map<string, { state: EditorState; scroll: ReturnType<EditorView['scrollSnapshot']> }>();
  #id = '';
  #name = '';
  #text = '';

  constructor(parent: HTMLElement, typed: (id: string, text: string) => void) {
    this.#view = new EditorView({ parent });
    this.#typed = typed;
  }

  #newState(name: string, doc: string): EditorState {
    const extensions = [
      [lineNumbers(), highlightSpecialChars(), bracketMatching(), EditorView.lineWrapping],
      // In Python and YAML the indentation has meaning, so a new line repeats it to the character.
      mayBeJson(name)
        ? []
        : keymap.of([{ key: 'Enter', run: insertNewlineKeepIndent, shift: insertNewlineKeepIndent }]),
      indentUnit.of(/^\t/m.test(doc) ? '\t' : '  '),
      [history(), search({ top: true }), keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap])],
      mayBeJson(name) ? [json(), syntaxHighlighting(colours)] : [],
      EditorState.lineSeparator.of(lineBreakOf(doc)),
      EditorView.clipboardInputFilter.of((text, { lineBreak }) => text.replace(/\r\n?|\n/g, lineBreak)),
      placeholder('Paste tools here as JSON or YAML, or drop files.'),
      EditorView.contentAttributes.of({ 'aria-label': 'Tool catalog', tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && this.#report(state.sliceDoc())),
      // The page opens a dropped file, where the editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    return EditorState.create({ doc, extensions });
  }

  #report(text: string): void {
    if (text !== this.#text) this.#typed(this.#id, (this.#text = text));
  }

  #switchTo({ id, name, text }: TextFile): void {
    const { state } = this.#view;
    const top = this.#view.lineBlockAtHeight(this.#view.scrollDOM.scrollTop).from;
    this.#others.set(this.#id, { state, scroll: this.#view.scrollSnapshot() });
    const earlier = this.#others.get(id);
    this.#view.setState(earlier?.state ?? this.#newState(name, text));
    if (earlier) this.#view.dispatch({ effects: earlier.scroll });
    // A file that is read again stays at about the same place.
    else if (name === this.#name) this.#goTo(state.selection.main.head, top);
    else this.#goTo(0, 0);
    [this.#id, this.#name, this.#text] = [id, name, this.#view.state.sliceDoc()];
  }

  #goTo(cursor: number, top: number): void {
    const within = (offset: number): number => Math.min(offset, this.#view.state.doc.length);
    const effects = EditorView.scrollIntoView(within(top), { y: top ? 'start' : 'nearest' });
    this.#view.dispatch({ selection: { anchor: within(cursor) }, effects });
  }

  /** Shows one of the files, and forgets the history of each document that is not among them. */
  show(file: TextFile, files: TextFile[]): void {
    const { id, name, text } = file;
    if (id !== this.#id) this.#switchTo(file);
    this.#name = name;
    for (const known of this.#others.keys()) if (!files.some((own) => own.id === known)) this.#others.delete(known);
    if (text === this.#text) return;
    this.#text = text;
    const { state } = this.#view;
    if (lineBreakOf(text) !== state.lineBreak) return this.#view.setState(this.#newState(name, text));
    const changes = difference(state.doc, state.toText(text));
    this.#view.dispatch({ changes, annotations: isolateHistory.of('full') });
  }

  underline(marks: Mark[]): void {
    const range = ranger(this.#view.state.doc);
    const diagnostics = marks.map(({ place, severity, ...words }) => ({
      ...range(place),
      ...words,
      severity: severity === 'warn' ? ('warning' as const) : severity,
    }));
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal(place: Location): void {
    const { from, to } = ranger(this.#view.state.doc)(place);
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: 'center' }),
    });
    this.#view.focus();
    this.#view.dom.scrollIntoView({ block: 'nearest' });
  }

  search(): void {
    openSearchPanel(this.#view);
  }
}
