import { maskSecrets } from '../language/secrets/mask.ts';
import { LIMITS } from '../shared/limits.ts';
import type { SourceMessage } from '../sources/source.ts';
import type { Spool } from './spool.ts';

export type Captured = Pick<SourceMessage, 'id' | 'role' | 'text' | 'at' | 'withdrawn'>;

export interface Destination {
  readonly sessionId: string;
  readonly project: string;
  readonly branch?: string;
}

/** Masks messages and spools them as one call. They name no author: the server knows whose token it is. */
export function spoolMessages(spool: Spool, destination: Destination, captured: readonly Captured[]): boolean {
  const messages = captured.map(({ id, role, text, at, withdrawn }) => {
    // Anything past the limit is a pasted log. It is cut after masking, so that no secret is cut in two.
    return { id, role, text: maskSecrets(text).text.slice(0, LIMITS.messageText).toWellFormed(), at, withdrawn };
  });
  return messages.length === 0 || spool.add({ operation: 'ingest_session', input: { ...destination, messages } });
}
