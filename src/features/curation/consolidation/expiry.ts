import { vectorKey } from '../../../store/model-records.ts';
import type { EntryRef } from '../../../store/records.ts';
import { orphanedEntities } from '../../erasure/erase.ts';
import { isExpired, retentionDays } from '../retention.ts';
import { logStep } from '../steps.ts';
import { BATCH_SIZE, type Pass } from './pass.ts';

/** Removes the messages that are past the retention period. An import may bring old ones, so each pass reads all. */
export const expireMessages: Pass = async (context, edits, from) => {
  const { store, calendar } = context;
  const days = await retentionDays(context);
  if (days === 0) return { steps: [], finished: true };
  const page = await store.scan('messages', from?.at ?? 0, BATCH_SIZE.messages);
  const last = page[BATCH_SIZE.messages - 1];
  const batch = { position: last && { at: last.seq, key: '' }, finished: !last };
  const messages = page.map(({ record }) => record).filter((message) => isExpired(message, days, calendar.now));
  if (messages.length === 0) return { ...batch, steps: [] };

  const keys = messages.map(({ key }) => key);
  for (const key of keys) edits.put('erased', { key, at: calendar.now });
  const entities = await orphanedEntities(store, { facts: [], messages });
  const entries = keys.map((key): EntryRef => ({ ledger: 'vectors', key: vectorKey('messages', key) }));
  return {
    ...batch,
    steps: [logStep(context, edits, { action: 'expire', facts: [], amount: keys.length })],
    purge: { topics: [], messages: keys, entities, entries },
  };
};
