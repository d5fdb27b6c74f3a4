import { setImmediate } from 'node:timers/promises';
import { ERASED_NAME, type Erased, type LedgerRule, type LedgerRules } from '../../core/call/ledger.ts';
import type { Context, Runtime } from '../../core/call/operation.ts';
import { append } from '../../core/write/append.ts';
import { withIndexTerms } from '../../core/write/compose.ts';
import type { Position } from '../../store/queries.ts';
import type { EntryRef, LedgerEntry, Ledgers, LedgerWrite, StoredFact, StoredMessage } from '../../store/records.ts';
import type { Reader, Writer } from '../../store/store.ts';
import type { Ruling, TopicLog } from '../../timeline/log.ts';
import { withCuts } from './cut.ts';
import { movedKin } from './moves.ts';
import { find, type LogScan, type Matches, SCAN_PAGE } from './target.ts';

/** An erasure from the log, worked out but not applied. */
export interface Erasure {
  readonly found: Matches;
  /** What the ledgers' rules are told. */
  readonly erased: Erased;
  readonly topics: readonly string[];
  /** What is left of those topics. */
  readonly logs: readonly TopicLog<StoredFact>[];
  readonly entities: readonly string[];
  readonly contradictions: number;
  /** Those that lose a note or a name, or go with their topic. */
  readonly rulings: readonly Ruling[];
  /** Facts that stay, and lose a quote. */
  readonly unquoted: readonly StoredFact[];
  /** Restatements of the erased facts, in any scope that they were moved to or from, that are not erased with them. */
  readonly repeats: readonly StoredFact[];
}

export async function planErasure({ store, calendar }: Context, scan: LogScan): Promise<Erasure> {
  const found = await find(store, scan);
  const facts = [...found.facts.values()].map(({ record }) => record);
  const messages = [...found.messages.values()].map(({ record }) => record);
  const touched = [...facts, ...(await store.facts({ ids: [...found.edited] }))];
  const claims = await store.claims([...new Set(touched.map(({ claim }) => claim))]);
  const topics = [...new Set(claims.map(({ topic }) => topic))];
  const before = [...(await store.logs(topics)).values()];
  const going = {
    ...scan.matcher,
    facts: new Map(facts.map((fact) => [fact.id, fact])),
    messages: new Set(found.messages.keys()),
  };
  const logs = before.flatMap((log) => withCuts(log, going) ?? []);

  const spokenClaims = new Set(facts.flatMap(({ erased, claim }) => (erased ? [] : claim)));
  const survivors = new Map(logs.flatMap((log) => log.facts.flatMap((fact) => (fact.erased ? [] : [[fact.id, fact]]))));
  const keptClaims = new Set([...survivors.values()].map(({ claim }) => claim));
  const rulingsAfter = new Map(logs.flatMap(({ rulings }) => rulings.map((ruling) => [ruling.id, ruling])));
  return {
    found,
    erased: {
      ...going,
      claims: new Set([...spokenClaims].filter((claim) => !keptClaims.has(claim))),
      sessions: found.sessions,
    },
    topics,
    logs,
    entities: await orphanedEntities(store, { facts, messages }),
    contradictions: (await store.edges({ facts: [...found.facts.keys()] }, calendar.now)).length,
    rulings: before
      .flatMap(({ rulings }) => rulings)
      .filter(({ id, by, note }) => rulingsAfter.get(id)?.by !== by || rulingsAfter.get(id)?.note !== note),
    unquoted: touched.filter(
      ({ id, quotes }) => survivors.has(id) && survivors.get(id)?.quotes?.length !== quotes?.length,
    ),
    repeats: [
      ...[...survivors.values()].filter(({ claim }) => spokenClaims.has(claim)),
      ...(await movedKin(store, spokenClaims)),
    ],
  };
}

/** The entities that only these facts and messages refer to. */
export async function orphanedEntities(
  store: Reader,
  { facts, messages }: { facts: readonly StoredFact[]; messages: readonly StoredMessage[] },
): Promise<string[]> {
  const going = new Set([...facts.map(({ id }) => id), ...messages.map(({ key }) => key)]);
  const references = new Map<string, number>();
  for (const key of [...facts.flatMap(({ mentions }) => mentions), ...messages.flatMap(({ files = [] }) => files)]) {
    references.set(key, (references.get(key) ?? 0) + 1);
  }
  const orphans = new Set(references.keys());
  for (const times of new Set(references.values())) {
    // One more than those that go is enough to find a survivor.
    const keys = [...references].flatMap(([key, count]) => (count === times ? key : []));
    for (const fact of await store.facts({ mentions: keys, each: times + 1 })) {
      if (!going.has(fact.id)) for (const key of fact.mentions) orphans.delete(key);
    }
    for (const message of await store.messagesOn(keys, times + 1)) {
      if (!going.has(message.key)) for (const key of message.files ?? []) orphans.delete(key);
    }
  }
  return [...orphans];
}

