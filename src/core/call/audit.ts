import { newId } from '../../shared/ids.ts';
import type { AuditEntry, LedgerWrite } from '../../store/records.ts';
import type { Context } from './operation.ts';

const MAX_IDS = 50;

/** The audit log's entry for the running operation, to be committed with what it did. */
export function auditEntry(
  { caller, action, calendar }: Context,
  { ids, ...details }: Pick<AuditEntry, 'detail' | 'ids' | 'sessionId'>,
): Extract<LedgerWrite, { ledger: 'audit' }> {
  const who = { by: caller.user, token: caller.token };
  return {
    ledger: 'audit',
    entry: { key: newId('a'), at: calendar.now, ...who, action, ids: ids?.slice(0, MAX_IDS), ...details },
  };
}
