// A trial's picture: which tool was picked where which was expected.
import type { Confusion, Tally, Trial } from '../model/trial.js';
import { count, percent } from '../words.js';

/** More would not fit beside the editor. */
const MOST_TOOLS = 10;

/** The tools that were expected or picked, in the catalog's order. Of too many, those with a part in most misses. */
function pictured({ tools, confusions }: Trial): { rows: Tally[]; leftOut: number } {
  const misses = new Map<string | null, number>([[null, Number.MAX_SAFE_INTEGER]]);
  for (const { expected, picked, count } of confusions) {
    for (const name of [expected, picked]) if (name !== null) misses.set(name, (misses.get(name) ?? 0) + count);
  }
  const missesOf = ({ expected }: Tally): number => misses.get(expected) ?? 0;
  const used = tools.filter((tool) => tool.trials > 0 || (tool.expected !== null && missesOf(tool) > 0));
  const worst = new Set(used.toSorted((a, b) => missesOf(b) - missesOf(a)).slice(0, MOST_TOOLS));
  return { rows: used.filter((tool) => worst.has(tool)), leftOut: used.length - worst.size };
}

const Cell = ({ times, of, kind }: { times: number; of: number; kind: 'right' | 'miss' }) =>
  times ? (
    <td class={kind} style={{ '--share': (times / of).toFixed(2) }}>
      {times}
    </td>
  ) : (
    <td />
  );

function Row({ tally, columns, misses }: { tally: Tally; columns: (string | null)[]; misses: Confusion[] }) {
  const { expected, right, trials } = tally;
  const isPictured = ({ kind, picked }: Confusion): boolean =>
    columns.includes(picked) &&
    (['wrong_tool', 'unwanted_call', 'no_call'].includes(kind) || (kind === 'forbidden_call' && expected !== null));
  const total = (some: Confusion[]): number => some.reduce((sum, miss) => sum + miss.count, 0);
  const shown = misses.filter(isPictured);
  const times = (column: string | null | undefined): number =>
    column === undefined ? trials - right - total(shown) : total(shown.filter(({ picked }) => picked === column));
  return (
    <tr>
      <th scope="row">
        {(expected ?? 'no tool').split(/(?<=_)/).map((part) => [part, <wbr />])}
        {expected !== null && <span class="quiet">{` ${columns.indexOf(expected) + 1}`}</span>}
      </th>
      <td>{trials > 0 && percent(right / trials)}</td>
      {[...columns, undefined].map((column) =>
        column === expected ? (
          <Cell times={right} of={trials} kind="right" />
        ) : (
          <Cell times={times(column)} of={trials} kind="miss" />
        ),
      )}
    </tr>
  );
}

export function Matrix({ trial }: { trial: Trial }) {
  const { rows, leftOut } = pictured(trial);
  const names = rows.flatMap(({ expected }) => expected ?? []);
  return (
    <>
      <h2>Who was taken for whom</h2>
      <p class="quiet">
        A row is the tool that was expected, and a column the one that was picked, by its number. Green is right, and
        red a miss. "Other" is any other miss, such as wrong arguments or an invented name
        {leftOut > 0 && `, or one of the ${count(leftOut, 'tool')} that are not shown`}.
      </p>
      <div class="scroll" tabIndex={0}>
        <table class="matrix">
          <tbody>
            <tr>
              <td />
              <th scope="col">Right</th>
              {names.map((name, index) => (
                <th scope="col" aria-label={name}>
                  {index + 1}
                </th>
              ))}
              <th scope="col">No call</th>
              <th scope="col">Other</th>
            </tr>
            {rows.map((tally) => (
              <Row
                tally={tally}
                columns={[...names, null]}
                misses={trial.confusions.filter(({ expected }) => expected === tally.expected)}
              />
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}
