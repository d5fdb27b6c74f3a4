import { writeNote } from './notes.ts';
import type { HookEvent } from './payload.ts';
import type { Settings } from './settings.ts';
import type { Spool } from './spool.ts';

/** A turn that has not ended by then was probably killed, and the next delivery reads its transcript. */
const ABANDONED_MS = 60 * 60_000;

/** One run of the hook: the event, where it happened and where its captures go. */
export interface HookCall {
  readonly event: HookEvent;
  readonly project: string;
  /** The top of the working tree, if there is one. */
  readonly root?: string;
  readonly branch?: string;
  readonly settings: Settings;
  readonly spool: Spool;
}

/** Puts on disk what the event carries, or else which transcript to read. */
export async function capture(call: HookCall): Promise<void> {
  const { event, project, branch, spool } = call;
  const { client, moment, sessionId, transcript, at, text = '' } = event;
  if (moment === 'start' || moment === 'edit') return;
  if (event.tool) {
    const { captureActions } = await import('./actions.ts');
    captureActions(call, event.tool);
  } else if (transcript) {
    const dueAt = Date.now() + (moment === 'prompt' ? ABANDONED_MS : 0);
    writeNote(spool, 'unread', transcript, { client, sessionId, transcript, project, branch, dueAt });
  } else if (moment !== 'lull') {
    // With no transcript, nothing can be imported later, so these cannot come twice.
    const { promptOf, replyOf } = await import('../sources/turns/prompts.ts');
    const { spoolMessages } = await import('./messages.ts');
    const said = (moment === 'prompt' ? promptOf : replyOf)([text]).map((message) => ({ ...message, at }));
    spoolMessages(spool, { sessionId, project, branch }, said);
  }
}
