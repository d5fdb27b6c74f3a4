import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { LIMITS } from '../../../shared/limits.ts';
import { call, type Fact, type ResultOf } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { scopeName } from '../../lib/flags.ts';
import { useLoad, usePages } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { href, route } from '../../lib/route.ts';
import { alsoChanged } from '../../lib/rulings.ts';
import { count } from '../../lib/words.ts';
import { FactItem, Prose } from '../../parts/fact.tsx';
import { Act } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card, Page } from '../../parts/layout.tsx';
import { Await, More } from '../../parts/states.tsx';
import { Transcript } from './transcript.tsx';

type Shown = ResultOf<'session'>;

const PAGE = 100;
const EARLIER = 20;

export function Session({ sessionId }: { sessionId: string }): JSX.Element {
  const { may } = useMe();
  const { message } = route.value.params;
  // It opens at a message, and from there can be read back to the start.
  const [earlier, setEarlier] = useState<{ than?: string; start: string } | undefined>(undefined);
  const start = earlier?.than === message ? earlier?.start : undefined;
  const paged = usePages(
    (cursor) => call('session', { sessionId, message, limit: PAGE, cursor: cursor ?? start }),
    [message, start],
  );
  const session = paged.data?.[0];
  const opening = session?.messages[0];
  const noun = session?.document ? 'document' : 'session';
  const restore = (): Promise<ResultOf<'retire'>> => call('retire', { sessionId, how: 'restore', last: true });
  const retire = (): Promise<ResultOf<'retire'>> =>
    call('retire', { sessionId, how: 'wrong', reason: `The ${noun} was undone.` });
  const undo = async (): Promise<void> => {
    const result = await retire();
    // A session that is still running may have said more than the page shows.
    const facts = new Set(result.facts.map(({ id }) => id)).size;
    done(`Undid the ${noun}, which had stated ${count(facts, 'fact')}.${alsoChanged(result)}`, restore);
  };
  const redo = async (): Promise<void> => done(`Restored the ${noun}.${alsoChanged(await restore())}`, retire);
  return (
    <Page
      title={session?.title ?? 'Session'}
      about={
        <p class="meta">
          <a href={href('sessions', undefined, { tab: session?.document ? 'documents' : undefined })}>All {noun}s</a>
          {session && <span>{session.author}</span>}
          {session && <span>{moment(session.lastAt)}</span>}
          {opening && <span>{scopeName(opening)}</span>}
          {opening?.branch && <span>on {opening.branch}</span>}
          <span>{sessionId}</span>
        </p>
      }
      actions={
        may.write &&
        session?.undone === false &&
        session.statements > 0 && (
          <Act run={undo}>
            <Icon name="undo" /> Undo this {noun}
          </Act>
        )
      }
    >
      {session?.undone && (
        <div class="banner past">
          <Icon name="undo" />
          <p>
            <b>This {noun} was undone.</b> What it had said does not count, unless somebody else said it too.
            {session.sinceUndone > 0 &&
              ` It has made ${count(session.sinceUndone, 'statement')} since, still in force.`}
          </p>
          {may.write && <Act run={redo}>Restore it</Act>}
        </div>
      )}
      <Await loaded={paged}>
        {(pages) => {
          const { facts, statements, recordedBy, start: place, document, done: account, open } = pages[0] as Shown;
          return (
            <div class={message ? 'columns' : 'columns aside-first'}>
              <Card title={document ? 'Sections' : 'Transcript'}>
                {place > 0 && (
                  <button
                    type="button"
                    class="more"
                    onClick={() => setEarlier({ than: message, start: String(Math.max(0, place - EARLIER)) })}
                  >
                    Show earlier
                  </button>
                )}
                <Transcript messages={pages.flatMap((page) => page.messages)} opened={message} facts={facts} />
                <More paged={paged} />
              </Card>
              <div class="stack">
                {account && (
                  <Card title="In short">
                    <p class="card-note">
                      <Prose text={account} />
                    </p>
                    {open && (
                      <p class="card-note">
                        Left open: <Prose text={open} />
                      </p>
                    )}
                  </Card>
                )}
                <Card title="Facts it made">
                  <Facts facts={facts} none="No lasting fact has been found in it. It can still be searched." />
                  {statements > LIMITS.page && (
                    <p class="card-note">
                      These are from the first {LIMITS.page} of its {count(statements, 'statement')}.
                    </p>
                  )}
                </Card>
                {!document && (
                  <Card title="Facts it was told">
                    <ToldFacts sessionId={sessionId} user={recordedBy} />
                  </Card>
                )}
              </div>
            </div>
          );
        }}
      </Await>
    </Page>
  );
}

function Facts({ facts, none }: { facts: readonly Fact[]; none: string }): JSX.Element {
  if (facts.length === 0) return <p class="card-note">{none}</p>;
  return (
    <ul class="items">
      {facts.map((fact) => (
        <FactItem key={fact.id} fact={fact} />
      ))}
    </ul>
  );
}

function ToldFacts({ sessionId, user }: { sessionId: string; user: string }): JSX.Element {
  const me = useMe();
  const allowed = me.may.administer || me.user.toLowerCase() === user.toLowerCase();
  const loaded = useLoad(async () => (allowed ? (await call('told', { sessionId, user })).facts : []));
  const none = allowed ? 'No hook gave this session any facts.' : `Only ${user} and admins can see this.`;
  return <Await loaded={loaded}>{(facts) => <Facts facts={facts} none={none} />}</Await>;
}
