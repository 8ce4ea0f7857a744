import { useMemo } from 'preact/hooks';
import type { Checklist, Fault } from '../engine/answers.js';
import { useAnswer } from '../engine/ask.js';
import { select } from '../model/actions.js';
import { chosenTargets, state } from '../model/state.js';
import { Awaited, Prose } from '../parts.js';
import { someOf } from '../words.js';
import { FindingList } from './findings.js';
import type { ViewProps } from './view.js';

const FaultRow = ({ fault, tools, mark }: Fault & { mark?: keyof typeof STYLES }) => (
  <li>
    {mark && <b class={STYLES[mark]}>{`${mark} `}</b>}
    <Prose text={fault} />
    <div class="quiet">{someOf(tools)}</div>
  </li>
);

const STYLES = { none: 'good', found: 'error', maybe: 'warn' };

const Directory = ({ target, items, for_a_person }: Checklist) => (
  <>
    <h2>{`What ${target} objects to`}</h2>
    <ul class="rows checklist">
      {items.map((item) => (
        <FaultRow {...item} />
      ))}
    </ul>
    <h2>Only a person can check</h2>
    <ul class="rows">
      {for_a_person.map((item) => (
        <li>
          <Prose text={item} />
        </li>
      ))}
    </ul>
  </>
);

/** No baseline or ignore hides these, as none hides a verdict. */
function Demands({ basis, catalog }: Pick<ViewProps, 'basis' | 'catalog'>) {
  const outcome = useAnswer(basis, { about: 'demands', catalog: catalog.name });
  const { reasons = [], checklists = [] } = outcome.value ?? {};
  const isListed = (target: string): boolean => checklists.some((checklist) => checklist.target === target);
  return (
    <>
      <Awaited outcome={outcome} />
      {reasons
        .filter(([target, faults]) => faults.length && !isListed(target))
        .map(([target, faults]) => [
          <h2>{`Why ${target} rejects tools`}</h2>,
          <ul class="rows reasons">
            {faults.map((fault) => (
              <FaultRow {...fault} />
            ))}
          </ul>,
        ])}
      {checklists.map((checklist) => (
        <Directory {...checklist} />
      ))}
    </>
  );
}

export function Providers({ basis, checked: { report }, catalog, details }: ViewProps) {
  const chosen = chosenTargets();
  const objections = useMemo(
    () => report.findings.filter((finding) => finding.catalog === catalog.name && finding.targets.length),
    [report, catalog],
  );
  const isRejected = catalog.verdicts.some(({ target, accepted }) => !accepted && chosen.includes(target));
  const noFindings = isRejected ? 'The baseline or the config hides them.' : 'No objections.';
  return (
    <>
      <p class="quiet">Choose a provider, a client or a local runtime to see what it objects to, and to fix for it.</p>
      {catalog.client_limit && <p class="warn">{`${catalog.client}: ${catalog.client_limit}`}</p>}
      <ul class="verdicts">
        {catalog.verdicts.map((verdict, index) => (
          <li key={verdict.target}>
            <button
              type="button"
              class="plain"
              aria-pressed={chosen.includes(verdict.target)}
              onClick={() => select({ target: state.target === verdict.target ? '' : verdict.target })}
            >
              <b>{verdict.target}</b>
              <span class={verdict.accepted ? 'good' : 'warn'}>{details.verdicts[index]}</span>
            </button>
          </li>
        ))}
      </ul>
      {chosen.length > 0 && [
        <Demands basis={basis} catalog={catalog} />,
        <h2>{`Findings for ${chosen.join(', ')}`}</h2>,
        objections.length ? <FindingList findings={objections} start={details.start} /> : <p>{noFindings}</p>,
      ]}
    </>
  );
}
