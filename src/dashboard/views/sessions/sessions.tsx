import type { JSX } from 'preact';
import { call, type ResultOf } from '../../lib/api.ts';
import { EARLIEST_DAY, LATEST_DAY, moment } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { usePages, useReadingOn } from '../../lib/load.ts';
import { href, route } from '../../lib/route.ts';
import { count } from '../../lib/words.ts';
import { Badge, Prose } from '../../parts/fact.tsx';
import { ParamInput, ScopeFilters } from '../../parts/filters.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Page, Tabs } from '../../parts/layout.tsx';
import { Await, Empty, More } from '../../parts/states.tsx';
import { Unread } from '../../parts/unread.tsx';
import { Session } from './session.tsx';

export function Sessions(): JSX.Element {
  const { id } = route.value;
  return id ? <Session sessionId={id} /> : <List />;
}

function List(): JSX.Element {
  const { tab, ...filters } = route.value.params;
  const { q: query, project, person, from, to } = filters;
  const kind = tab === 'documents' ? 'documents' : 'sessions';
  const between = from || to ? [from ?? EARLIEST_DAY, to ?? LATEST_DAY] : undefined;
  const asked = { query, kind, project, person, between } as const;
  const paged = usePages((cursor) => call('sessions', { ...asked, limit: 30, cursor }), asked);
  const sessions = new Map(paged.data?.flatMap((page) => page.sessions).map((session) => [session.id, session]));
  useReadingOn(paged, paged.data?.at(-1)?.sessions.length === 0);
  const tabs = [
    { label: 'Sessions', href: href('sessions', undefined, filters), current: kind === 'sessions' },
    {
      label: 'Documents',
      href: href('sessions', undefined, { ...filters, tab: 'documents' }),
      current: kind === 'documents',
    },
  ];
  return (
    <Page title="Sessions" about="What was captured, and what the team’s memory made of it.">
      <Tabs label="Kind" tabs={tabs} />
      <div class="filters">
        <ParamInput label="Search" name="q" placeholder="Words that were said" />
        <ScopeFilters people />
        <ParamInput label="From" name="from" type="date" />
        <ParamInput label="To" name="to" type="date" />
      </div>
      <Unread />
      <Await loaded={paged}>
        {([first]) => (
          <>
            {first?.partial && (
              <p class="about">
                Very many messages have these words, and only the newest were searched. Add a word or a date.
              </p>
            )}
            {sessions.size > 0 ? (
              <ul class="card items">
                {[...sessions.values()].map((session) => (
                  <Listed key={session.id} session={session} />
                ))}
              </ul>
            ) : (
              !paged.more && <None kind={kind} narrowed={Object.values(filters).some(Boolean)} />
            )}
          </>
        )}
      </Await>
      <More paged={paged} />
    </Page>
  );
}

function Listed({ session }: { session: ResultOf<'sessions'>['sessions'][number] }): JSX.Element {
  const { id, title, author, branch, lastAt, facts, undone, document, match, done } = session;
  return (
    <li class="item">
      <span class="avatar" aria-hidden="true">
        {document ? <Icon name="file" /> : [...author][0]}
      </span>
      <div class="item-body">
        <a class="fact-link" href={href('sessions', id, { message: match?.id })}>
          {title}
        </a>
        {match && (
          <p class="about">
            <Prose text={match.text} />
          </p>
        )}
        <p class="meta">
          <span>{author}</span>
          <span>{scopeName(session)}</span>
          {branch && <span>on {branch}</span>}
          <span>{moment(lastAt)}</span>
        </p>
      </div>
      {undone && <Badge tone="warn">Undone</Badge>}
      {/* Until a reader has been through it, finding nothing says nothing. */}
      {(facts > 0 || done) && <Badge tone={facts > 0 && !undone ? 'accent' : undefined}>{count(facts, 'fact')}</Badge>}
    </li>
  );
}

function None({ kind, narrowed }: { kind: 'sessions' | 'documents'; narrowed: boolean }): JSX.Element {
  if (narrowed) {
    return (
      <Empty icon="search" title="Nothing matches">
        Try fewer words or other dates, or{' '}
        <a href={href('sessions', undefined, { tab: route.value.params.tab })}>clear the filters</a>.
      </Empty>
    );
  }
  return kind === 'documents' ? (
    <Empty icon="file" title="No documents yet">
      Run <code>hitherto import</code> on rule files and decision records.
    </Empty>
  ) : (
    <Empty icon="sessions" title="No sessions yet">
      <a href={href('admin', 'connect')}>Connect an agent</a> to capture them as you work, or run{' '}
      <code>hitherto import</code> on past transcripts.
    </Empty>
  );
}
