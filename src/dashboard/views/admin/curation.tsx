import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type ResultOf, refreshIfOvertaken } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { useLoad, usePages } from '../../lib/load.ts';
import { useMe } from '../../lib/me.ts';
import { done } from '../../lib/notices.ts';
import { count } from '../../lib/words.ts';
import { Badge, FactItem, FactLink } from '../../parts/fact.tsx';
import { Act, Form } from '../../parts/fields.tsx';
import { Card, Dialog } from '../../parts/layout.tsx';
import { Await, More } from '../../parts/states.tsx';

type Step = ResultOf<'curation_log'>['steps'][number];

const ACTIONS: Record<Step['action'], string> = {
  pin: 'Pinned',
  unpin: 'Unpinned',
  promote: 'Promoted',
  demote: 'Demoted',
  confirm: 'Confirmed as still true',
  dismiss: 'Dismissed a proposal',
  end: 'Ended as no longer true',
  link: 'Linked as saying the same',
  propose: 'Proposed for promotion',
  flag: 'Asked whether still true',
  retention: 'Set the days that messages are kept',
  expire: 'Removed old messages',
  undo: 'Undid a step',
};

export function Curation(): JSX.Element {
  const { may } = useMe();
  const paged = usePages((cursor) => call('curation_log', { limit: 50, cursor }));
  const pins = useLoad(() => call('pins', {})).data?.facts ?? [];
  const [tidying, setTidying] = useState(false);
  return (
    <>
      {pins.length > 0 && (
        <Card title="Pinned" about="In every brief of their scope. Open one to unpin it.">
          <ul class="items">
            {pins.map((fact) => (
              <FactItem key={fact.id + fact.validFrom} fact={fact} scoped />
            ))}
          </ul>
        </Card>
      )}
      <Card
        title="Curation log"
        about="What reviewers and the server’s daily tidying did."
        actions={
          may.administer && (
            <button type="button" onClick={() => setTidying(true)}>
              Tidy now
            </button>
          )
        }
      >
        <Await loaded={paged}>
          {(pages) =>
            pages[0]?.steps.length === 0 ? (
              <p class="card-note">Nothing yet. Open a fact to pin, promote or demote it.</p>
            ) : (
              <ul class="items">
                {pages.flatMap(({ steps }) => steps.map((step) => <Logged key={step.id} step={step} />))}
              </ul>
            )
          }
        </Await>
        <More paged={paged} />
      </Card>
      {tidying && <Tidy onClose={() => setTidying(false)} />}
    </>
  );
}

function Tidy({ onClose }: { onClose(): void }): JSX.Element {
  const preview = useLoad(() => call('retention', { preview: true }));
  const tidy = async (expireAtMost: number): Promise<void> => {
    const { linked, proposed, flagged, expired, more } = await call('consolidate', { expireAtMost }).catch(
      refreshIfOvertaken,
    );
    const found = [count(linked, 'link'), count(proposed, 'promotion'), count(flagged, 'question')];
    if (expired > 0) found.push(`${count(expired, 'old message')} removed`);
    onClose();
    done(`Tidied: ${found.join(', ')}.${more ? ' There is more to do.' : ''}`);
  };
  return (
    <Dialog title="Tidy now?" onClose={onClose}>
      <Await loaded={preview}>
        {({ days, expiring = 0 }) => (
          <div class="stack">
            <p class="about">
              It links facts that say the same, and proposes promotions and facts to confirm. All that can be undone.{' '}
              {expiring > 0 ? (
                <b>
                  It also removes {count(expiring, 'message')} older than {count(days, 'day')}, for good.
                </b>
              ) : (
                'It removes no message.'
              )}
            </p>
            <Form
              submit={expiring > 0 ? `Tidy and remove ${count(expiring, 'message')}` : 'Tidy'}
              onSubmit={() => tidy(expiring)}
              danger={expiring > 0}
            />
          </div>
        )}
      </Await>
    </Dialog>
  );
}

function Logged({ step: { id, at, by, action, facts, amount, undoable, undoneAt } }: { step: Step }): JSX.Element {
  const [fact] = facts;
  const undo = (): Promise<void> => call('curation_undo', { id }).then(() => done('Undid the step.'));
  return (
    <li class="item">
      <div class="item-body">
        <p>
          <span class="about">{ACTIONS[action]}: </span>
          {fact ? <FactLink fact={fact} /> : (amount ?? 'its facts are gone')}
        </p>
        <p class="meta">
          <span>{by}</span>
          <span>{moment(at)}</span>
          {facts.length > 1 && <span>{count(facts.length, 'fact')}</span>}
        </p>
      </div>
      {undoneAt && <Badge>Undone</Badge>}
      {undoable && <Act run={undo}>Undo</Act>}
    </li>
  );
}
