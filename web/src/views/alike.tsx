import type { Pair, Pairs, Profile } from '../engine/answers.js';
import { useAnswer } from '../engine/ask.js';
import { select } from '../model/actions.js';
import { PAGE_OF_ROWS, state } from '../model/state.js';
import { Awaited, isUnfolded, Link, Meter, More, Prose, Unfold } from '../parts.js';
import { keyed, type Keyed, useSteadyOrder } from '../rows.js';
import { count, percent } from '../words.js';
import type { ViewProps } from './view.js';

const WORDS = /(\p{Lu}?\p{Ll}+|\p{L}+)/u;
const stem = (word: string): string => word.toLowerCase().replace(/s$/, '');

const showPairsOf = (tool: string): void => select({ pairsOf: tool || undefined, rowsShown: PAGE_OF_ROWS });

/** One tool, with the words and parameters that the other has too marked. */
function Side({ own, other }: { own: Profile; other: Profile }) {
  const theirs = new Set(`${other.name} ${other.description}`.split(WORDS).map(stem));
  const marked = (text: string, least: number) =>
    text
      .split(WORDS)
      .map((part, index) => (index % 2 && part.length >= least && theirs.has(stem(part)) ? <mark>{part}</mark> : part));
  return (
    <div tabIndex={0}>
      <Link to={own.location}>
        <b>{marked(own.name, 2)}</b>
      </Link>
      <p>{marked(own.description, 4)}</p>
      <p>{own.params.map((name) => [<code>{other.params.includes(name) ? <mark>{name}</mark> : name}</code>, ' '])}</p>
    </div>
  );
}

/** It is there to be copied, so its backticks stay. */
const Hint = ({ text }: { text: string }) =>
  text ? (
    <p class="hint">
      <b>Fix: </b>
      {text}
    </p>
  ) : null;

function PairRow({ pair, profiles }: { pair: Keyed<Pair>; profiles: Profile[] }) {
  const [a, b] = [pair.a, pair.b].map((name) => profiles.find((profile) => profile.name === name));
  return (
    <li>
      <div class="pair">
        <Meter share={pair.risk} isMarked={pair.notable}>
          {percent(pair.risk) + (pair.notable ? ' !' : '')}
        </Meter>
        <span>
          <Link to={a?.location}>{pair.a}</Link> <span class="quiet">and</span> <Link to={b?.location}>{pair.b}</Link>
        </span>
        <Unfold row={pair.key}>Compare</Unfold>
      </div>
      {isUnfolded(pair.key) && a && b && (
        <div class="compared">
          <div class="sides">
            <Side own={a} other={b} />
            <Side own={b} other={a} />
          </div>
          <p>
            <b>Why: </b>
            <Prose text={[...pair.reasons, `similarity ${pair.similarity.toFixed(2)}`].join('; ')} />
          </p>
          <Hint text={pair.hint} />
        </div>
      )}
    </li>
  );
}

function Families({ groups, pairs, profiles }: Pairs) {
  const riskOf = (group: number): number => pairs.find((pair) => pair.group === group)?.risk ?? 0;
  return (
    <>
      <p>
        <Unfold row="families">{`${groups.length} ${groups.length > 1 ? 'families' : 'family'} of three or more tools`}</Unfold>
      </p>
      {isUnfolded('families') && (
        <ul class="rows families">
          {groups.map(({ tools, reasons, hint }, group) => (
            <li key={tools[0]}>
              <Meter share={riskOf(group)}>{percent(riskOf(group))}</Meter>{' '}
              {tools.map((name, index) => [
                index > 0 && ', ',
                <Link to={profiles.find((profile) => profile.name === name)?.location}>{name}</Link>,
              ])}
              <div class="quiet">
                <Prose text={reasons.join('; ')} />
              </div>
              <Hint text={hint} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function Alike({ basis, catalog }: ViewProps) {
  const tool = state.pairsOf ?? null;
  // A pair that is being compared stays in the list, however far an edit lowers it.
  const compared = state.unfolded.map((row) => row.split('\n')).filter(([kind]) => kind === 'pair');
  const kept = compared.map(([, a, b]) => [a, b]).filter((pair) => !tool || pair.includes(tool));
  const outcome = useAnswer(basis, { about: 'pairs', catalog: catalog.name, tool, most: state.rowsShown, kept });
  const found = outcome.value;
  const ranked = keyed(found?.pairs ?? [], ({ a, b }) => `pair\n${a}\n${b}`);
  const { rows, sortAgain } = useSteadyOrder(ranked, found?.tool ?? '');
  if (!found) return <Awaited outcome={outcome} />;
  if (found.names.length < 2) return <p>It takes two tools to make a pair.</p>;
  return (
    <>
      <Awaited outcome={outcome} />
      <div class="bar">
        <select
          aria-label="Whose pairs"
          value={tool && found.names.includes(tool) ? tool : ''}
          onChange={(event) => showPairsOf(event.currentTarget.value)}
        >
          <option value="">The pairs of all tools</option>
          {found.names.toSorted().map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
        <button type="button" disabled={!sortAgain} onClick={sortAgain}>
          Sort again
        </button>
      </div>
      {!found.tool && found.groups.length > 0 && <Families {...found} />}
      <h2>{`${count(found.total, 'pair')}, the riskiest first`}</h2>
      <p class="quiet key">
        A bar is the estimated chance that a model mixes the two up. An amber one with "!" is worth your time: the risk
        is high, and nothing tells the model which to take. Choose a tool above for all of its pairs.
      </p>
      <ul class="rows pairs">
        {rows.map((pair) => (
          <PairRow key={pair.key} pair={pair} profiles={found.profiles} />
        ))}
      </ul>
      <More total={found.total} />
    </>
  );
}
