import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call } from '../../lib/api.ts';
import { day } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { count } from '../../lib/words.ts';
import { Copy, Field, Form, type Values } from '../../parts/fields.tsx';
import { Card, Dialog, Figures } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

/** What becomes of captured messages: who reads them, and how long they are kept. */
export function Reading(): JSX.Element {
  return (
    <>
      <Queue />
      <Retention />
    </>
  );
}

function Queue(): JSX.Element {
  const loaded = useLoad(() => call('reading_status', {}), null, { live: true });
  return (
    <Card
      title="Reading"
      about="A model reads sessions and finds the team’s decisions in them. Until then, only plain statements of rules are picked out."
    >
      <Await loaded={loaded}>
        {({ sessions, turns, tasks, tokens, underWay, oldest, atLeast, serverReads, command }) => (
          <>
            <Figures
              figures={{
                [atLeast ? 'Unread sessions, at least' : 'Unread sessions']: sessions,
                'Unread turns': turns,
                'Tasks, about': tasks,
                'Input tokens, about': Number(tokens.toPrecision(2)),
                'Tasks under way': underWay,
              }}
            />
            <p class="card-note">
              {oldest ? `The oldest unread turn is of ${day(oldest)}.` : 'Everything has been read.'}{' '}
              {serverReads ? (
                'This server has a model and reads by itself. Jobs shows its use and its daily limit.'
              ) : (
                <>
                  This server has no model of its own; <code>--llm-model</code> gives it one. Otherwise anybody reads
                  their own sessions, and an admin everybody’s, with:
                </>
              )}
            </p>
            {!serverReads && (
              <div class="command">
                <code>{command}</code>
                <Copy text={() => command} />
              </div>
            )}
          </>
        )}
      </Await>
    </Card>
  );
}

function Retention(): JSX.Element {
  const loaded = useLoad(() => call('retention', {}));
  const [asked, setAsked] = useState<{ days: number; expiring: number } | undefined>(undefined);
  const set = async (days: number): Promise<void> => {
    await call('retention', { days });
    done(days === 0 ? 'Messages are kept for ever.' : `Messages are kept for ${count(days, 'day')}.`);
    setAsked(undefined);
  };
  const ask = async (values: Values): Promise<void> => {
    const days = Number(values.days ?? 0);
    const { expiring = 0 } = await call('retention', { days, preview: true });
    return expiring > 0 ? setAsked({ days, expiring }) : set(days);
  };
  return (
    <Card
      title="Retention"
      about="The daily tidying removes older messages for good, read or not. Facts, their quotes and documents stay."
    >
      <Await loaded={loaded}>
        {({ days }) => (
          <Form key={days} submit="Save" onSubmit={ask} inline>
            <Field label="Days to keep messages">
              <input
                name="days"
                type="number"
                min={0}
                max={36_500}
                defaultValue={days ? String(days) : ''}
                placeholder="For ever"
              />
            </Field>
          </Form>
        )}
      </Await>
      {asked && (
        <Dialog title={`Keep messages for ${count(asked.days, 'day')}?`} onClose={() => setAsked(undefined)}>
          <p class="about">The next tidying will remove {count(asked.expiring, 'older message')} for good.</p>
          <Form submit="Set it" onSubmit={() => set(asked.days)} danger />
        </Dialog>
      )}
    </Card>
  );
}
