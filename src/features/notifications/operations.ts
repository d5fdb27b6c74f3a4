import { randomBytes, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, defineRead, defineWrite } from '../../core/call/operation.ts';
import { inline, when } from '../../core/view/lines.ts';
import { iso, isoIfSet } from '../../core/view/present.ts';
import { append } from '../../core/write/append.ts';
import { HithertoError } from '../../shared/errors.ts';
import { keyOf } from '../../shared/ids.ts';
import { projects as projectList } from '../review/projects.ts';
import { nextDigestAt, passedByAll } from './delivery.ts';
import { EVENT_TYPES, FORMATS, SCHEDULES, type StoredWebhook, webhooksIn } from './ledgers.ts';
import { send } from './send.ts';

const MAX_WEBHOOKS = 50;
const MAX_PROJECTS = 100;

/** A webhook makes the server call any address that it can reach, which is more than one dataset's admin may do. */
const forAdmins = { role: 'admin', serverWide: true } as const;

const webhook = z.object({
  id: z.string(),
  host: z.string().describe('The rest of the URL is a secret.'),
  format: z.enum(FORMATS),
  events: z.array(z.enum(EVENT_TYPES)),
  projects: z.array(z.string()).optional().describe('Left out if it has them all.'),
  schedule: z.enum(SCHEDULES),
  status: z.enum(['active', 'retrying', 'paused']),
  problem: z.string().optional(),
  deliveredAt: z.iso.datetime().optional(),
  nextAttemptAt: z.iso.datetime().optional().describe('The next retry or digest.'),
});

type Webhook = z.output<typeof webhook>;

const byId = z.strictObject({ id: fields.name.describe('As webhook list shows it') });

export const webhookAdd = defineOperation({
  title: 'Add a webhook',
  description: "Send the dataset's new disputes, automatic wins and stale rules to Slack, or as signed JSON.",
  ...forAdmins,
  effect: 'stores',
  keepsSecrets: true,
  positional: 'receiver',
  input: z.strictObject({
    receiver: z.string().trim().min(1).max(2000).describe('The URL to post to'),
    format: z.enum(FORMATS).optional().describe("Default: slack for Slack's own URLs, otherwise json"),
    events: z.array(z.enum(EVENT_TYPES)).max(10).optional().describe('dispute, win or stale. Default: all'),
    project: z.array(fields.name).max(MAX_PROJECTS).optional().describe('These, and what is team-wide. Default: all'),
    schedule: z.enum(SCHEDULES).optional().describe("Digests go at 9:00 in the server's zone, weekly ones on Monday"),
  }),
  output: z.object({
    webhook,
    secret: z.string().optional().describe('What json is signed with. It is shown only this once.'),
    unknownProjects: z.array(z.string()).describe('Nothing is stored under these names yet.'),
  }),

  async execute({ receiver, format: given, events = [...EVENT_TYPES], project, schedule = 'instant' }, runtime) {
    const url = URL.canParse(receiver) ? new URL(receiver) : undefined;
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
      refuse('receiver: give a URL that starts with https:// or http://, with no user name or password in it.');
    const format = given ?? (/^hooks\.slack(-gov)?\.com$/.test(url.hostname) ? 'slack' : 'json');
    const secret = format === 'json' ? `whsec_${randomBytes(32).toString('base64')}` : undefined;
    const projects = !project || project.includes('*') ? undefined : [...new Set(project)];
    const known = (await projectList.execute({}, runtime)).data.projects.map((name) => name.toLowerCase());
    const unknownProjects = projects?.filter((name) => !known.includes(name.toLowerCase())) ?? [];

    return runtime.write(async (context) => {
      const { store, calendar } = context;
      if ((await webhooksIn(store)).length >= MAX_WEBHOOKS)
        refuse(`The limit is ${MAX_WEBHOOKS} webhooks in a dataset. Remove one first.`);
      const entry: StoredWebhook = {
        key: `w_${keyOf([randomUUID()], 12)}`,
        at: calendar.now,
        url: url.href,
        format,
        secret,
        events: EVENT_TYPES.filter((type) => events.includes(type)),
        projects,
        schedule,
        cursor: { at: calendar.now, key: '' },
        dueAt: nextDigestAt({ schedule }, calendar),
        failures: 0,
      };
      const noted = auditEntry(context, { ids: [entry.key], detail: url.host });
      await append(context, { ledgerWrites: [{ ledger: 'webhooks', entry }, noted] });
      const added = present(entry);
      const lines = [
        line(added),
        secret && `Its signing secret, shown only this once: ${secret}`,
        unknownProjects.length > 0 &&
          inline(
            `Nothing is stored yet for ${unknownProjects.join(', ')}. The projects so far: ${known.join(', ') || 'none'}.`,
          ),
      ];
      return { data: { webhook: added, secret, unknownProjects }, text: () => lines.filter(Boolean).join('\n') };
    });
  },
});

