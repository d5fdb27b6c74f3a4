import { fs } from '../shared/builtins.ts';
import { promptOf } from '../sources/turns/prompts.ts';
import { noteUnread, readNote, writeNote } from './notes.ts';
import type { HookEvent } from './payload.ts';
import { post } from './rest.ts';
import type { Settings } from './settings.ts';
import type { Spool } from './spool.ts';

/** Past this a client cuts the context, or puts a file's name in its place. */
const MAX_CONTEXT_BYTES = 10_000;
/** A request is at the start of a long prompt or at its end, around what was pasted. */
const PROMPT_END_CHARACTERS = 2000;
const MAX_TOLD = 2000;
/** A turn that has not ended by then was probably killed, and the next delivery reads its transcript. */
const ABANDONED_MS = 60 * 60_000;

export interface Errand {
  readonly event: HookEvent;
  readonly project: string;
  readonly settings: Settings;
}

/** Prints what a starting session or a prompt should know, if anything, and notes that it was told. */
export async function injectContext({ event, project, settings }: Errand, spool: Spool, waitMs: number): Promise<void> {
  const { moment, sessionId, source, at } = event;
  const prompt = moment === 'prompt' ? typedIn(event.text ?? '') : undefined;
  if (prompt === '') return;
  const occasion = moment === 'prompt' ? moment : source === 'resume' ? source : 'start';
  const before = occasion === 'start' ? { ids: [], startedAt: at } : readNote(spool, 'told', sessionId);

  // A session that has moved to this machine has no note here.
  const input = { sessionId, project, prompt, told: before?.ids, startedAt: before?.startedAt, recorded: !before };
  const outcome = await post(settings, 'inject', input, waitMs);
  const { context, ids } = 'data' in outcome ? outcome.data : ({} as Record<string, unknown>);
  const usable = typeof context === 'string' && context !== '' && Buffer.byteLength(context) < MAX_CONTEXT_BYTES;
  const told: string[] = usable && Array.isArray(ids) ? ids : [];
  if (usable) print(event, context);

  // After the answer, which is worth having even where nothing can be written.
  if ('problem' in outcome) spool.fail(outcome.problem);
  else if (spool.failing && spool.entries().length === 0) spool.recover();
  if (moment === 'prompt') noteUnread(spool, event, project, ABANDONED_MS);
  if (told.length > 0) spool.add({ operation: 'record_told', input: { sessionId, project, occasion, at, ids: told } });
  if (told.length > 0 || occasion === 'start') {
    writeNote(spool, 'told', sessionId, { ...before, ids: [...(before?.ids ?? []), ...told].slice(-MAX_TOLD) });
  }
}

function typedIn(prompt: string): string {
  const text = promptOf([prompt])[0]?.text ?? '';
  if (text.length <= 2 * PROMPT_END_CHARACTERS) return text;
  return `${text.slice(0, PROMPT_END_CHARACTERS)}\n${text.slice(-PROMPT_END_CHARACTERS)}`.toWellFormed();
}

/** Codex drops the whole answer if it has one key more. */
function print({ client, name, moment }: HookEvent, context: string): void {
  const answer =
    client === 'cursor'
      ? { continue: moment === 'prompt' || undefined, additional_context: context }
      : { hookSpecificOutput: { hookEventName: name, additionalContext: context } };
  fs.writeFileSync(1, JSON.stringify(answer));
}
