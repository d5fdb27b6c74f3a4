import type { JSX } from 'preact';
import { call, type Fact, Refusal, type ResultOf } from '../../lib/api.ts';
import { DAY, isoDay, named, today } from '../../lib/dates.ts';
import { flagsOf } from '../../lib/flags.ts';
import { useLoad } from '../../lib/load.ts';
import { href, route } from '../../lib/route.ts';
import { count } from '../../lib/words.ts';
import { Prose } from '../../parts/fact.tsx';
import { Field } from '../../parts/fields.tsx';
import { ParamSelect, useParam } from '../../parts/filters.tsx';
import { Card } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

type Neighbourhood = NonNullable<ResultOf<'explain'>['graph']>;

const PER_COLUMN = 12;

/** The graph around one of these things, as it was on one day and as it was known on another. */
export function Graph({ things }: { things: readonly string[] }): JSX.Element {
  const { at, knownAt, depth = '1', around } = route.value.params;
  const id = things.find((name) => name === around) ?? (things[0] as string);
  const history = useLoad(() => call('explain', { id }), id).data?.history ?? [];
  const asked = { id, at, knownAt, depth: depth === '2' ? 2 : 1 };
  const loaded = useLoad(
    () =>
      call('explain', asked).then(
        ({ graph }) => ({ graph }),
        // On an earlier day the team may not have heard of it.
        (error) =>
          error instanceof Refusal && error.code === 'not_found' ? { graph: undefined } : Promise.reject(error),
      ),
    asked,
  );
  const days = history.flatMap(({ validFrom, validTo = validFrom, learnedAt }) =>
    [validFrom, validTo, learnedAt].map(isoDay),
  );
  return (
    <Card
      title="Graph"
      about="What holds about a thing, and the other things that those facts name. Open one to go on from there."
    >
      <div class="filters graph-controls">
        {things.length > 1 && (
          <ParamSelect
            label="Around"
            name="around"
            options={things.map((name, index) => [index === 0 ? '' : name, name])}
          />
        )}
        <ParamSelect
          label="Steps"
          name="depth"
          options={[
            ['', 'One'],
            ['2', 'Two'],
          ]}
        />
        <DaySlider label="True on" name="at" days={days} fallback={knownAt} />
        <DaySlider label="As known on" name="knownAt" days={days.filter((one) => one <= today())} />
      </div>
      <Await loaded={loaded}>
        {({ graph }) =>
          graph?.links.length ? (
            <Picture graph={graph} />
          ) : (
            <p class="card-note">Nothing holds about {id} at that time.</p>
          )
        }
      </Await>
    </Card>
  );
}

/** It stops at each day on which something happened, at today, and at a day when there was nothing yet. */
function DaySlider(props: { label: string; name: string; days: readonly string[]; fallback?: string }): JSX.Element {
  const { label, name, fallback = today() } = props;
  const [value, set] = useParam(name, fallback);
  const days = [...props.days, today()].sort();
  const before = new Date(Date.parse(days[0] as string) - DAY).toISOString().slice(0, 10);
  const stops = [...new Set([before, ...days])];
  return (
    <Field label={`${label} ${named(value)}`} wide>
      <input
        type="range"
        max={stops.length - 1}
        value={Math.max(
          stops.findLastIndex((stop) => stop <= value),
          0,
        )}
        aria-valuetext={named(value)}
        onInput={({ currentTarget }) => set(stops[currentTarget.valueAsNumber] as string)}
      />
    </Field>
  );
}

interface Node {
  readonly key: string;
  readonly name: string;
  readonly fact?: Fact;
  /** The keys of the nodes in the column before that it is joined to. */
  readonly parents: readonly string[];
}

/** Things and facts in turn, outwards from the first thing. A node is drawn only if one that it joins is. */
function columnsOf({ things, links }: Neighbourhood): Node[][] {
  const columns: Node[][] = [
    things.filter(({ depth }) => depth === 0).map(({ key, name }) => ({ key, name, parents: [] })),
  ];
  const facts = [...new Map(links.map((link) => [link.fact.id, link])).values()];
  const placed = new Set(columns[0]?.map(({ key }) => key));
  for (let last = columns[0] as Node[]; last.length > 0; columns.push(last)) {
    const order = last.map(({ key }) => key);
    const next: Node[] = last[0]?.fact
      ? things.map(({ key, name }) => ({
          key,
          name,
          parents: facts.flatMap((link) => (link.things.includes(key) ? link.fact.id : [])),
        }))
      : facts.map(({ fact, things: parents }) => ({ key: fact.id, name: fact.text, fact, parents }));
    const nearest = ({ parents }: Node): number => order.findIndex((key) => parents.includes(key));
    const joined = next.filter((node) => !placed.has(node.key) && nearest(node) >= 0);
    for (const { key } of joined) placed.add(key);
    // The things that join most facts say most about the shape.
    if (last[0]?.fact) joined.sort((a, b) => b.parents.length - a.parents.length);
    last = joined.slice(0, PER_COLUMN).sort((a, b) => nearest(a) - nearest(b));
  }
  return columns.slice(0, -1);
}

function Picture({ graph }: { graph: Neighbourhood }): JSX.Element {
  const columns = columnsOf(graph);
  const rows = Math.max(...columns.map((column) => column.length));
  const middle = (column: readonly Node[], index: number): number => ((index + 0.5) * rows) / column.length;
  const left = new Set(graph.links.map(({ fact }) => fact.id)).size + graph.things.length - columns.flat().length;
  return (
    <>
      <div class="scrolls">
        <div class="graph" style={{ '--rows': rows }}>
          {columns.map((column, place) => {
            const before = columns[place - 1];
            return (
              <>
                {before && (
                  <svg viewBox={`0 0 1 ${rows}`} preserveAspectRatio="none" aria-hidden="true">
                    {column.flatMap(({ key, parents }, index) =>
                      before.map((parent, from) => {
                        const [start, end] = [middle(before, from), middle(column, index)];
                        return (
                          parents.includes(parent.key) && (
                            <path key={key + parent.key} d={`M0 ${start}C.5 ${start} .5 ${end} 1 ${end}`} />
                          )
                        );
                      }),
                    )}
                  </svg>
                )}
                <ul class={place % 2 ? 'fact-nodes' : 'thing-nodes'}>
                  {column.map((node) => (
                    <li key={node.key}>
                      <NodeLink node={node} own={place === 0} />
                    </li>
                  ))}
                </ul>
              </>
            );
          })}
        </div>
      </div>
      {(left > 0 || graph.truncated) && (
        <p class="card-note">
          Not drawn: {graph.truncated && 'over '}
          {count(left, 'further node')}. Open a thing to see what is around it.
        </p>
      )}
    </>
  );
}

function NodeLink({ node: { name, fact }, own }: { node: Node; own: boolean }): JSX.Element {
  const { at, knownAt } = route.value.params;
  if (!fact)
    return (
      <a class={own ? 'node entity own' : 'node entity'} href={href('topic', name, { at, knownAt })} title={name}>
        {name}
      </a>
    );
  const flags = flagsOf(fact);
  return (
    <a
      class={flags.some(({ tone }) => tone === 'warn') ? 'node warn' : 'node'}
      href={href('topic', fact.id)}
      title={name}
    >
      <span>
        {flags.map(({ text }) => (
          <b key={text}>{text}. </b>
        ))}
        <Prose text={name} />
      </span>
    </a>
  );
}
