import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, objectIn, textOf } from './files.ts';
import type { Captured } from './messages.ts';
import { NOTE_FOLDERS } from './notes.ts';
import { type Outcome, post } from './rest.ts';
import type { Settings } from './settings.ts';
import type { Call, Spool } from './spool.ts';

const TIMEOUT_MS = 30_000;
const DAY_MS = 86_400_000;
const KEPT_DAYS = 30;

type Refusal = Exclude<Outcome, { data: unknown }>;

/** Sends what waits, oldest first. An entry is removed only once the server has it, or will never take it. */
export async function deliver(spool: Spool, settings: Settings): Promise<void> {
  const entries = spool.entries();
  const forbidden = new Set<string>();
  let problem: string | undefined;
  for (const { file, at } of entries) {
    const call = objectIn<Call>(textOf(file));
    if (call?.input) {
      const kind = `${call.operation} ${call.input.project}`;
      const refusal = forbidden.has(kind) ? undefined : await send(settings, call);
      problem = refusal?.problem ?? problem;
      if (refusal?.status === 403) forbidden.add(kind);
      else if (refusal && !isAboutContent(refusal)) break;
      // A day is time enough to get a better token, and a reader's spool must not grow for ever.
      if (forbidden.has(kind) && Date.now() - at < DAY_MS) continue;
    }
    rmSync(file, { force: true });
  }
  if (problem) spool.fail(problem);
  else if (entries.length > 0) spool.recover();
}

function isAboutContent({ status, problem }: Refusal): boolean {
  return status === 413 || (status === 400 && !problem.startsWith('The dataset name'));
}

/** A refusal stores nothing, so after one the messages go singly and only the one at fault is lost. */
async function send(settings: Settings, { operation, input }: Call): Promise<Refusal | undefined> {
  const outcome = await post(settings, operation, input, TIMEOUT_MS);
  if ('data' in outcome) return undefined;
  const messages = (input.messages ?? []) as Captured[];
  const [first] = messages;
  const again = (message: Captured): Promise<Refusal | undefined> =>
    send(settings, { operation, input: { ...input, messages: [message] } });
  if (!first || !isAboutContent(outcome)) return outcome;
  // This machine's clock runs ahead. The server's will do.
  if (messages.length === 1)
    return first.at && outcome.problem.startsWith('messages[0].at') ? again({ ...first, at: undefined }) : outcome;
  let refusal: Refusal | undefined;
  for (const message of messages) {
    refusal = (await again(message)) ?? refusal;
    if (refusal && !isAboutContent(refusal)) break;
  }
  return refusal;
}

/** Removes old files, also of endpoints that are no longer in use. */
export function prune(home: string): void {
  for (const endpoint of namesIn(join(home, 'spool'))) {
    for (const folder of ['.', ...NOTE_FOLDERS].map((name) => join(home, 'spool', endpoint, name))) {
      for (const file of namesIn(folder).map((name) => join(folder, name))) {
        const found = statSync(file, { throwIfNoEntry: false });
        if (found?.isFile() && Date.now() - found.mtimeMs > KEPT_DAYS * DAY_MS) rmSync(file, { force: true });
      }
    }
  }
}
