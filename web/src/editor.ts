import { defaultKeymap, history, historyKeymap, isolateHistory, undo } from '@codemirror/commands';
import { json } from '@codemirror/lang-json';
import { bracketMatching, HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, setDiagnostics } from '@codemirror/lint';
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import type { Range } from './types.js';

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: [tags.number, tags.bool, tags.null], color: 'var(--warn)' },
]);

export class Editor {
  readonly #view: EditorView;

  constructor(parent: HTMLElement, changed: () => void) {
    const extensions = [
      [lineNumbers(), highlightSpecialChars(), bracketMatching(), EditorView.lineWrapping],
      [history(), keymap.of([...defaultKeymap, ...historyKeymap])],
      [json(), syntaxHighlighting(colours)],
      placeholder('Paste tools here as JSON or YAML, or drop a file.'),
      EditorView.contentAttributes.of({ 'aria-label': 'Tool catalog', tabindex: '0' }),
      EditorView.updateListener.of((update) => update.docChanged && changed()),
      // The page replaces the text with a dropped file, where the editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
    ];
    this.#view = new EditorView({ parent, extensions });
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** One step of the undo history. */
  replace(insert: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      annotations: isolateHistory.of('full'),
    });
  }

  undo(): void {
    undo(this.#view);
  }

  underline(diagnostics: Diagnostic[]): void {
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  reveal(range: Range): void {
    const [anchor, head] = range.map((offset) => Math.min(offset, this.#view.state.doc.length));
    this.#view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: 'center' }) });
    this.#view.focus();
  }
}
