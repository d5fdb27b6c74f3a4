import type { Context } from '../../core/call/operation.ts';
import type { NewFact } from '../../core/write/compose.ts';
import { queryTerms } from '../../language/terms.ts';
import { keyOf } from '../../shared/ids.ts';
import type { Reader } from '../../store/store.ts';
import type { ToldEntry, ToldFacts } from './ledgers.ts';

/** An assistant's sentence repeats a told fact if this share of its words come from it. */
const ECHO = 0.75;

/** One person cannot write to another's entry, even under the same session id. */
export function toldKey(sessionId: string, user: string): string {
  return keyOf([sessionId, user.toLowerCase()]);
}

export async function toldEntry(store: Reader, sessionId: string, user: string): Promise<ToldEntry | undefined> {
  return (await store.entries('told', [toldKey(sessionId, user)]))[0];
}

export function idsIn(tellings: readonly ToldFacts[]): string[] {
  return [...new Set(tellings.flatMap(({ ids }) => ids))];
}

/** What the session still has in its context. */
export function sinceLastStart({ tellings }: ToldEntry): ToldFacts[] {
  const start = tellings.findLastIndex(({ occasion }) => occasion === 'start');
  return tellings.slice(Math.max(start, 0));
}

/** Without the assistant's retellings of what we told it, which would make memory its own source. */
export async function withoutEchoes(facts: NewFact[], sessionId: string, context: Context): Promise<NewFact[]> {
  const { store, caller } = context;
  const entry = facts.some(({ fact }) => fact.basis === 'inferred') && (await toldEntry(store, sessionId, caller.user));
  if (!entry) return facts;
  const told = (await store.facts({ ids: idsIn(entry.tellings) })).map(({ text, gist }) => queryTerms(gist ?? text));
  return facts.filter(({ fact }) => {
    const words = queryTerms(fact.text);
    const repeats = (original: readonly string[]): boolean => {
      const shared = words.filter((word) => original.includes(word)).length;
      return shared >= 2 && shared >= ECHO * words.length;
    };
    return fact.basis !== 'inferred' || !told.some(repeats);
  });
}
