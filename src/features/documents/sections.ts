import type { Context } from '../../core/call/operation.ts';
import { iso } from '../../core/view/present.ts';
import { keyOf } from '../../shared/ids.ts';
import type { StoredMessage } from '../../store/records.ts';
import { sortOutMessages } from '../sessions/messages.ts';

export interface Placement {
  readonly sessionId: string;
  readonly project?: string;
  readonly author: string;
}

/** A section is named by its text, so that moving it, or editing its neighbours, adds nothing. */
function sectionId(text: string): string {
  return `s_${keyOf([text], 12)}`;
}

export function sectionKey(sessionId: string, text: string): string {
  return keyOf([sessionId, sectionId(text)]);
}

export async function newSections(
  context: Context,
  { sessionId, project, author }: Placement,
  sections: readonly string[],
  at: number,
): Promise<StoredMessage[]> {
  const [last] = await context.store.lastMessages(sessionId, 1);
  const messages = sections.map((text) => ({ role: 'user' as const, id: sectionId(text), text, at: iso(at), author }));
  return (await sortOutMessages({ sessionId, project, messages }, (last?.place ?? -1) + 1, context)).fresh;
}
