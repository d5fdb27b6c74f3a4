import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { projectToWrite } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineWrite } from '../../core/call/operation.ts';
import { aliasKey } from '../../core/search/aliases.ts';
import { count } from '../../core/view/lines.ts';
import { append } from '../../core/write/append.ts';
import { foldName } from '../../language/names.ts';
import { keyOf } from '../../shared/ids.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { StoredMessage } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import { sortOutMessages } from '../sessions/messages.ts';

export const FILES_PER_MESSAGE = 100;
export const POST_ID_LENGTH = 150;

const post = z.strictObject({
  thread: fields.name.describe('The id of the session that holds it'),
  id: fields.name.max(POST_ID_LENGTH),
  text: z.string().max(LIMITS.messageText),
  at: fields.time,
  author: fields.name,
  branch: fields.name.optional().describe('The branch of its pull request or commit'),
  bot: z.boolean().optional().describe("It is stored as a tool's output, which is never read for facts"),
  url: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .optional(),
  files: z.array(fields.name).max(FILES_PER_MESSAGE).optional().describe('The paths that it changed or is about'),
});

export type Post = z.output<typeof post>;

export const ingestThreads = defineWrite({
  title: 'Ingest threads',
  description:
    'Store what people wrote outside sessions: commit messages, pull requests, tickets and chat. It becomes ' +
    'searchable, and a reader finds its facts. Sending the same posts again adds nothing; an edited one is added.',
  role: 'writer',
  input: z.strictObject({ project: fields.name.optional(), posts: z.array(post).max(LIMITS.messagesPerCall) }),
  output: z.object({ messages: z.int().describe('How many were new.') }),

  async run({ posts, ...named }, context) {
    const project = projectToWrite(context.caller, named.project);
    const usualName = await usualNames(
      context.store,
      posts.map(({ author }) => author),
    );
    const threads = new Map<string, Post[]>();
    for (const one of posts) {
      if (!threads.has(one.thread)) threads.set(one.thread, []);
      threads.get(one.thread)?.push({ ...one, author: usualName(one.author) });
    }
    const messages: StoredMessage[] = [];
    for (const [sessionId, own] of threads) messages.push(...(await newMessages(context, sessionId, project, own)));
    const noted = auditEntry(context, { detail: count(messages.length, 'message') });
    if (messages.length > 0) await append(context, { messages, ledgerWrites: [noted] });
    return { data: { messages: messages.length }, text: () => `Stored ${count(messages.length, 'new message')}.` };
  },
});

/** Aliases join one person's names in git, GitHub and Slack. */
export async function usualNames(store: Reader, names: readonly string[]): Promise<(name: string) => string> {
  const entries = await store.entries('aliases', [...new Set(names.map(aliasKey))]);
  const usual = new Map(entries.map(({ key, name }) => [key, name]));
  return (name) => usual.get(aliasKey(name)) ?? name;
}

async function newMessages(
  context: Context,
  sessionId: string,
  project: string | undefined,
  posts: readonly Post[],
): Promise<StoredMessage[]> {
  const [last] = await context.store.lastMessages(sessionId, 1);
  const sortOut = (some: readonly Post[], firstPlace: number): ReturnType<typeof sortOutMessages> => {
    const messages = some.map((one) => ({ ...one, role: one.bot ? ('tool' as const) : ('user' as const) }));
    return sortOutMessages({ sessionId, project, messages }, firstPlace, context);
  };
  const firstPlace = (last?.place ?? -1) + 1;
  const { fresh, reused } = await sortOut(posts, firstPlace);
  // A stored message never changes, so an edit is one more. A bot's edits are only its status reports.
  const edits = posts
    .filter(({ id, bot }) => !bot && reused.includes(id))
    .map((one) => ({ ...one, id: `${one.id}~${keyOf([one.text], 8)}` }));
  if (edits.length > 0) fresh.push(...(await sortOut(edits, firstPlace + fresh.length)).fresh);
  const files = new Map(
    [...posts, ...edits].map((one) => [one.id, one.files && [...new Set(one.files.map(foldName))]]),
  );
  return fresh.map((message) => ({ ...message, files: files.get(message.id) }));
}
