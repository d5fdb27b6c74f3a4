import { scanLedger } from '../../core/view/scan.ts';
import { vectorKey } from '../../store/model-records.ts';
import type { EntryRef } from '../../store/records.ts';
import type { Reader } from '../../store/store.ts';
import type { Matcher, Matches } from './target.ts';

/** Entries from which erased words could be read back: the vectors of the doomed texts, and aliases that match. */
export async function wordsDerivedFrom(store: Reader, found: Matches, { isIn }: Matcher): Promise<EntryRef[]> {
  const vectors = [
    ...found.messages.map(({ key }) => vectorKey('messages', key)),
    ...found.facts.map(({ claim }) => vectorKey('claims', claim)),
  ];
  const entries = [...new Set(vectors)].map((key): EntryRef => ({ ledger: 'vectors', key }));
  for await (const { key, alias, name } of scanLedger(store, 'aliases')) {
    if (isIn([alias, name])) entries.push({ ledger: 'aliases', key });
  }
  return entries;
}
