import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type Fact, type ResultOf, refreshIfOvertaken } from '../../lib/api.ts';
import { moment, withPlainTimes } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { go, href } from '../../lib/route.ts';
import { Consequences, useWarning } from '../../parts/consequences.tsx';
import { Prose } from '../../parts/fact.tsx';
import { Act, Field, Form, type Values } from '../../parts/fields.tsx';
import { Icon } from '../../parts/icon.tsx';
import { Card, Dialog } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

type Explained = ResultOf<'explain'>;

const CHANNELS: Record<Explained['told'][number]['by'], string> = {
  answer: 'as an answer',
  list: 'in a brief or a list',
  hook: 'from a hook',
};

function report(text: string, step: string | undefined): void {
  done(text, step === undefined ? undefined : () => call('curation_undo', { id: step }));
}

/** Follows a fact to its restatement in the new scope. */
function moved(text: string, { fact, step, contradictions }: ResultOf<'demote'>): void {
  const disputed = contradictions.some(({ status }) => status === 'open');
  report(disputed ? `${text} It is disputed there, and waits in the inbox.` : text, step);
  go(href('topic', fact.id));
}

/** Why a fact that holds ranks as it does, with a reviewer's ways of changing that. */
export function Ranking({ fact, ranking }: { fact: Fact; ranking: NonNullable<Explained['ranking']> }): JSX.Element {
  const { id } = fact;
  const { may, projects } = useMe();
  const [moving, setMoving] = useState<'up' | 'down' | undefined>(undefined);
  const onClose = (): void => setMoving(undefined);
  const wide = !fact.project && !fact.personal;
  const pin = async (): Promise<void> => {
    const { pinned, step } = await call('pin', { id, pinned: !ranking.pinned });
    report(pinned ? 'Pinned: every brief of its scope has it.' : 'Unpinned.', step);
  };
  return (
    <Card
      title="Rank"
      actions={
        may.review &&
        !(projects && wide) && (
          <>
            <Act class="quiet" run={pin}>
              <Icon name="pin" /> {ranking.pinned ? 'Unpin' : 'Pin'}
            </Act>
            {!wide && !projects && (
              <button type="button" class="quiet" onClick={() => setMoving('up')}>
                <Icon name="up" /> Promote
              </button>
            )}
            {!fact.personal && (
              <button type="button" class="quiet" onClick={() => setMoving('down')}>
                <Icon name="down" /> Demote
              </button>
            )}
          </>
        )
      }
    >
      <p class="card-note">{withPlainTimes(ranking.reasons.join(' '))}</p>
      {moving === 'up' && <Promote fact={fact} onClose={onClose} />}
      {moving === 'down' && <Demote fact={fact} wide={wide} onClose={onClose} />}
    </Card>
  );
}

function Promote({ fact: { id, text }, onClose }: { fact: Fact; onClose(): void }): JSX.Element {
  const loaded = useLoad(() => call('promote', { id, preview: true }));
  const promote = async (seen: string): Promise<void> => {
    const result = await call('promote', { id, seen }).catch(refreshIfOvertaken);
    onClose();
    moved('It now applies to the whole team.', result);
  };
  return (
    <Dialog title="Promote this fact" onClose={onClose}>
      <blockquote>
        <Prose text={text} />
      </blockquote>
      <Await loaded={loaded}>
        {(preview) => (
          <Form submit="Make it team-wide" onSubmit={() => promote(preview.version)}>
            <Consequences title="If it applies to the whole team" preview={preview} />
          </Form>
        )}
      </Await>
    </Dialog>
  );
}

function Demote({ fact, wide, onClose }: { fact: Fact; wide: boolean; onClose(): void }): JSX.Element {
  const [author] = fact.authors;
  const warning = useWarning(fact.id);
  const demote = async ({ project }: Values): Promise<void> => {
    const move = { id: fact.id, ...(project ? { project } : { personal: true }) };
    const preview = await call('demote', { ...move, preview: true });
    if (!warning.allows(move, preview)) return;
    const result = await call('demote', { ...move, seen: preview.version });
    moved(`It now applies only to ${project ?? author}.`, result);
  };
  return (
    <Dialog title="Demote this fact" onClose={onClose}>
      <p class="about">
        It ends here, and goes on {wide ? 'in a narrower scope' : `as a personal fact of ${author}’s`}.
      </p>
      <Form submit={warning.shown ? 'Demote it anyway' : 'Demote'} onSubmit={demote}>
        {wide && (
          <Field
            label="The project that keeps it"
            hint={`Leave it empty to make it a personal fact of ${author}’s.`}
            wide
          >
            <input name="project" />
          </Field>
        )}
        <Consequences title="This also changes what holds now" preview={warning.shown} />
      </Form>
    </Dialog>
  );
}

export function Misled({ told }: { told: Explained['told'] }): JSX.Element | null {
  if (told.length === 0) return null;
  const distinct = new Map(told.map((one) => [[one.user, moment(one.at), one.by, one.sessionId].join(), one]));
  return (
    <Card title="Who was misled" about="Their agents were given this at a time when, as is now known, it did not hold.">
      <ul class="items">
        {[...distinct.values()].map(({ user, at, by, sessionId }) => (
          <li key={user + at + by} class="item">
            <p class="meta">
              <b>{user}</b>
              <span>{moment(at)}</span>
              <span>{CHANNELS[by]}</span>
              {sessionId && (
                <span>
                  <a href={href('sessions', sessionId)}>Open the session</a>
                </span>
              )}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
