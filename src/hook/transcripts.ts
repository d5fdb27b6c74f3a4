import { createReadStream, existsSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../shared/errors.ts';
import { readSession } from '../sources/sessions.ts';
import { fingerprint, namesIn, objectIn, textOf } from './files.ts';
import { type Captured, type Destination, spoolMessages } from './messages.ts';
import { type Notes, readNote, writeNote } from './notes.ts';
import { repositoryAt } from './project.ts';
import type { Spool } from './spool.ts';

const BATCH = { messages: 100, characters: 300_000 } as const;

interface Batch {
  readonly destination: Destination;
  readonly messages: Captured[];
  readonly marks: string[];
  characters: number;
}

/** Spools the new messages of every transcript that is due. Resolves to a problem, if one could not be read. */
export async function spoolTranscripts(spool: Spool): Promise<string | undefined> {
  const folder = join(spool.folder, 'unread');
  let problem: string | undefined;
  for (const name of namesIn(folder).filter((other) => other.endsWith('.json'))) {
    const file = join(folder, name);
    const text = textOf(file);
    const note = objectIn<Notes['unread']>(text);
    if (note && note.dueAt > Date.now()) continue;
    try {
      if (note && !(await spoolTranscript(spool, note))) continue;
    } catch (error) {
      problem = `The transcript ${note?.transcript} was not captured. ${messageOf(error)}`;
    }
    // A hook that has written the note again meanwhile wants another reading.
    if (textOf(file) === text) rmSync(file, { force: true });
  }
  return problem;
}

/** False if the spool had no room for it all. */
async function spoolTranscript(spool: Spool, note: Notes['unread']): Promise<boolean> {
  const { transcript } = note;
  if (!statSync(transcript, { throwIfNoEntry: false })?.isFile()) return true;
  const delivered = new Set(readNote(spool, 'delivered', transcript)?.marks);
  for await (const { destination, messages, marks } of newBatches(note, delivered)) {
    if (!spoolMessages(spool, destination, messages)) return false;
    for (const mark of marks) delivered.add(mark);
    writeNote(spool, 'delivered', transcript, { marks: [...delivered] });
  }
  return true;
}

/** Read from the top each time, because some clients rewrite their files and ids can depend on what came before. */
async function* newBatches(note: Notes['unread'], delivered: ReadonlySet<string>): AsyncGenerator<Batch> {
  const projectAt = projectFinder(note.project);
  let batch: Batch | undefined;
  for await (const item of readSession(note.client, createReadStream(note.transcript), note.sessionId)) {
    // Actions come from their own hook. A damaged line is mostly the last one, still being written.
    if (item.type !== 'message' || item.message.role === 'tool') continue;
    const { id, sessionId, text, cwd, withdrawn } = item.message;
    // A prompt that was rewound after it was sent goes again, so that the server takes back its facts.
    const mark = fingerprint((id ?? `${item.line} ${text.slice(0, 200)}`) + (withdrawn ? ' withdrawn' : ''));
    const project = delivered.has(mark) ? undefined : projectAt(cwd);
    if (project === undefined) continue;
    // Where the transcript does not say, it is the branch at the end of the turn.
    const branch = item.message.branch ?? (project === note.project ? note.branch : undefined);
    if (batch && !hasRoom(batch, { sessionId, project, branch })) {
      yield batch;
      batch = undefined;
    }
    batch ??= { destination: { sessionId, project, branch }, messages: [], marks: [], characters: 0 };
    batch.messages.push(item.message);
    batch.marks.push(mark);
    batch.characters += text.length;
  }
  if (batch) yield batch;
}

function hasRoom({ destination, messages, characters }: Batch, { sessionId, project, branch }: Destination): boolean {
  const alike = destination.sessionId === sessionId && destination.project === project && destination.branch === branch;
  return alike && messages.length < BATCH.messages && characters < BATCH.characters;
}

/** A session can wander into another repository, and that one may have opted out. */
function projectFinder(usual: string): (cwd: string | undefined) => string | undefined {
  const known = new Map<string, string | undefined>();
  return (cwd) => {
    if (cwd === undefined || !existsSync(cwd)) return usual;
    if (!known.has(cwd)) {
      const { project, root, optedOut } = repositoryAt(cwd);
      known.set(cwd, optedOut ? undefined : root ? project : usual);
    }
    return known.get(cwd);
  };
}
