import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { call, type ResultOf, refresh } from '../../lib/api.ts';
import { moment } from '../../lib/dates.ts';
import { useLoad } from '../../lib/load.ts';
import { done } from '../../lib/notices.ts';
import { Badge } from '../../parts/fact.tsx';
import { Act, Copy, Field, Form, NamesInput, namesIn, type Values } from '../../parts/fields.tsx';
import { Card, Dialog } from '../../parts/layout.tsx';
import { Await } from '../../parts/states.tsx';

type Webhook = ResultOf<'webhook_list'>['webhooks'][number];

const EVENTS: Record<Webhook['events'][number], string> = {
  dispute: 'Disputes',
  win: 'Automatic wins',
  stale: 'Stale rules',
};
const SCHEDULES: Record<Webhook['schedule'], string> = {
  instant: 'At once',
  daily: 'A daily digest',
  weekly: 'A weekly digest',
};
const TONES = { active: 'good', retrying: 'warn', paused: 'bad' } as const;

export function Notifications(): JSX.Element {
  const loaded = useLoad(() => call('webhook_list', {}), null, { live: true });
  const projects = useLoad(() => call('projects', {})).data?.projects ?? [];
  const [secret, setSecret] = useState<string | undefined>(undefined);
  const add = async ({ receiver = '', format, schedule, project, ...ticked }: Values): Promise<void> => {
    const events = Object.keys(ticked) as Webhook['events'];
    if (events.length === 0) throw new Error('Tick at least one kind of news.');
    const kinds = { format: format as Webhook['format'], schedule: schedule as Webhook['schedule'] };
    const added = await call('webhook_add', { receiver, events, project: namesIn(project), ...kinds });
    setSecret(added.secret);
    const unknown =
      added.unknownProjects.length > 0 ? ` Nothing is stored yet for ${added.unknownProjects.join(', ')}.` : '';
    done(`Added ${added.webhook.host}.${unknown}`);
  };
  return (
    <Card
      title="Notifications"
      about="Tell a Slack channel, or any other receiver, what needs a reviewer. Personal facts are never sent."
    >
      <Await loaded={loaded}>
        {({ webhooks }) =>
          webhooks.length === 0 ? (
            <p class="card-note">Nobody is told yet.</p>
          ) : (
            <ul class="items">
              {webhooks.map((webhook) => (
                <Receiver key={webhook.id} webhook={webhook} />
              ))}
            </ul>
          )
        }
      </Await>
      <Form submit="Add receiver" onSubmit={add} inline clears>
        <Field label="Webhook URL" wide>
          <input name="receiver" type="url" autocomplete="off" required />
        </Field>
        <Field label="Format">
          <select name="format">
            <option value="">By its URL</option>
            <option value="slack">Slack</option>
            <option value="json">Signed JSON</option>
          </select>
        </Field>
        <Field label="When">
          <select name="schedule">
            {Object.entries(SCHEDULES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </Field>
        <Field label="Projects">
          <NamesInput name="project" known={projects} />
        </Field>
        <fieldset class="ticks">
          <legend class="unseen">What to send</legend>
          {Object.entries(EVENTS).map(([name, label]) => (
            <label key={name}>
              <input type="checkbox" name={name} defaultChecked /> {label}
            </label>
          ))}
        </fieldset>
      </Form>
      {secret && (
        <Dialog title="The signing secret" onClose={() => setSecret(undefined)}>
          <p class="about">The receiver checks signatures with it. Copy it now, as it is not shown again.</p>
          <pre class="reply secret">{secret}</pre>
          <Copy label="Copy the secret" text={() => secret} />
        </Dialog>
      )}
    </Card>
  );
}

function Receiver({ webhook }: { webhook: Webhook }): JSX.Element {
  const { id, host, events, projects, schedule, status, problem, deliveredAt, nextAttemptAt } = webhook;
  const [removing, setRemoving] = useState(false);
  const test = async (): Promise<void> => {
    const { delivered, problem: why } = await call('webhook_test', { id });
    if (delivered) return done(`${host} took the test message.`);
    refresh();
    throw new Error(`${host} did not take it: ${why}`);
  };
  const remove = (): Promise<void> => call('webhook_remove', { id }).then(() => done(`Removed ${host}.`));
  return (
    <li class="item">
      <div class="item-body">
        <p class="item-title">
          <b>{host}</b>
          <Badge tone={TONES[status]}>{status}</Badge>
        </p>
        <p class="meta">
          <span>{events.map((name) => EVENTS[name]).join(', ')}</span>
          <span>{projects?.join(', ') ?? 'All projects'}</span>
          <span>{SCHEDULES[schedule]}</span>
          {deliveredAt && <span>last sent {moment(deliveredAt)}</span>}
          {nextAttemptAt && <span>next {moment(nextAttemptAt)}</span>}
          {problem && <span>{problem}</span>}
        </p>
      </div>
      <div class="actions">
        <Act class="quiet" run={test}>
          Send a test
        </Act>
        <button type="button" class="quiet" onClick={() => setRemoving(true)}>
          Remove
        </button>
      </div>
      {removing && (
        <Dialog title={`Stop telling ${host}?`} onClose={() => setRemoving(false)}>
          <p class="about">What has not been delivered is dropped. To add it again you need its URL.</p>
          <Form submit="Remove it" onSubmit={remove} danger />
        </Dialog>
      )}
    </li>
  );
}
