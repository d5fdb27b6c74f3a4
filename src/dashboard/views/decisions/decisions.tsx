import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type Fact, type ResultOf } from '../../lib/api.ts';
import { day, daysOf, EARLIEST_DAY, LATEST_DAY, spanAround, today } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { SCREENFUL, useLoad, usePages, useReadingOn } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { href, route, setParams } from '../../lib/route.ts';
import { count } from '../../lib/words.ts';
import { FactItem } from '../../parts/fact.tsx';
import { ParamInput, ParamSelect, ScopeFilters } from '../../parts/filters.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card, Page } from '../../parts/layout.tsx';
import { Await, Empty, More } from '../../parts/states.tsx';
import { Unread } from '../../parts/unread.tsx';
import { AddFact, KINDS } from './add-fact.tsx';
import { FactActions } from './fact-actions.tsx';

export function Decisions(): JSX.Element {
  const { q: query, project, span, knownAt, kind } = route.value.params;
  const at = spanAround(route.value.params.at ?? (span && (knownAt ?? today())), span);
  const { may } = useMe();
  const [adding, setAdding] = useState(false);
  const asked = { query, project, at, knownAt };
  const paged = usePages((cursor) => call('recall', { ...asked, include: 'facts', limit: 100, cursor }), asked);
  const shown = paged.data?.flatMap(({ facts }) => facts.filter((fact) => fact.kind === (kind ?? fact.kind))) ?? [];
  useReadingOn(paged, shown.length < SCREENFUL);
  const travelling = Boolean(at || knownAt);
  const first = paged.loading ? undefined : paged.data?.[0];
  // A date in the search words moves the window too.
  const worded = first && !travelling && query && (first.knownAt || !isInstant(first.window));
  return (
    <Page
      title="Decisions"
      about="What holds, by project. Pick a date to see what was true then, or what the team believed then."
      actions={
        may.write && (
          <button type="button" class="primary" onClick={() => setAdding(true)}>
            <Icon name="plus" /> Add a fact
          </button>
        )
      }
    >
      <div class="filters">
        <ParamInput label="Search" name="q" placeholder="A tool, a service or any words" />
        <ScopeFilters />
        <ParamSelect label="Kind" name="kind" options={[['', 'Any'], ...KINDS.map((one) => [one, one] as const)]} />
        <ParamInput label="True on" name="at" type="date" />
        <ParamSelect
          label="Over"
          name="span"
          options={[
            ['', 'That day'],
            ['month', 'Its whole month'],
            ['quarter', 'Its whole quarter'],
          ]}
        />
        <ParamInput label="As known on" name="knownAt" type="date" max={today()} />
      </div>
      {(travelling || worded) && (
        <div class="banner past" role="status">
          <Icon name="clock" />
          <p>
            <b>You are not looking at the present.</b> {worded && 'Your search names a time. '}
            {first && journey(first)}
          </p>
          <button type="button" onClick={() => setParams(worded ? { q: '' } : { at: '', span: '', knownAt: '' })}>
            Back to now
          </button>
        </div>
      )}
      <Unread />
      <Await loaded={paged}>
        {() => {
          const groups = byScope(shown);
          if (groups.length === 0 && paged.more) return null;
          if (groups.length === 0) return kind || Object.values(asked).some(Boolean) ? <NoMatch /> : <NothingNow />;
          return groups.map(([name, facts]) => (
            <Card
              key={name}
              title={name}
              actions={<Tally facts={facts} partial={paged.more !== undefined} alone={groups.length === 1} />}
            >
              <ul class="items">
                {facts.map((fact) => (
                  <FactItem key={fact.id + fact.validFrom} fact={fact}>
                    {may.write && !knownAt && !worded && <FactActions fact={fact} quiet />}
                  </FactItem>
                ))}
              </ul>
            </Card>
          ));
        }}
      </Await>
      <More paged={paged} />
      {adding && <AddFact project={project} onClose={() => setAdding(false)} />}
    </Page>
  );
}

/** With pages still to come, a count would pass for the project's total. */
function Tally({ facts, partial, alone }: { facts: readonly Fact[]; partial: boolean; alone: boolean }): JSX.Element {
  const { params } = route.value;
  const { project, personal } = facts[0] as Fact;
  return (
    <span class="about">
      {partial ? `The first ${facts.length}` : count(facts.length, 'fact')}
      {facts.length > 1 && params.q && ', best match first'}{' '}
      {partial && !alone && project && !personal && !params.project && (
        <a href={href('decisions', undefined, { ...params, project })}>See only {project}</a>
      )}
    </span>
  );
}

function isInstant({ from = '', to = '' }: { from?: string; to?: string }): boolean {
  return Date.parse(to) - Date.parse(from) === 1;
}

/** The period and the clock, as the server read them. */
function journey({ window, match, knownAt }: ResultOf<'recall'>): string {
  const isAhead = Date.parse(window.from ?? '') > Date.now();
  const verb = match === 'held' ? (isAhead ? 'will hold' : 'held') : match;
  return `This is what ${verb} ${daysOf(window)}, ${knownAt ? `as the team believed on ${day(knownAt)}` : 'as known today'}.`;
}

/** Team-wide first, and then by name. */
function byScope(facts: readonly Fact[]): [string, Fact[]][] {
  const groups = new Map<string, Fact[]>();
  for (const fact of facts) {
    const key = fact.personal ? '2' : fact.project ? `1${fact.project.toLowerCase()}` : '0';
    groups.set(key, [...(groups.get(key) ?? []), fact]);
  }
  return [...groups].sort(([a], [b]) => a.localeCompare(b)).map(([, own]) => [scopeName(own[0] as Fact), own]);
}

function NoMatch(): JSX.Element {
  return (
    <Empty icon="search" title="Nothing matches">
      Try fewer words or another date, or <a href={href('decisions')}>clear the filters</a>.
    </Empty>
  );
}

/** That nothing holds now does not mean that nothing is recorded. */
function NothingNow(): JSX.Element {
  const all = { from: EARLIEST_DAY, to: LATEST_DAY, clock: 'learned' } as const;
  const loaded = useLoad(() => call('changes', { clock: all.clock, limit: 1 }));
  return (
    <Await loaded={loaded}>
      {({ changes }) =>
        changes.length > 0 ? (
          <Empty icon="clock" title="Nothing holds right now">
            What is recorded has ended, was withdrawn or starts later. Pick a date, or{' '}
            <a href={href('changes', undefined, all)}>see every change</a>.
          </Empty>
        ) : (
          <Empty icon="decisions" title="Nothing is recorded yet">
            <a href={href('admin', 'connect')}>Connect an agent</a>, or bring in past sessions and decision records with{' '}
            <code>hitherto import</code>.
          </Empty>
        )
      }
    </Await>
  );
}
