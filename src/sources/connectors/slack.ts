import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import yauzl from 'yauzl';
import { z } from 'zod';
import type { Post } from '../../features/documents/ingest-threads.ts';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { encodingOf } from '../lines.ts';

const LISTS = { 'channels.json': false, 'groups.json': true, 'mpims.json': true, 'dms.json': true } as const;
const LARGEST_FILE = 256 * 1024 * 1024;
/** Other subtypes are joins, topics, pins and the like. */
const SPOKEN = new Set([undefined, 'thread_broadcast', 'reply_broadcast', 'file_share', 'me_message', 'bot_message']);

const stamp = z.string().regex(/^\d{9,10}\.\d+$/);
const profile = z.object({ real_name: z.string().nullish() }).nullish();
const conversations = z.array(
  z.object({ id: z.string(), name: z.string().nullish(), is_private: z.boolean().nullish() }),
);
const users = z.array(z.object({ id: z.string(), name: z.string().nullish(), is_bot: z.boolean().nullish(), profile }));
const message = z.object({
  ts: stamp,
  text: z.string().nullish(),
  subtype: z.string().optional(),
  thread_ts: stamp.nullish(),
  client_msg_id: z.string().nullish(),
  user: z.string().nullish(),
  username: z.string().nullish(),
  bot_id: z.string().nullish(),
  user_profile: profile,
});

/** An export's files, in a ZIP or a folder. */
export interface Archive {
  readonly names: readonly string[];
  read(name: string): Promise<Buffer>;
  close(): void;
}

export interface Conversation {
  readonly id: string;
  /** That of its folder. */
  readonly name: string;
  readonly isPrivate: boolean;
}

type People = ReadonlyMap<string, { readonly name: string; readonly isBot: boolean }>;

function refuse(text: string): never {
  throw new HithertoError('invalid', text);
}

/** Undefined if the path is neither a ZIP nor the folder of a Slack export. */
export async function openExport(path: string): Promise<Archive | undefined> {
  const info = await stat(path).catch(() => undefined);
  if (info?.isFile() && /\.zip$/i.test(path)) return openZip(path);
  if (!info?.isDirectory() || !isExport(await readdir(path))) return undefined;
  const names = (await readdir(path, { recursive: true })).map((name) => name.replaceAll('\\', '/'));
  return { names, read: (name) => readFile(join(path, name)), close: () => {} };
}

export function isExport(names: readonly string[]): boolean {
  return names.includes('channels.json') && (names.includes('users.json') || names.includes('org_users.json'));
}

async function openZip(path: string): Promise<Archive> {
  const damaged = (error: unknown): never =>
    refuse(`it cannot be read as a ZIP (${messageOf(error)}). Download it again.`);
  const open = promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open);
  const zip = await open(path, { autoClose: false, decodeStrings: false }).catch(damaged);
  const entries = new Map<string, yauzl.Entry>();
  // Slack writes names in UTF-8 without saying so.
  zip.on('entry', (entry: yauzl.Entry) => entries.set(String(entry.fileName).replaceAll('\\', '/'), entry));
  await new Promise((resolve, reject) => zip.on('end', resolve).on('error', reject)).catch(damaged);
  // One that was packed again has a folder around it.
  const top =
    [...entries.keys()].find((name) => /^(?:[^/]+\/)?channels\.json$/.test(name))?.replace(/[^/]+$/, '') ?? '';
  const names = [...entries.keys()].flatMap((name) => (name.startsWith(top) ? name.slice(top.length) : []));
  if (!isExport(names)) {
    zip.close();
    refuse(
      'it is a ZIP, but not a Slack export, which has channels.json and users.json. Unpack it, and name the folder.',
    );
  }
  const streamOf = promisify<yauzl.Entry, NodeJS.ReadableStream>(zip.openReadStream.bind(zip));
  return {
    names,
    async read(name) {
      const entry = entries.get(top + name) as yauzl.Entry;
      if (entry.uncompressedSize > LARGEST_FILE)
        refuse(`${name} is over ${LARGEST_FILE >> 20} MB. Export a shorter period.`);
      return streamOf(entry).then(buffer).catch(damaged);
    },
    close: () => zip.close(),
  };
}

async function listIn<Entry>(archive: Archive, name: string, shape: z.ZodType<Entry[]>): Promise<Entry[]> {
  if (!archive.names.includes(name)) return [];
  const bytes = await archive.read(name);
  try {
    return shape.parse(JSON.parse(new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes)));
  } catch {
    return refuse(`${name} is not the JSON list that Slack writes. Export it again.`);
  }
}

export async function conversationsIn(archive: Archive): Promise<Conversation[]> {
  const all: Conversation[] = [];
  for (const [list, isPrivate] of Object.entries(LISTS)) {
    for (const { id, name, is_private } of await listIn(archive, list, conversations)) {
      all.push({ id, name: name || id, isPrivate: isPrivate || is_private === true });
    }
  }
  return all;
}

export async function peopleIn(archive: Archive): Promise<People> {
  const all = [...(await listIn(archive, 'org_users.json', users)), ...(await listIn(archive, 'users.json', users))];
  return new Map(
    all.map((one) => [one.id, { name: one.profile?.real_name || one.name || one.id, isBot: one.is_bot === true }]),
  );
}

/** A thread is a session, and so are one day's messages outside threads. */
export async function* postsIn(
  archive: Archive,
  { id, name }: Conversation,
  people: People,
  onDamage: (problem: string) => void,
): AsyncGenerator<Post> {
  const days = archive.names.filter(
    (file) => file.normalize().startsWith(`${name.normalize()}/`) && /\/[\d-]+\.json$/.test(file),
  );
  for (const file of days.sort()) {
    const entries = await listIn(archive, file, z.array(z.unknown())).catch((error) => onDamage(messageOf(error)));
    for (const [index, entry] of (entries ?? []).entries()) {
      const { data } = message.safeParse(entry);
      if (!data) onDamage(`message ${index + 1} of ${file} has no readable time or text.`);
      if (!data || !SPOKEN.has(data.subtype)) continue;
      const { ts, thread_ts: thread, user } = data;
      const [at, person] = [new Date(Number(ts) * 1000).toISOString(), people.get(user ?? '')];
      const inThread = thread && thread !== ts ? `?thread_ts=${thread}` : '';
      yield {
        thread: `slack:${name}:${thread ?? at.slice(0, 10)}`,
        // A UUID stays one message when it gains a thread, or its channel a new name.
        id: data.client_msg_id || `${id}:${ts}`,
        text: readable(data.text ?? '', people),
        at,
        author: person?.name ?? (data.user_profile?.real_name || data.username || user || 'unknown'),
        bot: Boolean(data.bot_id) || data.subtype === 'bot_message' || user === 'USLACKBOT' || person?.isBot,
        url: `https://slack.com/archives/${encodeURIComponent(id)}/p${ts.replace('.', '')}${inThread}`,
      };
    }
  }
}

function readable(text: string, people: People): string {
  return text
    .replace(/<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>/g, (_, mark: string, target: string, label?: string) => {
      if (mark === '') return label && !target.endsWith(label) ? `${label} (${target})` : (label ?? target);
      return `${mark === '#' ? '#' : '@'}${people.get(target)?.name ?? (label || target).replace(/^@/, '')}`;
    })
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>')
    .replaceAll('&amp;', '&');
}
