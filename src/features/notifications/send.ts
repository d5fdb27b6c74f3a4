import { Webhook } from 'standardwebhooks';
import { count, inline } from '../../core/view/lines.ts';
import { iso } from '../../core/view/present.ts';
import { VERSION } from '../../shared/version.ts';
import type { TeamEvent } from './events.ts';
import type { EventType, StoredWebhook } from './ledgers.ts';

export const TIMEOUT_MS = 15_000;
/** Two of these fit in a Slack section's 3,000 characters, even if each character becomes an entity. */
const SLACK_FACT_CHARACTERS = 280;

/** One with no events is a test. */
export interface Message {
  readonly id: string;
  readonly dataset: string;
  readonly at: number;
  readonly events: readonly TeamEvent[];
}

export interface Failure {
  /** It never quotes the URL. */
  readonly problem: string;
  readonly isFinal?: boolean;
  readonly retryAfterMs?: number;
}

/** Posts a message once. Undefined if the receiver took it. */
export async function send(webhook: StoredWebhook, message: Message, stop?: AbortSignal): Promise<Failure | undefined> {
  const body = JSON.stringify(webhook.format === 'slack' ? slackBody(webhook, message) : jsonBody(message));
  const attempt = new AbortController();
  const abort = (): void => attempt.abort();
  const timer = setTimeout(abort, TIMEOUT_MS);
  stop?.addEventListener('abort', abort);
  try {
    const response = await fetch(webhook.url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'user-agent': `Hitherto/${VERSION}`,
        ...(webhook.secret && signatureHeaders(webhook.secret, message.id, body)),
      },
      body,
      redirect: 'manual',
      signal: attempt.signal,
    });
    await response.body?.cancel();
    return response.ok ? undefined : failureOf(webhook, response);
  } catch (error) {
    const cause = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? 'no connection';
    return { problem: `The receiver did not answer (${attempt.signal.aborted ? 'timed out' : cause}).` };
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', abort);
  }
}

function failureOf({ format }: StoredWebhook, { status, headers }: Response): Failure {
  // Slack's refusals, such as for an archived channel, last until somebody acts.
  const isFinal = status === 410 || (format === 'slack' && status >= 400 && status < 500 && status !== 429);
  const advice = status < 400 ? ' Redirects are not followed, so add the URL that it leads to.' : '';
  const retryAfterMs = Number(headers.get('retry-after')) * 1000 || undefined;
  return { problem: `The receiver answered HTTP ${status}.${advice}`, isFinal, retryAfterMs };
}

/** By the Standard Webhooks specification. The time is that of the attempt, since receivers refuse an old one. */
function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  const now = new Date();
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  };
}

function jsonBody({ dataset, at, events }: Message): object {
  return {
    type: events.length > 0 ? 'hitherto.events' : 'hitherto.test',
    timestamp: iso(at),
    data: { dataset, events },
  };
}

const WORDS: Record<EventType, { noun: string; title: string; labels: readonly string[] }> = {
  dispute: { noun: 'new dispute', title: 'Which is right?', labels: ['Either: ', 'Or: '] },
  win: { noun: 'automatic win', title: 'Replaced with no ruling', labels: ['Now: ', 'Was: '] },
  stale: { noun: 'stale rule', title: 'Still true?', labels: [] },
};

/** Only our own words are `mrkdwn`. What people wrote is `plain_text`, in which Slack makes no mention or link. */
function slackBody({ schedule }: StoredWebhook, { dataset, events }: Message): object {
  const counts = Object.entries(WORDS).flatMap(([type, { noun }]) => {
    const amount = events.filter((event) => event.type === type).length;
    return amount > 0 ? count(amount, noun) : [];
  });
  const from = schedule === 'instant' ? 'Hitherto' : `Hitherto's ${schedule} digest`;
  const text = `${from} (${dataset}): ${counts.join(', ') || 'this is a test, and it got through'}.`;
  const plain = (words: string): object => ({
    type: 'section',
    text: { type: 'plain_text', text: escapeForSlack(words), emoji: false },
  });
  const blocks = events.flatMap(({ type, project, branch, facts, settled, url }) => {
    const { title, labels } = WORDS[type];
    const link = { type: 'mrkdwn', text: `<${escapeForSlack(url)}|${title}>`, verbatim: true };
    const notes = inline(
      [project ?? 'Team-wide', branch && `on branch ${branch}`, settled && 'settled since'].filter(Boolean).join(', '),
    );
    const lines = facts
      .slice(0, 2)
      .map((fact, index) => (labels[index] ?? '') + inline(fact.text, SLACK_FACT_CHARACTERS));
    return [
      { type: 'context', elements: [link, { type: 'plain_text', text: escapeForSlack(notes), emoji: false }] },
      plain(lines.join('\n')),
    ];
  });
  return { text, blocks: [plain(text), ...blocks], unfurl_links: false };
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}
