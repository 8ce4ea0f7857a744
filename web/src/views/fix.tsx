import type { Change, Choice, Plan } from '../engine/answers.js';
import { useAnswer } from '../engine/ask.js';
import { applyFix, say, select, toggled, undo } from '../model/actions.js';
import { fits, mayBeJson } from '../model/files.js';
import { undoable } from '../model/history.js';
import { chosenTargets, state } from '../model/state.js';
import { Awaited, isUnfolded, More, Prose, Unfold } from '../parts.js';
import { keyed } from '../rows.js';
import { count, someOf } from '../words.js';
import type { ViewProps } from './view.js';

const LINE_STYLES: Record<string, string> = { '+': 'good', '-': 'error', '@': 'quiet' };
/** A longer diff or list is folded, and never cut. */
const MOST_LINES_UNASKED = 40;
const MOST_ERRORS_UNASKED = 20;

const choose = (change: Partial<Choice>): void => select({ choice: { ...state.choice, ...change } });

function Option(props: {
  name: 'allow_unsafe' | 'scaffold' | 'only_needed';
  title: string;
  note: string;
  more?: number;
}) {
  const isOn = state.choice[props.name];
  return (
    <p>
      <label>
        <input type="checkbox" checked={isOn} onChange={() => choose({ [props.name]: !isOn })} /> {props.title}{' '}
        <span class="quiet">{props.note}</span>
        {!isOn && !!props.more && <b>{` ${count(props.more, 'more change')}`}</b>}
      </label>
    </p>
  );
}

const Offer = ({ change: { id, title, rule, safety } }: { change: Change }) => (
  <label>
    <input
      type="checkbox"
      checked={!state.choice.declined.includes(id)}
      onChange={() => choose({ declined: toggled(state.choice.declined, id) })}
    />
    <span>
      <Prose text={title} /> <span class={safety === 'safe' ? 'quiet' : 'warn'}>{`· ${safety}`}</span>{' '}
      <span class="quiet">{`· ${rule}`}</span>
    </span>
  </label>
);

function Diff({ text, row }: { text: string; row: string }) {
  const lines = text.trimEnd().split('\n').slice(2);
  const isLong = lines.length > MOST_LINES_UNASKED;
  if (!lines.length) return null;
  return (
    <>
      {isLong && <Unfold row={row}>{`The diff, ${count(lines.length, 'line')}`}</Unfold>}
      {(!isLong || isUnfolded(row)) && (
        <div class="diff">
          {lines.map((line) => (
            <div class={LINE_STYLES[line[0]]}>{line.startsWith('@@') ? '…' : line}</div>
          ))}
        </div>
      )}
    </>
  );
}

/** Those of the chosen targets, and any other that the fix changes. */
function Verdicts({ verdicts }: Plan) {
  const shown = verdicts.filter(({ target, before, after }) => before !== after || chosenTargets().includes(target));
  return shown.length === 0 ? null : (
    <ul class="after">
      {shown
        .toSorted((a, b) => Number(b.is_worse) - Number(a.is_worse))
        .map(({ target, before, after, accepted, is_worse, can_be_met }) => (
          <li key={target}>
            <b>{target}</b> {before === after ? 'still ' : `${before} → `}
            <span class={is_worse ? 'error' : accepted ? 'good' : 'warn'}>{after}</span>
            {is_worse && '; choose it above, and the fix will suit it'}
            {!accepted &&
              can_be_met &&
              (state.choice.allow_unsafe
                ? '; the changes that you left would mend that'
                : '; unsafe fixes would mend that')}
          </li>
        ))}
    </ul>
  );
}

/** Each rule that has changes, to take or leave as a whole. */
function Rules({ tools }: Plan) {
  const { declined_rules } = state.choice;
  const offered = tools.flatMap(({ changes }) => changes.map(({ rule }) => rule));
  const rules = [...new Set([...offered, ...declined_rules])].toSorted();
  return rules.length === 0 ? null : (
    <fieldset class="rules">
      <legend>Rules to take</legend>
      {rules.map((rule) => (
        <label key={rule}>
          <input
            type="checkbox"
            checked={!declined_rules.includes(rule)}
            onChange={() => choose({ declined_rules: toggled(declined_rules, rule) })}
          />
          {` ${rule} `}
          {offered.includes(rule) && <span class="quiet">{offered.filter((other) => other === rule).length}</span>}
        </label>
      ))}
    </fieldset>
  );
}