function rulesOf(ledgers: LedgerRules): [keyof Ledgers, LedgerRule<LedgerEntry>][] {
  return Object.entries(ledgers) as [keyof Ledgers, LedgerRule<LedgerEntry>][];
}

/** The ledger entries that hold a trace of what goes. It reads a page to a transaction, and so holds up no write. */
export async function findTraces({ read }: Runtime, erased: Erased): Promise<LedgerWrite[]> {
  const traces: LedgerWrite[] = [];
  for (const [ledger, { erase }] of await read(async ({ ledgers }) => rulesOf(ledgers))) {
    if (!erase || 'keys' in erase) continue;
    let start: Position | undefined;
    do {
      const page = await read(({ store }) =>
        store.listEntries(ledger, { order: 'oldest', start, limit: SCAN_PAGE + 1 }),
      );
      for (const entry of page.slice(0, SCAN_PAGE)) {
        if (erase.rewrite(entry, erased) !== entry) traces.push({ ledger, entry } as LedgerWrite);
      }
      const next = page[SCAN_PAGE];
      start = next && { at: next.at, key: next.key };
      await setImmediate();
    } while (start);
  }
  return traces;
}

/** Applies the ledgers' rules to these entries as they now stand, and to the ledgers that are erased by key. */
async function withoutTraces(
  { store, ledgers }: Context,
  erased: Erased,
  traces: readonly LedgerWrite[],
): Promise<{ rewritten: LedgerWrite[]; entries: EntryRef[] }> {
  const [rewritten, entries]: [LedgerWrite[], EntryRef[]] = [[], []];
  for (const [ledger, { erase }] of rulesOf(ledgers)) {
    if (!erase) continue;
    if ('keys' in erase) {
      for (const key of new Set(erase.keys(erased))) entries.push({ ledger, key });
      continue;
    }
    const keys = traces.flatMap((trace) => (trace.ledger === ledger ? trace.entry.key : []));
    for (const before of keys.length === 0 ? [] : await store.entries(ledger, keys)) {
      const entry = erase.rewrite(before, erased);
      if (!entry) entries.push({ ledger, key: before.key });
      else if (entry !== before) rewritten.push({ ledger, entry } as LedgerWrite);
    }
  }
  return { rewritten, entries };
}

/** Takes the touched topics out whole and files what is left of them again, so that no derived copy can remain. */
export async function erase(
  context: Context<Writer>,
  { found, erased, topics, logs, entities }: Erasure,
  traces: readonly LedgerWrite[],
  receipt: LedgerWrite,
): Promise<void> {
  const at = context.calendar.now;
  const { rewritten, entries } = await withoutTraces(context, erased, traces);
  const renamed = found.recordedMessages.filter(({ key }) => !found.messages.has(key));
  const tombstones = [...found.messages.keys(), ...found.facts.keys(), receipt.entry.key].map(
    (key): LedgerWrite => ({ ledger: 'erased', entry: { key, at } }),
  );
  const messages = [...found.messages.keys(), ...renamed.map(({ key }) => key)];
  await context.store.purge({ topics, messages, entities, entries });
  await append(context, {
    messages: renamed.map((message) => ({ ...message, recordedBy: ERASED_NAME })),
    facts: logs.flatMap(({ facts }) => facts.map(withIndexTerms)),
    findings: logs.flatMap(({ findings }) => findings),
    rulings: logs.flatMap(({ rulings }) => rulings),
    ledgerWrites: [...tombstones, ...rewritten, receipt],
  });
}

/** Removes the traces that other writes left in the ledgers while those were being scanned. */
export async function sweepTraces(runtime: Runtime, erased: Erased): Promise<void> {
  const traces = await findTraces(runtime, erased);
  if (traces.length === 0) return;
  await runtime.write(async (context) => {
    const { rewritten, entries } = await withoutTraces(context, erased, traces);
    await context.store.purge({ topics: [], messages: [], entities: [], entries });
    await append(context, { ledgerWrites: rewritten });
  });
}
