import type { JSX } from 'preact';
import { type Change, call, type ResultOf } from '../lib/api.ts';
import { type ChangeKind, changesAsMarkdown, kindOf, notesOn } from '../lib/changes.ts';
import { DAY, day, isoDay, named, today } from '../lib/dates.ts';
import { scopeName } from '../lib/flags.ts';
import { SCREENFUL, useLoad, usePages, useReadingOn } from '../lib/load.ts';
import { href, route } from '../lib/route.ts';
import { FactLink, Flags, Prose } from '../parts/fact.tsx';
import { Copy } from '../parts/fields.tsx';
import { ParamInput, ParamSelect, ScopeFilters } from '../parts/filters.tsx';
import { Icon, type IconName } from '../parts/icon.tsx';
import { Page } from '../parts/layout.tsx';
import { Await, Empty, More } from '../parts/states.tsx';

const MAX_COPIED = 2000;

const ICONS: Record<ChangeKind, IconName> = {
  started: 'plus',
  replaced: 'changes',
  ended: 'end',
  corrected: 'edit',
  withdrawn: 'close',
  restored: 'undo',
  reread: 'sessions',
};

export function Changes(): JSX.Element {
  const { from = isoDay(Date.now() - 30 * DAY), to = today(), project, q: query, clock, show } = route.value.params;
  const learned = clock === 'learned';
  const asked = { between: [from, to], project, query, clock: learned ? 'learned' : 'valid' } as const;
  const load = (cursor: string | undefined, limit = 100): Promise<ResultOf<'changes'>> =>
    call('changes', { ...asked, between: [from, to], limit, cursor });
  const paged = usePages(load, asked);
  const isShown = (change: Change): boolean => show !== 'revisions' || !['started', 'reread'].includes(kindOf(change));
  const shown = paged.data?.flatMap((page) => page.changes.filter(isShown)) ?? [];
  useReadingOn(paged, shown.length < SCREENFUL);

  const markdown = async (): Promise<string> => {
    let { changes, cursor } = await load(undefined, 200);
    while (cursor) {
      if (changes.length >= MAX_COPIED) throw new Error(`That is over ${MAX_COPIED} changes. Pick fewer days.`);
      const page = await load(cursor, 200);
      [changes, cursor] = [[...changes, ...page.changes], page.cursor];
    }
    const title = [
      learned ? 'What we learned' : 'What changed',
      query && `about “${query}”`,
      project && `in ${project}`,
      show === 'revisions' && '(without new facts)',
    ];
    return changesAsMarkdown(
      `${title.filter(Boolean).join(' ')}, ${named(from)} to ${named(to)}`,
      changes.filter(isShown),
      learned,
    );
  };

  return (
    <Page
      title="Changes"
      about="What started, was replaced, ended, corrected or withdrawn between two dates."
      actions={<Copy label="Copy as Markdown" text={markdown} />}
    >
      <div class="filters">
        <ParamInput label="Search" name="q" placeholder="Any topic" />
        <ScopeFilters />
        <ParamInput label="From" name="from" type="date" fallback={from} />
        <ParamInput label="To" name="to" type="date" fallback={to} />
        <ParamSelect
          label="Dated by"
          name="clock"
          options={[
            ['', 'When it happened'],
            ['learned', 'When we learned it'],
          ]}
        />
        <ParamSelect
          label="Show"
          name="show"
          options={[
            ['', 'Everything'],
            ['revisions', 'No new facts'],
          ]}
        />
      </div>
      <Await loaded={paged}>
        {() =>
          shown.length > 0 ? <Days changes={shown} learned={learned} /> : !paged.more && <NoChange from={from} />
        }
      </Await>
      <More paged={paged} />
    </Page>
  );
}

/** A team that has just imported its history may have nothing in the last month. */
function NoChange({ from }: { from: string }): JSX.Element {
  const { params } = route.value;
  const earlier = { project: params.project, before: from, match: 'started', include: 'facts', limit: 1 } as const;
  const last = useLoad(() => call('recall', earlier), earlier).data?.facts[0]?.validFrom;
  const month = last && { from: isoDay(Date.parse(last) - 30 * DAY), to: isoDay(last) };
  const title = params.q || params.show ? 'No change in these days matches' : 'Nothing changed in these days';
  return (
    <Empty icon="changes" title={title}>
      {last && month ? (
        <>
          The last fact before them is of {day(last)}.{' '}
          <a href={href('changes', undefined, { ...params, ...month })}>See the month up to then</a>.
        </>
      ) : (
        'Pick other days, or the other clock.'
      )}
    </Empty>
  );
}

function Days({ changes, learned }: { changes: readonly Change[]; learned: boolean }): JSX.Element {
  const days = new Map<string, Change[]>();
  for (const change of changes) days.set(day(change.at), [...(days.get(day(change.at)) ?? []), change]);
  return (
    <>
      {[...days].map(([name, own]) => (
        <section key={name} class="day">
          <h2>{name}</h2>
          <ul class="card items">
            {own.map((change) => (
              <ChangeItem key={change.fact.id + change.type + change.at} change={change} learned={learned} />
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function ChangeItem({ change, learned }: { change: Change; learned: boolean }): JSX.Element {
  const { fact, previous } = change;
  const kind = kindOf(change);
  return (
    <li class="item">
      <span class={`change ${kind}`}>
        <Icon name={ICONS[kind]} /> {kind}
      </span>
      <div class="item-body">
        <p class="item-title">
          <FactLink fact={fact} against={previous && [previous.text]} />
          <Flags fact={fact} />
        </p>
        {previous && (
          <p class="was">
            <b>Was:</b> <Prose text={previous.text} />
          </p>
        )}
        <p class="meta">
          {!fact.personal && <span>{scopeName(fact)}</span>}
          <span>{fact.authors.join(', ')}</span>
          {notesOn(change, learned).map((note) => (
            <span key={note}>
              <Prose text={note} />
            </span>
          ))}
        </p>
      </div>
    </li>
  );
}
