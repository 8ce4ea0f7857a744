import { useErrorBoundary } from 'preact/hooks';
import { state } from '../model/state.js';
import type { Asked, BadArgument, Comparison, Confusion, Flip, MissKind, Trial } from '../model/trial.js';
import { Alert, More, Prose } from '../parts.js';
import { count, percent } from '../words.js';
import { Matrix } from './matrix.js';

function comparisonWords({ verdict, too_few, accuracy_before, accuracy_after, gained, lost }: Comparison): string {
  const same = too_few ? 'Too few requests to tell it from' : 'The same as';
  const words = { better: 'Better than', worse: 'Worse than', same }[verdict];
  const change = `${percent(accuracy_before)} → ${percent(accuracy_after)}`;
  return `${words} the old version: ${change}; ${gained.length} gained, ${lost.length} lost.`;
}

const REMARKS: Partial<Record<MissKind, string>> = {
  invented_name: ' (not a tool that was offered)',
  forbidden_call: ' (must never be called)',
  malformed_call: ' (it was malformed)',
};
const SEARCHES = { codex: "Codex's tool search", claude: "Claude's tool search" };

function Arguments({ title, rows }: { title: string; rows: BadArgument[] }) {
  return rows.length === 0 ? null : (
    <>
      <h2>{title}</h2>
      <ul class="rows">
        {rows.map((bad) => (
          <li>
            <b>{bad.tool}</b> {bad.parameter && <code>{bad.parameter}</code>}
            {bad.of ? ` in ${bad.count} of ${count(bad.of, 'call')}` : ` in ${count(bad.count, 'call')}`}
            <div class="inset">
              {`"${bad.request}": `}
              <Prose text={bad.cause} />
            </div>
          </li>
        ))}
      </ul>
    </>
  );
}

const Flips = ({ title, rows = [] }: { title: string; rows?: Flip[] }) =>
  rows.length === 0 ? null : (
    <>
      <h2>{title}</h2>
      <ul class="rows flips">
        {rows.map(({ request, expected, trials, right_before, right_after }) => (
          <li>
            <b>{expected ?? 'no tool'}</b> {`"${request}": ${right_before} → ${right_after} of ${trials} right`}
          </li>
        ))}
      </ul>
    </>
  );

/** The searches in which the expected tool did not come first. Those that did not return it lead. */
function Searches({ requests }: { requests: Asked[] }) {
  const rows = requests
    .filter(({ query, expect, rank }) => query && expect.length > 0 && rank !== 1)
    .toSorted((a, b) => Number(Boolean(a.rank)) - Number(Boolean(b.rank)));
  return rows.length === 0 ? null : (
    <>
      <h2>Searches that put another tool first</h2>
      <ul class="rows searches">
        {rows.slice(0, state.rowsShown).map(({ expect, query, rank, place, returned = [], lacks = [] }) => (
          <li>
            <b>{expect[0]}</b> {place ? `is number ${place} for` : 'shares no word with'} {`"${query}"`}
            {!rank && <span class="error">, and is not returned</span>}
            {returned.length > 0 && <div class="inset quiet">{`Returned: ${returned.join(', ')}`}</div>}
            {lacks.length > 0 && <div class="inset quiet">{`Its text lacks: ${lacks.join(', ')}`}</div>}
          </li>
        ))}
      </ul>
      <More total={rows.length} />
    </>
  );
}

function Miss({ miss, trial }: { miss: Confusion; trial: Trial }) {
  const behindIt = trial.requests.flatMap(({ request, expect, misses }) => {
    const own = misses.find(({ picked, kind }) => picked === miss.picked && kind === miss.kind);
    return own && (expect[0] ?? null) === miss.expected ? [{ request, said: own.picked === null && own.said }] : [];
  });
  const picked = (miss.picked ?? (miss.kind === 'no_call' ? 'no call' : 'a call')) + (REMARKS[miss.kind] ?? '');
  return (
    <li>
      {`${miss.count}× `}
      <b>{miss.expected ?? (miss.kind === 'forbidden_call' ? 'anything else' : 'no tool')}</b> → <b>{picked}</b>
      {behindIt.map(({ request, said }) => (
        <div class="inset">
          {`"${request}"`}
          {said && <span class="quiet">{`, answered "${said}"`}</span>}
        </div>
      ))}
      {miss.findings.map(({ tool, message, help }) => (
        <div class="inset quiet">
          <Prose text={`May be why: ${tool ? `${tool}: ` : ''}${message}${help ? `; ${help}` : ''}`} />
        </div>
      ))}
    </li>
  );
}

function Result({ trial }: { trial: Trial }) {
  const { accuracy, interval, right, trials, requests, failed } = trial.summary;
  const chooser = [trial.model, trial.search && SEARCHES[trial.search]].filter(Boolean).join(' with ');
  const confusions = trial.confusions.filter(({ kind }) => kind !== 'not_found');
  const { catalogs = [] } = trial;
  return (
    <>
      <p class="quiet">{`${chooser} on ${trial.catalog}`}</p>
      {failed > 0 && (
        <Alert>
          {`Incomplete: ${count(failed, 'call')} got no answer.`}
          {Object.entries(trial.failures ?? {}).map(([cause, times]) => (
            <Prose text={` ${times}× ${cause}.`} />
          ))}
        </Alert>
      )}
      {accuracy !== null && interval && (
        <p>
          <b>{`${right} of ${trials} ${trial.model ? 'right' : 'returned by the search'}: ${percent(accuracy)}`}</b>
          {` (95% interval ${interval.map(percent).join(' to ')}, over ${count(requests, 'request')})`}
        </p>
      )}
      {trial.comparison && trial.comparison.requests > 0 && <p>{comparisonWords(trial.comparison)}</p>}
      {trial.notes.map((note) => (
        <p class="warn">
          <Prose text={note} />
        </p>
      ))}
      {catalogs.length > 1 && (
        <ul class="rows">
          {catalogs.map((one) => (
            <li>{`${one.name}: ${one.trials ? `${one.right} of ${one.trials} right` : 'not tried'}`}</li>
          ))}
        </ul>
      )}
      {trials > 0 && trial.model && <Matrix trial={trial} />}
      {confusions.length > 0 && <h2>Misses: expected → picked</h2>}
      <ul class="rows misses">
        {confusions.slice(0, state.rowsShown).map((miss) => (
          <Miss miss={miss} trial={trial} />
        ))}
      </ul>
      <More total={confusions.length} />
      <Flips title="Lost since the old version" rows={trial.comparison?.lost} />
      <Flips title="Gained since the old version" rows={trial.comparison?.gained} />
      <Searches requests={trial.requests} />
      <Arguments title="Wrong arguments" rows={trial.arguments.filter(({ kind }) => kind === 'wrong')} />
      <Arguments
        title="Arguments that the schema rejects"
        rows={trial.arguments.filter(({ kind }) => kind !== 'wrong')}
      />
    </>
  );
}

/** The file is the user's, and any field may be missing from it. */
function Guarded({ trial }: { trial: Trial }) {
  const [error] = useErrorBoundary();
  return error ? <Alert>That file is not a whole result of a trial.</Alert> : <Result trial={trial} />;
}

export const TrialView = () =>
  state.trial ? (
    <Guarded key={state.trial} trial={state.trial} />
  ) : (
    <p>
      A trial shows which tools a real model picks. Run <code>toolvet trial --format json &gt; trial.json</code>, and
      open or drop that file here.
    </p>
  );
