// The right half: the totals, and the views of the chosen catalog.
import type { FunctionComponent } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Check } from './check.js';
import type { Checked } from './engine/answers.js';
import { select, showFile, showView } from './model/actions.js';
import { currentFile, state, type ViewName } from './model/state.js';
import { Grade, Prose } from './parts.js';
import { Alike } from './views/alike.js';
import { Findings } from './views/findings.js';
import { Fix } from './views/fix.js';
import { Overview } from './views/overview.js';
import { Providers } from './views/providers.js';
import { Scores } from './views/scores.js';
import { Search } from './views/search.js';
import { Tokens } from './views/tokens.js';
import { TrialView } from './views/trial.js';
import type { ViewProps } from './views/view.js';
import { count } from './words.js';

const VIEWS: Record<Exclude<ViewName, 'Overview' | 'Trial'>, FunctionComponent<ViewProps>> = {
  Findings,
  Scores,
  Alike,
  Search,
  Tokens,
  Providers,
  Fix,
};
const STYLES = { passed: 'good', 'passed-without-judge': 'warn', 'passed-in-part': 'warn', failed: 'error' };
const WELCOME =
  'Paste a tool, a list of tools, an MCP tools/list result, or a request for OpenAI, Anthropic, Gemini or Bedrock. Or pick an example.';

function Summary({ check: { newest, failures } }: { check: Check }) {
  if (!newest.value?.report.catalogs.length || newest.error) {
    return newest.error || failures.length ? <span class="error">Not checked</span> : null;
  }
  const { conclusion, score } = newest.value.report.summary;
  const { verdict, counts, reason } = newest.value.closing;
  const hasStrangers =
    state.files.some(({ home }) => home !== 'page') && state.files.some(({ home }) => home === 'page');
  return (
    <span class="totals">
      <Grade score={score} /> {counts}
      {failures.length > 0 && <span class="error">{`; ${count(failures.length, 'source')} not checked`}</span>}
      {'. '}
      <span class={STYLES[conclusion]}>{verdict}</span>
      {reason && <Prose text={`: ${reason}`} />}
      {hasStrangers && <span class="quiet">, with files that are only on this page</span>}
    </span>
  );
}

function Choices({ checked, chosen }: { checked: Checked; chosen?: string }) {
  const { catalogs } = checked.report;
  const configured = state.configuredTargets.join(', ');
  const choose = (name: string): void =>
    showFile(checked.details[catalogs.findIndex((catalog) => catalog.name === name)].start?.path, name);
  return (
    <div class="bar choices">
      {(catalogs.length > 1 || chosen === undefined) && (
        <select
          id="catalog"
          aria-label="Catalog"
          value={chosen ?? ''}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {chosen === undefined && <option value="">Catalogs…</option>}
          {catalogs.map(({ name }) => (
            <option value={name}>{name}</option>
          ))}
        </select>
      )}
      <select
        id="target"
        aria-label="Provider or client to check for"
        value={state.target}
        onChange={(event) => select({ target: event.currentTarget.value })}
      >
        <option value="">{configured ? `As configured: ${configured}` : 'Any provider'}</option>
        {catalogs[0].verdicts.map(({ target }) => (
          <option>{target}</option>
        ))}
      </select>
    </div>
  );
}

function Tabs({ names, current }: { names: ViewName[]; current: ViewName }) {
  const move = ({ key }: KeyboardEvent): void => {
    const step = { ArrowRight: 1, ArrowLeft: names.length - 1 }[key];
    if (!step) return;
    const next = names[(names.indexOf(current) + step) % names.length];
    showView(next);
    document.getElementById(`tab-${next}`)?.focus();
  };
  return (
    <div id="tabs" role="tablist" aria-label="Views" onKeyDown={move}>
      {names.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`tab-${name}`}
          aria-controls="panel"
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => showView(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

function Content({ view, check: { shown, newest, failures } }: { view: ViewName; check: Check }) {
  if (view === 'Trial') return <TrialView />;
  if (view === 'Overview') return newest.value ? <Overview checked={newest.value} /> : null;
  const View = VIEWS[view];
  if (shown) return <View key={shown.catalog.name} {...shown} />;
  if (newest.error || state.trouble) return null;
  if (state.isLoading || !newest.value) return <p class="quiet">Loading…</p>;
  const { name, text } = currentFile();
  if (failures.some(({ place }) => !place || place.path === name)) {
    return <p class="quiet">Results come once the text can be read.</p>;
  }
  return <p class="quiet">{!text.trim() ? WELCOME : newest.isCurrent ? `${name} holds no tool.` : 'Working…'}</p>;
}

export function Results({ check }: { check: Check }) {
  const checked = check.shown?.checked ?? check.newest.value;
  const catalogs = checked?.report.catalogs ?? [];
  const hasOverview = catalogs.length > 1 || catalogs.some(({ servers }) => servers);
  const names = ['Overview', ...Object.keys(VIEWS), 'Trial'].slice(hasOverview ? 0 : 1) as ViewName[];
  const view = names.find((name) => name === state.view) ?? names[0];
  const isBusy = state.isLoading || state.awaited > 0;
  const panel = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => panel.current?.scrollTo(0, 0), [view, check.shown?.catalog.name]);
  return (
    <section class={isBusy ? 'results busy' : 'results'} aria-label="Results">
      <div class="head">
        <div id="summary" role="status">
          <Summary check={check} />
        </div>
        <span id="busy" aria-hidden="true">
          Checking…
        </span>
        {check.isStale && check.shown && !isBusy && <span id="stale">Below is the last result that could be read</span>}
        {checked && catalogs.length > 0 && <Choices checked={checked} chosen={check.shown?.catalog.name} />}
      </div>
      <Tabs names={names} current={view} />
      <div
        id="panel"
        ref={panel}
        role="tabpanel"
        tabIndex={0}
        class={check.isStale && view !== 'Trial' ? 'stale' : ''}
        aria-labelledby={`tab-${view}`}
        aria-busy={isBusy}
      >
        <Content view={view} check={check} />
      </div>
    </section>
  );
}
