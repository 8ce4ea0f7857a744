import type { ComponentChildren } from 'preact';
import { useAnswer } from '../engine/ask.js';
import { state } from '../model/state.js';
import { Awaited, Link, Meter, More } from '../parts.js';
import { keyed } from '../rows.js';
import { count, figure, someOf } from '../words.js';
import type { ViewProps } from './view.js';

const Share = (props: {
  part: number;
  of: number;
  isSavable?: boolean;
  remark?: string;
  children: ComponentChildren;
}) => (
  <li>
    <Meter share={props.part / Math.max(1, props.of)} isMarked={props.isSavable}>
      {figure(props.part)}
    </Meter>{' '}
    {props.children}
    {props.remark && <span class="quiet">{` (${props.remark})`}</span>}
  </li>
);

export function Tokens({ basis, catalog }: ViewProps) {
  const outcome = useAnswer(basis, { about: 'tokens', catalog: catalog.name });
  if (!outcome.value) return <Awaited outcome={outcome} />;
  const { tokens, servers, details } = outcome.value;
  const apart = [
    tokens.output_schemas > 0 && `${figure(tokens.output_schemas)} for output schemas, which only some clients send`,
    tokens.instructions > 0 && `${figure(tokens.instructions)} for instructions`,
  ].filter(Boolean);
  const tools = keyed(
    tokens.tools.map((tool, index) => ({ ...tool, ...details[index] })),
    ({ name }) => name,
  );
  const savedIn = (cause: string): string => {
    const saved = (tool: (typeof tools)[number]) => tool.savable.find((one) => one.cause === cause)?.tokens ?? 0;
    const spenders = tools.filter(saved).toSorted((a, b) => saved(b) - saved(a));
    return `can be saved in ${someOf(
      spenders.map(({ name }) => name),
      3,
    )}`;
  };
  return (
    <>
      <Awaited outcome={outcome} />
      <p>
        <b>{count(tokens.total, 'token')}</b> on every request, of which <b>{figure(tokens.savable)}</b> can be saved.
      </p>
      <p class="quiet">
        {`Counted by OpenAI's ${tokens.tokenizer}, and an estimate for other providers.`}
        {apart.length > 0 && ` Not in the total: ${apart.join('; ')}.`}
      </p>
      <h2>Where they go</h2>
      <ul class="rows">
        {tokens.causes.map(({ cause, tokens: part, savable }) => (
          <Share key={cause} part={part} of={tokens.total} isSavable={savable} remark={savable ? savedIn(cause) : ''}>
            {cause}
          </Share>
        ))}
      </ul>
      {servers && [
        <h2>By server</h2>,
        <ul class="rows">
          {servers.map(({ name, tokens: part }) => (
            <Share key={name} part={part ?? 0} of={tokens.total}>
              {name}
            </Share>
          ))}
        </ul>,
      ]}
      <h2>By tool, the heaviest first</h2>
      <ul class="rows">
        {tools.slice(0, state.rowsShown).map(({ key, name, tokens: part, location, savable }) => (
          <Share
            key={key}
            part={part}
            of={tools[0].tokens}
            remark={savable.map((one) => `${figure(one.tokens)} in ${one.cause}`).join(', ')}
          >
            <Link to={location ?? undefined}>{name}</Link>
          </Share>
        ))}
      </ul>
      <More total={tools.length} />
    </>
  );
}
