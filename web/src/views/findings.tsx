import { useMemo } from 'preact/hooks';
import type { Checked, Finding, Location } from '../engine/answers.js';
import { state } from '../model/state.js';
import { Filter, Link, More, NoMatch, passesFilter, Prose } from '../parts.js';
import { keyed } from '../rows.js';
import type { ViewProps } from './view.js';

const ORDER = ['error', 'warn', 'info'];

const Place = ({ at }: { at: Location }) => <Link to={at}>{`${at.path}, line ${at.line}`}</Link>;

/** A finding on a whole catalog leads to its `start`. */
export function FindingList({ findings, start }: { findings: Finding[]; start: Location | null }) {
  const rows = useMemo(() => {
    const sorted = findings.toSorted((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity));
    return keyed(sorted, ({ rule, tool, pointer }) => `${rule}\n${tool}\n${pointer}`);
  }, [findings]);
  return (
    <>
      <ul class="rows findings">
        {rows.slice(0, state.rowsShown).map(({ key, severity, tool, message, help, rule, location, related = [] }) => (
          <li key={key}>
            <Link to={location ?? start ?? undefined}>
              <b class={severity}>{severity}</b> <b>{tool ?? 'catalog'}</b> <Prose text={message} />
            </Link>
            <div class="quiet">
              <Prose text={help ? `${help} · ${rule}` : rule} />
            </div>
            {related.map(
              (other) =>
                other.location && (
                  <div class="related">
                    <Place at={other.location} /> <Prose text={other.message} />
                  </div>
                ),
            )}
          </li>
        ))}
      </ul>
      <More total={rows.length} />
    </>
  );
}

function Unknowns({ parts }: { parts: NonNullable<Checked['report']['unknown']> }) {
  return parts.length === 0 ? null : (
    <>
      <h2>Not known from the source, and so not checked</h2>
      <ul class="rows unknowns">
        {parts.slice(0, state.rowsShown).map(({ tool, pointer, reason, location }) => (
          <li>
            <b>{tool}</b> {pointer ? <code>{pointer}</code> : 'whether it is served'}
            <div class="related">
              <Place at={location} /> <Prose text={reason} />
            </div>
          </li>
        ))}
      </ul>
      <More total={parts.length} />
    </>
  );
}

export function Findings({ checked: { report }, catalog, details }: ViewProps) {
  const own = useMemo(() => report.findings.filter((finding) => finding.catalog === catalog.name), [report, catalog]);
  const matching = useMemo(
    () => own.filter(({ severity, tool, message, rule }) => passesFilter(`${severity} ${tool} ${message} ${rule}`)),
    [own, state.filter],
  );
  return (
    <>
      {own.length > 0 ? (
        <div class="bar">
          <Filter label="Filter findings" />
        </div>
      ) : (
        <p>No findings. Scores shows what would still help a model.</p>
      )}
      {own.length > 0 && !matching.length && <NoMatch />}
      <FindingList findings={matching} start={details.start} />
      <Unknowns parts={(report.unknown ?? []).filter((part) => part.catalog === catalog.name)} />
      {report.notes.map((note) => (
        <p class="quiet">
          Note: <Prose text={note} />
        </p>
      ))}
    </>
  );
}