export const webhookList = defineRead({
  title: 'List webhooks',
  description: "List the dataset's webhooks, and how delivery to each is going.",
  ...forAdmins,
  input: z.strictObject({}),
  output: z.object({ webhooks: z.array(webhook) }),

  async run(_, { store }) {
    const webhooks = (await webhooksIn(store)).map(present);
    return { data: { webhooks }, text: () => webhooks.map(line).join('\n') || 'No webhooks.' };
  },
});

export const webhookTest = defineOperation({
  title: 'Test a webhook',
  description: 'Send a test message now. If it gets through, whatever was waiting for that receiver follows.',
  ...forAdmins,
  effect: 'stores',
  positional: 'id',
  input: byId,
  output: z.object({ delivered: z.boolean(), problem: z.string().optional(), webhook }),

  async execute({ id }, { read, write, caller, calendar }) {
    const tested = await read((context) => requireWebhook(context, id));
    const message = { id: `msg_${keyOf([randomUUID()])}`, dataset: caller.dataset, at: calendar().now, events: [] };
    const failure = await send(tested, message);
    if (failure) {
      const { problem } = failure;
      return { data: { delivered: false, problem, webhook: present(tested) }, text: () => `Not delivered. ${problem}` };
    }
    return write(async (context) => {
      const stored = await requireWebhook(context, id);
      const dueAt = stored.failures > 0 ? context.calendar.now : stored.dueAt;
      const entry = { ...stored, dueAt, failures: 0, problem: undefined, paused: undefined };
      await append(context, { ledgerWrites: [{ ledger: 'webhooks', entry }] });
      return { data: { delivered: true, webhook: present(entry) }, text: () => `Delivered. ${line(present(entry))}` };
    });
  },
});

export const webhookRemove = defineWrite({
  title: 'Remove a webhook',
  description: 'Remove a webhook. Events that it has not been sent yet are dropped.',
  ...forAdmins,
  positional: 'id',
  input: byId,
  output: z.object({ webhook }),

  async run({ id }, context) {
    const removed = present(await requireWebhook(context, id));
    const others = (await webhooksIn(context.store)).filter(({ key }) => key !== id);
    await append(context, {
      ledgerWrites: [auditEntry(context, { ids: [id], detail: removed.host })],
      removals: [{ ledger: 'webhooks', key: id }, ...(await passedByAll(context, others))],
    });
    return { data: { webhook: removed }, text: () => `Removed ${id}, which posted to ${removed.host}.` };
  },
});

async function requireWebhook({ store }: Context, id: string): Promise<StoredWebhook> {
  const [stored] = await store.entries('webhooks', [id]);
  if (stored) return stored;
  throw new HithertoError('not_found', `id: there is no webhook ${quote(id)} in this dataset. webhook list shows ids.`);
}

function present(stored: StoredWebhook): Webhook {
  const { key, url, format, events, projects, schedule, failures, problem, paused } = stored;
  const isWaiting = !paused && (failures > 0 || schedule !== 'instant');
  return {
    id: key,
    host: new URL(url).host,
    format,
    events: [...events],
    projects: projects && [...projects],
    schedule,
    status: paused ? 'paused' : failures > 0 ? 'retrying' : 'active',
    problem,
    deliveredAt: isoIfSet(stored.deliveredAt),
    nextAttemptAt: isWaiting ? iso(stored.dueAt) : undefined,
  };
}

function line({ id, status, host, format, events, projects, schedule, problem, ...times }: Webhook): string {
  const notes = [
    events.join(', '),
    projects && `projects ${projects.join(', ')}`,
    schedule,
    times.deliveredAt && `last delivered ${when(times.deliveredAt)}`,
    times.nextAttemptAt && `next ${when(times.nextAttemptAt)}`,
  ];
  const advice = status === 'paused' ? ' Mend that, then run webhook test.' : '';
  return inline(
    `${id} ${status}: ${format} to ${host} (${notes.filter(Boolean).join('; ')}) ${problem ?? ''}${advice}`,
  );
}
