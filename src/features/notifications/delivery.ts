import { TZDate } from '@date-fns/tz';
import type { Context, Runtime } from '../../core/call/operation.ts';
import { append } from '../../core/write/append.ts';
import type { Calendar } from '../../language/time/calendar.ts';
import { keyOf } from '../../shared/ids.ts';
import type { EntryRef } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { comparePositions, entriesAfter, nextEvents } from './events.ts';
import { type StoredWebhook, webhooksIn } from './ledgers.ts';
import { type Failure, type Message, send, TIMEOUT_MS } from './send.ts';

// A message is claimed in one write, sent outside any, and marked as delivered in another. If the server dies in
// between, the claim runs out and the message is sent again, so each event arrives at least once and in order.

const CLAIM_MS = 2 * TIMEOUT_MS;
/** After the last of these, every hour for as long as it takes. */
const RETRY_SECONDS = [5, 30, 120, 600, 1800, 3600];
/** Slack takes one message a second. */
const SLACK_PAUSE_MS = 1000;
const DIGEST_HOUR = 9;
const MONDAY = 1;
const PRUNED_AT_ONCE = 1000;

/**
 * Sends one message to each of the dataset's webhooks that has one due. It gives the time at which to call it again,
 * unless the dataset is written to before then.
 */
export async function deliverDue(runtime: Runtime, publicUrl: string, stop?: AbortSignal): Promise<number> {
  const { due, next } = await runtime.read(async (context) => {
    const { now } = context.calendar;
    const active = (await webhooksIn(context.store)).filter(({ paused }) => !paused);
    const due: string[] = [];
    for (const { key, dueAt, schedule, cursor, sendingUntil } of active) {
      if (dueAt > now) continue;
      if (schedule !== 'instant' || sendingUntil || (await entriesAfter(context, cursor)).length > 0) due.push(key);
    }
    return { due, next: Math.min(...active.flatMap(({ dueAt }) => (dueAt > now ? dueAt : []))) };
  });
  await Promise.all(
    due.map(async (key) => {
      const claimed = await runtime.write((context) => claim(context, key, publicUrl));
      if (!claimed) return;
      const failure = await send(claimed.webhook, claimed.message, stop);
      await runtime.write((context) => recordOutcome(context, claimed.webhook, failure));
    }),
  );
  return due.length > 0 ? 0 : next;
}

async function claim(
  context: Context<Writer>,
  key: string,
  publicUrl: string,
): Promise<{ webhook: StoredWebhook; message: Message } | undefined> {
  const { store, calendar, caller } = context;
  const [stored] = await store.entries('webhooks', [key]);
  if (!stored || stored.paused || stored.dueAt > calendar.now) return undefined;
  const next = await nextEvents(context, stored, publicUrl);
  if (!next || next.events.length === 0) {
    const moved = next ? { cursor: next.until, sendingUntil: undefined } : { dueAt: nextDigestAt(stored, calendar) };
    await save(context, { ...stored, ...moved });
    return undefined;
  }
  const { events, until } = next;
  const webhook = { ...stored, sendingUntil: until, dueAt: calendar.now + CLAIM_MS };
  await save(context, webhook);
  return { webhook, message: { id: `msg_${keyOf([key, until])}`, dataset: caller.dataset, at: until.at, events } };
}

async function recordOutcome(context: Context<Writer>, claimed: StoredWebhook, failure?: Failure): Promise<void> {
  const { now } = context.calendar;
  const [stored] = await context.store.entries('webhooks', [claimed.key]);
  // It was removed meanwhile, or another replica has taken over.
  if (!stored?.sendingUntil || comparePositions(stored.cursor, claimed.cursor) !== 0) return;
  if (failure) {
    const { problem, isFinal, retryAfterMs = 0 } = failure;
    const longest = (RETRY_SECONDS.at(-1) as number) * 1000;
    const backoff = (RETRY_SECONDS[stored.failures] ?? Infinity) * 1000;
    const dueAt = now + Math.min(Math.max(backoff, retryAfterMs), longest);
    return save(context, { ...stored, failures: stored.failures + 1, problem, paused: isFinal, dueAt });
  }
  const sent = { ...stored, cursor: stored.sendingUntil, sendingUntil: undefined, failures: 0, problem: undefined };
  const hasMore = (await entriesAfter(context, sent.cursor)).length > 0;
  const earliest = now + (stored.format === 'slack' ? SLACK_PAUSE_MS : 0);
  const dueAt = hasMore ? earliest : Math.max(earliest, nextDigestAt(stored, context.calendar));
  return save(context, { ...sent, deliveredAt: now, dueAt });
}

/** Nine in the morning in the server's zone: the next one, or next Monday's. Now, for a webhook with no digest. */
export function nextDigestAt({ schedule }: Pick<StoredWebhook, 'schedule'>, { now, zone }: Calendar): number {
  if (schedule === 'instant') return now;
  const day = new TZDate(now, zone);
  day.setHours(DIGEST_HOUR, 0, 0, 0);
  while (day.getTime() <= now || (schedule === 'weekly' && day.getDay() !== MONDAY)) day.setDate(day.getDate() + 1);
  return day.getTime();
}

async function save(context: Context<Writer>, webhook: StoredWebhook): Promise<void> {
  const others = (await webhooksIn(context.store)).filter(({ key }) => key !== webhook.key);
  const removals = await passedByAll(context, [...others, webhook]);
  await append(context, { ledgerWrites: [{ ledger: 'webhooks', entry: webhook }], removals });
}

/** The entries of the outbox that none of these webhooks still needs. */
export async function passedByAll({ store }: Context, webhooks: readonly StoredWebhook[]): Promise<EntryRef[]> {
  const oldest = await store.listEntries('outbox', { order: 'oldest', limit: PRUNED_AT_ONCE });
  return oldest
    .filter((entry) => webhooks.every(({ cursor }) => comparePositions(entry, cursor) <= 0))
    .map(({ key }) => ({ ledger: 'outbox', key }));
}
