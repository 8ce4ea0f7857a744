import type { Diagnostic } from '@codemirror/lint';
import { alikeView } from './alike.js';
import { badge, byId, count, h, plainButton } from './dom.js';
import { Editor } from './editor.js';
import { run } from './engine.js';
import { findingsView } from './findings.js';
import { fixView } from './fix.js';
import { providersView } from './providers.js';
import { scoresView } from './scores.js';
import { connectInput, connectOutput } from './transfer.js';
import type { Analysis, Broken, Host, View } from './types.js';

const VIEWS: Record<string, View> = {
  Findings: findingsView,
  Scores: scoresView,
  Alike: alikeView,
  Providers: providersView,
  Fix: fixView,
};
const WELCOME =
  'Paste a tool, a list of tools, an MCP tools/list result, or a request for OpenAI, Anthropic, Gemini or Bedrock. Or pick an example.';

const [summary, panel, target] = [byId('summary'), byId('panel'), byId<HTMLSelectElement>('target')];
const editor = new Editor(byId('editor'), () => void refresh());
let analysis: Analysis | undefined;
let current = 'Findings';
let edits = 0;
let working = false;

const host: Host = {
  ask: (method, options) => run(method, editor.text, { targets: target.value ? [target.value] : [], ...options }),
  reveal: (range) => editor.reveal(range),
  replace: (text) => editor.replace(text),
  undo: () => editor.undo(),
  target(name) {
    target.value = name;
    current = 'Findings';
    void refresh();
  },
};

const tabs = Object.keys(VIEWS).map((name) =>
  h(
    'button',
    { type: 'button', role: 'tab', id: `tab-${name}`, 'aria-controls': 'panel', click: () => show(name) },
    name,
  ),
);

function show(name: string): void {
  current = name;
  for (const tab of tabs) {
    tab.ariaSelected = String(tab.textContent === name);
    tab.tabIndex = tab.textContent === name ? 0 : -1;
  }
  const hadFocus = panel.contains(document.activeElement);
  panel.setAttribute('aria-labelledby', `tab-${name}`);
  panel.replaceChildren(
    ...(analysis
      ? VIEWS[name](analysis, host)
      : [h('p', { class: 'quiet' }, editor.text.trim() ? 'Results come back once the text can be read.' : WELCOME)]),
  );
  if (hadFocus) panel.focus();
}

function diagnostics({ report, view }: Analysis): Diagnostic[] {
  return report.findings.flatMap(({ severity, message, help, rule }, index) =>
    view.findingPlaces[index].map(([from, to]) => ({
      from,
      to,
      severity: severity === 'warn' ? 'warning' : severity,
      message: help ? `${message}\n${help}` : message,
      source: rule,
    })),
  );
}

function present(result: Analysis | Broken | undefined): void {
  analysis = result && 'report' in result ? result : undefined;
  if (analysis) {
    const { score, grade, tools, errors, warnings } = analysis.report.summary;
    summary.replaceChildren(
      badge(score, grade),
      ` ${count(tools, 'tool')}: ${count(errors, 'error')}, ${count(warnings, 'warning')}`,
    );
    if (target.length === 1)
      target.append(...analysis.report.catalogs[0].verdicts.map((verdict) => h('option', {}, verdict.target)));
    editor.underline(diagnostics(analysis));
  } else if (result && 'error' in result) {
    const from = result.at ?? 0;
    summary.replaceChildren(
      plainButton(
        () => editor.reveal([from, from + 1]),
        h('span', { class: 'error' }, result.error.replace(/^(\d+):(\d+):/, 'Line $1, column $2:')),
      ),
    );
    editor.underline([{ from, to: Math.min(from + 1, editor.text.length), severity: 'error', message: result.error }]);
  } else {
    summary.replaceChildren();
    editor.underline([]);
  }
  show(current);
}

/** One check at a time, of the newest text. Edits made meanwhile are checked together. */
async function refresh(): Promise<void> {
  edits++;
  if (working) return;
  working = true;
  panel.ariaBusy = 'true';
  let seen, result;
  do {
    seen = edits;
    result = await host.ask<Analysis | Broken>('analyze').catch((error: Error) => ({ error: error.message, at: null }));
  } while (seen !== edits);
  working = false;
  present(editor.text.trim() ? result : undefined);
  panel.ariaBusy = 'false';
}

byId('tabs').append(...tabs);
byId('tabs').onkeydown = ({ key }) => {
  const step = { ArrowRight: 1, ArrowLeft: tabs.length - 1 }[key];
  if (!step) return;
  const next = tabs[(Object.keys(VIEWS).indexOf(current) + step) % tabs.length];
  next.click();
  next.focus();
};
target.onchange = () => void refresh();
connectInput(host);
connectOutput(host);
show(current);
