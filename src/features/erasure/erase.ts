import { ERASED_NAME, type Erased, type LedgerRule, type LedgerRules } from '../../core/call/ledger.ts';
import type { Context } from '../../core/call/operation.ts';
import { scanLedger } from '../../core/view/scan.ts';
import { append } from '../../core/write/append.ts';
import { withIndexTerms } from '../../core/write/compose.ts';
import type { EntryRef, LedgerEntry, Ledgers, LedgerWrite, StoredFact } from '../../store/records.ts';
import type { Purge, Reader, Writer } from '../../store/store.ts';
import type { TopicLog } from '../../timeline/log.ts';
import { withCuts } from './cut.ts';
import { movedKin } from './moves.ts';
import { find, type Matches, matcherFor, type Target } from './target.ts';

export interface Counts {
  readonly facts: number;
  readonly messages: number;
  readonly entities: number;
  readonly contradictions: number;
  readonly rulings: number;
  readonly auditEntries: number;
}

/** An erasure, worked out but not applied. */
export interface Erasure {
  readonly found: Matches;
  readonly counts: Counts;
  /** Restatements of the erased facts, in any scope that they were moved to or from, that are not erased with them. */
  readonly repeats: readonly StoredFact[];
  readonly purge: Purge;
  readonly logs: readonly TopicLog<StoredFact>[];
  /** Ledger entries that stay, without their traces of what goes. */
  readonly rewritten: readonly LedgerWrite[];
}

export async function planErasure({ store, calendar, ledgers }: Context, target: Target): Promise<Erasure> {
  const [found, matcher] = [await find(store, target), matcherFor(target)];
  const doomed = new Set(found.facts.map(({ id }) => id));
  const touched = [...found.facts, ...(await store.facts({ ids: [...found.recordedFacts, ...found.ruledFacts] }))];
  const claims = await store.claims([...new Set(touched.map(({ claim }) => claim))]);
  const topics = [...new Set(claims.map(({ topic }) => topic))];
  const before = [...(await store.logs(topics)).values()];
  const logs = before.flatMap((log) => withCuts(log, doomed, matcher) ?? []);

  const spoken = found.facts.filter(({ erased }) => !erased);
  const spokenClaims = new Set(spoken.map(({ claim }) => claim));
  const rulingsAfter = new Map(logs.flatMap(({ rulings }) => rulings.map((ruling) => [ruling.id, ruling])));
  const entities = await orphanedEntities(store, found);
  const messages = [...found.messages, ...found.recordedMessages].map(({ key }) => key);
  const kept = new Set(logs.flatMap(({ facts }) => facts.flatMap(({ erased, claim }) => (erased ? [] : claim))));
  const goneClaims = new Set([...spokenClaims].filter((claim) => !kept.has(claim)));
  const { rewritten, entries } = await eraseFromLedgers(store, ledgers, {
    ...matcher,
    facts: new Map(found.facts.map((fact) => [fact.id, fact])),
    messages: new Set(found.messages.map(({ key }) => key)),
    claims: goneClaims,
    sessions: found.sessions,
  });
  return {
    found,
    logs,
    rewritten,
    purge: { topics, messages: [...new Set(messages)], entities, entries },
    repeats: [
      ...logs.flatMap(({ facts }) => facts.filter(({ erased, claim }) => !erased && spokenClaims.has(claim))),
      ...(await movedKin(store, spokenClaims)),
    ],
    counts: {
      facts: spoken.length,
      messages: found.messages.length,
      entities: entities.length,
      contradictions: (await store.edges({ facts: [...doomed] }, calendar.now)).length,
      rulings: before
        .flatMap(({ rulings }) => rulings)
        .filter(({ id, by, note }) => rulingsAfter.get(id)?.by !== by || rulingsAfter.get(id)?.note !== note).length,
      auditEntries: rewritten.filter(({ ledger }) => ledger === 'audit').length,
    },
  };
}

async function eraseFromLedgers(
  store: Reader,
  rules: LedgerRules,
  erased: Erased,
): Promise<{ rewritten: LedgerWrite[]; entries: EntryRef[] }> {
  const [rewritten, entries]: [LedgerWrite[], EntryRef[]] = [[], []];
  for (const [ledger, { erase }] of Object.entries(rules) as [keyof Ledgers, LedgerRule<LedgerEntry>][]) {
    if (!erase) continue;
    if ('keys' in erase) {
      for (const key of new Set(erase.keys(erased))) entries.push({ ledger, key });
      continue;
    }
    for await (const before of scanLedger(store, ledger)) {
      const entry = erase.rewrite(before, erased);
      if (!entry) entries.push({ ledger, key: before.key });
      else if (entry !== before) rewritten.push({ ledger, entry } as LedgerWrite);
    }
  }
  return { rewritten, entries };
}

/** The entities that only doomed facts and messages refer to. */
export async function orphanedEntities(
  store: Reader,
  { facts, messages }: Pick<Matches, 'facts' | 'messages'>,
): Promise<string[]> {
  const doomed = new Set([...facts.map(({ id }) => id), ...messages.map(({ key }) => key)]);
  const references = new Map<string, number>();
  for (const key of [...facts.flatMap(({ mentions }) => mentions), ...messages.flatMap(({ files = [] }) => files)]) {
    references.set(key, (references.get(key) ?? 0) + 1);
  }
  const orphans = new Set(references.keys());
  for (const times of new Set(references.values())) {
    // One more than the doomed is enough to find a survivor.
    const keys = [...references].flatMap(([key, count]) => (count === times ? key : []));
    for (const fact of await store.facts({ mentions: keys, each: times + 1 })) {
      if (!doomed.has(fact.id)) for (const key of fact.mentions) orphans.delete(key);
    }
    for (const message of await store.messagesOn(keys, times + 1)) {
      if (!doomed.has(message.key)) for (const key of message.files ?? []) orphans.delete(key);
    }
  }
  return [...orphans];
}

/** Takes the touched topics out whole and files what is left of them again, so that no derived copy can remain. */
export async function erase(context: Context<Writer>, erasure: Erasure, receipt: LedgerWrite): Promise<void> {
  const { found, logs } = erasure;
  const at = context.calendar.now;
  const gone = new Set([...found.messages.map(({ key }) => key), ...found.facts.map(({ id }) => id)]);
  const ledgerWrites: LedgerWrite[] = [
    ...[...gone, receipt.entry.key].map((key): LedgerWrite => ({ ledger: 'erased', entry: { key, at } })),
    ...erasure.rewritten,
    receipt,
  ];
  await context.store.purge(erasure.purge);
  await append(context, {
    messages: found.recordedMessages
      .filter(({ key }) => !gone.has(key))
      .map((message) => ({ ...message, recordedBy: ERASED_NAME })),
    facts: logs.flatMap(({ facts }) => facts.map(withIndexTerms)),
    findings: logs.flatMap(({ findings }) => findings),
    rulings: logs.flatMap(({ rulings }) => rulings),
    ledgerWrites,
  });
}