function Left({ errors, deductions, unedited }: Plan) {
  const isFolded = errors.length > MOST_ERRORS_UNASKED;
  const line = (head: string, text: string, style = '') => (
    <li>
      <b class={style}>{head}</b> <Prose text={text} />
    </li>
  );
  if (!errors.length && !deductions.length && !unedited.length) return null;
  return (
    <>
      <h2>Left for a person</h2>
      <p class="quiet">No fix mends these, safe or not.</p>
      <ul class="rows left">
        {unedited.map(({ tool, cause }) => line(tool, `is left as it is: ${cause}`, 'warn'))}
        {isFolded && (
          <li>
            <Unfold row="errors left">{count(errors.length, 'error')}</Unfold>
          </li>
        )}
        {(!isFolded || isUnfolded('errors left')) &&
          errors.map(({ tools, text }) => line(tools[0] ?? 'catalog', text, 'error'))}
        {deductions.map(({ tools, text }) => (
          <li>
            <Prose text={text} />
            <div class="quiet">{someOf(tools)}</div>
          </li>
        ))}
      </ul>
    </>
  );
}

function Changes(plan: Plan) {
  const tools = keyed(plan.tools, ({ catalog, name }) => `fix\n${catalog}\n${name}`);
  const later =
    plan.score_reachable > plan.score_after && `, and ${plan.score_reachable} once the scaffolds are written`;
  return (
    <>
      <p id="outcome">
        <b>{`Score ${plan.score_before} → ${plan.score_after}`}</b>
        {later}
        {`. ${count(plan.taken, 'change')}.`}
      </p>
      <Verdicts {...plan} />
      <Rules {...plan} />
      {plan.texts
        .filter(({ name }) => !mayBeJson(name))
        .map(({ name, diff }) => (
          <div key={name} class="written">
            <h2>{`The edits to ${name}`}</h2>
            <Diff text={diff} row={`edits\n${name}`} />
          </div>
        ))}
      {tools.length > 0 && <h2>By tool, as a model gets it</h2>}
      <ul class="rows changes">
        {tools.slice(0, state.rowsShown).map(({ key, name, changes, diff }) => (
          <li key={key}>
            <b>{name}</b>
            {!changes.length && <span class="quiet"> mentions a tool that is renamed</span>}
            {keyed(changes, ({ id }) => id).map((change) => (
              <Offer key={change.key} change={change} />
            ))}
            <Diff text={diff} row={key} />
          </li>
        ))}
      </ul>
      <More total={tools.length} />
      <Left {...plan} />
    </>
  );
}

export function Fix({ basis, catalog }: ViewProps) {
  const outcome = useAnswer(basis, { about: 'fix', catalog: catalog.name, choice: state.choice });
  const plan = outcome.value;
  const canApply = outcome.isCurrent && plan && plan.texts.length > 0 && fits(state.files, plan.texts);
  const lastStep = undoable(state.history, state.files);
  const canUndo = lastStep?.what === 'the fix' && lastStep.catalog === catalog.name;
  const targets = chosenTargets().join(', ');
  const apply = (): void => {
    if (!canApply) return;
    applyFix(catalog.name, plan);
    say(`Made ${count(plan.taken, 'change')} in ${plan.texts.map(({ name }) => name).join(', ')}.`);
  };
  // The buttons are not `disabled`, which would drop the focus of whoever pressed one.
  return (
    <>
      <Option
        name="allow_unsafe"
        title="Unsafe fixes"
        note="rename tools, narrow schemas and guess hints."
        more={plan?.more_unsafe}
      />
      <Option
        name="scaffold"
        title="Scaffolds"
        note="add marked placeholders for you to rewrite."
        more={plan?.more_scaffolds}
      />
      {(targets || state.choice.only_needed) && (
        <Option
          name="only_needed"
          title={`Only what is needed${targets && ` for ${targets}`}`}
          note="leaves all advice."
        />
      )}
      <div class="bar">
        <button type="button" class="primary" id="apply" aria-disabled={!canApply} onClick={apply}>
          Apply
        </button>
        <button type="button" id="undo-fix" aria-disabled={!canUndo} onClick={() => canUndo && undo()}>
          Undo the fix
        </button>
      </div>
      <Awaited outcome={outcome} />
      {plan && !outcome.error && <Changes {...plan} />}
    </>
  );
}
