import type { SearchEngine } from '../engine/answers.js';
import { useAnswer } from '../engine/ask.js';
import { select } from '../model/actions.js';
import { state, type State } from '../model/state.js';
import { Awaited, Link, More } from '../parts.js';
import type { ViewProps } from './view.js';

const ENGINES: Record<SearchEngine, string> = { codex: 'As Codex does', claude: 'As Claude does' };

const ask = (change: Partial<State['search']>): void => select({ search: { ...state.search, ...change } });

export function Search({ basis, catalog }: ViewProps) {
  const { engine, query } = state.search;
  const outcome = useAnswer(basis, { about: 'search', catalog: catalog.name, engine, query, most: state.rowsShown });
  const { tools = [], total = 0, returned = 0, caveat } = outcome.value ?? {};
  return (
    <>
      <div class="bar">
        <input
          type="search"
          id="query"
          aria-label="What a model searches for"
          placeholder="What a model searches for"
          value={query}
          onInput={({ currentTarget }) => ask({ query: currentTarget.value })}
        />
        <select
          aria-label="Whose search"
          value={engine}
          onChange={({ currentTarget }) => ask({ engine: currentTarget.value as SearchEngine })}
        >
          {Object.entries(ENGINES).map(([value, title]) => (
            <option value={value}>{title}</option>
          ))}
        </select>
      </div>
      <Awaited outcome={outcome} />
      {outcome.value && (
        <p class="quiet">
          {`This client hides tools behind a search, and gives the model only the first ${returned}.`}
          {caveat && ` Note that ${caveat}.`}
        </p>
      )}
      {outcome.isCurrent && query.trim() && !total && <p>No tool shares a word with that.</p>}
      <ul class="rows matches">
        {tools.map(({ name, location, lacks }, index) => (
          <li>
            <Link to={location}>
              {`${index + 1}. `}
              <b>{name}</b>
            </Link>
            {index >= returned && <span class="warn"> is not returned</span>}
            {lacks.length > 0 && <span class="quiet">{` · lacks ${lacks.join(', ')}`}</span>}
          </li>
        ))}
      </ul>
      <More total={total} />
    </>
  );
}
