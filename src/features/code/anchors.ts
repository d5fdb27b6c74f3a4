import { z } from 'zod';
import { auditEntry } from '../../core/call/audit.ts';
import { type Context, defineRead, defineWrite } from '../../core/call/operation.ts';
import { count } from '../../core/view/lines.ts';
import { scanLedger } from '../../core/view/scan.ts';
import { readViewOf, rowsOfFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { isDocument, keyOf } from '../../shared/ids.ts';
import type { Anchor, IndexedRow, StoredFact } from '../../store/records.ts';
import { DAWN, DAY } from '../../timeline/intervals.ts';
import { isPersonal } from '../../timeline/scope.ts';
import { ownRepository, repository } from './checkpoints.ts';
import { anchor, type FileEntry, fileKey, path } from './ledgers.ts';
import { codeNamesIn } from './names.ts';

// The server has the facts and the clone has the code, so `sync` reads the names here and reports where they are.

export const ITEMS_PER_CALL = 500;
const FACTS_PER_PAGE = 2000;
/** What keeps a mass change from flooding the inbox. Facts beyond these are marked stale all the same. */
const QUESTIONS_PER_DAY = 5;
const FACTS_PER_QUESTION = 20;
const QUESTION_PREFIX = 'p_gone_';
/** A fact that speaks of removing code comes true when that code goes soon after. */
const REMOVAL = /\b(?:(?:remov|delet|replac|renam)(?:e|ed|ing)|drop(?:ped|ping)?|no longer|instead of)\b/i;
const ANNOUNCED_REMOVAL_TAKES = 7 * DAY;

const anchored = z.strictObject({ id: z.string().max(64), anchors: z.array(anchor).max(100) });

/** A fact of the whole dataset may be about any repository, but a token for some projects may not mark it. */
function mayAnchor({ caller }: Context, project: string, fact: StoredFact): boolean {
  if (fact.erased || isPersonal(fact.scope)) return false;
  return fact.project === undefined ? !caller.projects : fact.project.toLowerCase() === project.toLowerCase();
}

/** By fact id, the row of each that holds now or will. Callers see a repeat under the row's id. */
async function currentRows(context: Context, facts: readonly StoredFact[]): Promise<Map<string, IndexedRow>> {
  const isCurrent = ({ from, to }: IndexedRow): boolean => to > Math.max(from, context.calendar.now);
  const rows = [...(await rowsOfFacts(readViewOf(context), facts))];
  return new Map(rows.flatMap(([id, own]) => own.filter(isCurrent).map((row) => [id, row] as const)));
}

export const codeNames = defineRead({
  title: 'List facts that name code',
  description: "For `hitherto sync`: the project's current facts that name files or symbols and have no anchors yet.",
  role: 'writer',
  input: z.strictObject({ ...repository, after: z.int().min(0).optional().describe('A place in the log of facts') }),
  output: z.object({
    facts: z.array(
      z.object({
        id: z.string(),
        place: z.int(),
        learnedAt: z.int(),
        paths: z.array(z.string()),
        symbols: z.array(z.string()),
        words: z.array(z.string()),
      }),
    ),
    last: z.int().describe('The last place that was read.'),
    more: z.boolean(),
  }),

  async run({ after = 0, ...input }, context) {
    ownRepository(context, input);
    const page = await context.store.scan('facts', after, FACTS_PER_PAGE);
    const naming = page
      .filter(({ record }) => mayAnchor(context, input.project, record))
      .map(({ seq, record }) => ({ place: seq, fact: record, names: codeNamesIn(record) }))
      .filter(({ fact, names }) => names.paths.length + names.symbols.length > 0 || isDocument(fact.sessionId));
    const named = naming.map(({ fact }) => fact);
    const rows = await currentRows(context, named);
    const entries = await context.store.entries('anchors', [...new Set([...rows.values()].map(({ id }) => id))]);
    const anchoredAt = new Map(entries.map(({ key, at }) => [key, at]));
    const facts = naming.flatMap(({ place, fact, names }) => {
      const row = rows.get(fact.id);
      if (!row || (anchoredAt.get(row.id) ?? DAWN) >= fact.recordedAt) return [];
      // A reworded rule keeps its row, and is tied to the code that its new words name.
      const isRewording = row.id !== fact.id && row.claims.length > 1 && isDocument(fact.sessionId);
      const namesCode = row.id === fact.id && names.paths.length + names.symbols.length > 0;
      const learnedAt = isRewording ? Math.min(row.from, fact.learnedAt) : fact.learnedAt;
      return namesCode || isRewording ? [{ id: row.id, place, learnedAt, ...names }] : [];
    });
    const data = { facts, last: page.at(-1)?.seq ?? after, more: page.length === FACTS_PER_PAGE };
    return { data, text: () => `${count(facts.length, 'fact')} without anchors.` };
  },
});

export const codeAnchors = defineRead({
  title: 'List anchors',
  description: "For `hitherto sync`: where in a repository the files and symbols are that the project's facts name.",
  role: 'writer',
  input: z.strictObject(repository),
  output: z.object({ facts: z.array(anchored) }),

  async run(input, context) {
    const own = ownRepository(context, input);
    const all = new Map<string, readonly Anchor[]>();
    for await (const entry of scanLedger(context.store, 'anchors')) {
      if (entry.repository === own) all.set(entry.key, entry.anchors);
    }
    const facts = (await context.store.facts({ ids: [...all.keys()] }))
      .filter((fact) => mayAnchor(context, input.project, fact))
      .map(({ id }) => ({ id, anchors: [...(all.get(id) ?? [])] }));
    return { data: { facts }, text: () => `${count(facts.length, 'fact')} with anchors.` };
  },
});

export const codeUpdate = defineWrite({
  title: 'Update anchors and files',
  description:
    'For `hitherto sync`: store where the code is that facts name, and what files import. A fact whose code is gone ' +
    'is marked stale and put to a reviewer. It is never retired for that.',
  role: 'writer',
  input: z.strictObject({
    ...repository,
    facts: z.array(anchored).max(ITEMS_PER_CALL).optional(),
    files: z
      .array(z.strictObject({ path, imports: z.array(path).max(1000), formerPaths: z.array(path).max(1000) }))
      .max(ITEMS_PER_CALL)
      .optional(),
  }),
  output: z.object({
    stale: z.int().describe('How many facts became stale.'),
    asked: z.int().describe('How many of those were put to a reviewer.'),
  }),

  async run({ facts = [], files = [], ...input }, context) {
    const { store, calendar } = context;
    const [own, edits] = [ownRepository(context, input), new LedgerEdits(store)];
    const keyFor = (file: string): string => fileKey(input.project, file);
    const editFile = async (file: string, edit: (entry: FileEntry) => Partial<FileEntry>): Promise<void> => {
      const blank = { key: keyFor(file), at: calendar.now, path: file, facts: [], imports: [], formerPaths: [] };
      const entry = (await edits.get('files', blank.key)) ?? blank;
      edits.put('files', { ...entry, path: file, ...edit(entry) });
    };
    await edits.load(
      'anchors',
      facts.map(({ id }) => id),
    );
    await edits.load('files', [
      ...facts.flatMap(({ anchors }) => anchors.map(({ file }) => keyFor(file))),
      ...files.flatMap((file) => [file.path, ...file.formerPaths].map(keyFor)),
    ]);

    for (const { path: file, imports, formerPaths } of files) {
      const earlier = new Set(formerPaths);
      for (const former of formerPaths) {
        for (const older of (await edits.get('files', keyFor(former)))?.formerPaths ?? []) earlier.add(older);
      }
      await editFile(file, (entry) => ({ imports, formerPaths: [...new Set([...entry.formerPaths, ...earlier])] }));
    }

    const allowed = (await store.facts({ ids: facts.map(({ id }) => id) })).filter((fact) =>
      mayAnchor(context, input.project, fact),
    );
    const [known, current] = [new Map(allowed.map((fact) => [fact.id, fact])), await currentRows(context, allowed)];
    const staleBy = new Map<string, string[]>();
    for (const { id, anchors: found } of facts) {
      const [fact, before] = [known.get(id), await edits.get('anchors', id)];
      if (!fact || (before && before.repository !== own)) continue;
      const anchors = found.filter((one) => !isHarmlessLoss(one, fact, current.get(id)));
      edits.put('anchors', { key: id, at: calendar.now, repository: own, anchors });
      for (const { file } of before?.anchors ?? []) {
        await editFile(file, (entry) => ({ facts: entry.facts.filter((other) => other !== id) }));
      }
      for (const { file } of anchors) await editFile(file, (entry) => ({ facts: [...new Set([...entry.facts, id])] }));
      const commit = anchors.find(({ gone }) => gone)?.gone?.commit;
      if (commit && current.has(id) && !before?.anchors.some(({ gone }) => gone)) {
        staleBy.set(commit, [...(staleBy.get(commit) ?? []), id]);
      }
    }

    const data = {
      stale: [...staleBy.values()].flat().length,
      asked: await askIfStillTrue(context, edits, own, staleBy),
    };
    if (data.stale > 0) edits.put('audit', auditEntry(context, { ids: [...staleBy.values()].flat() }).entry);
    if (!edits.isEmpty) await append(context, edits.changes);
    return { data, text: () => `${count(data.stale, 'fact')} became stale.` };
  },
});

/** Code that is gone, and casts no doubt on the fact. */
function isHarmlessLoss({ symbol, gone }: Anchor, fact: StoredFact, row: IndexedRow | undefined): boolean {
  if (!gone) return false;
  // The fact describes the code as its own branch left it.
  if (row?.mergedFrom !== undefined && gone.at <= row.from) return true;
  if (REMOVAL.test(fact.text) && gone.at < fact.learnedAt + ANNOUNCED_REMOVAL_TAKES) return true;
  // A reader noted the symbol, but the fact's words do not rest on it.
  const isNoted = symbol !== undefined && fact.things?.some((thing) => thing.includes(symbol)) === true;
  return isNoted && !fact.text.includes(symbol);
}

/** One question for each commit that removed code. It returns the number of facts in them. */
async function askIfStillTrue(
  { store, calendar: { now } }: Context,
  edits: LedgerEdits,
  own: string,
  staleBy: ReadonlyMap<string, readonly string[]>,
): Promise<number> {
  if (staleBy.size === 0) return 0;
  const prefix = `${QUESTION_PREFIX}${own.slice(0, 6)}`;
  const today = await store.listEntries('proposals', {
    order: 'oldest',
    start: { at: now - DAY, key: '' },
    limit: 1000,
  });
  let room = QUESTIONS_PER_DAY - today.filter(({ key, closedAt }) => key.startsWith(prefix) && !closedAt).length;
  let asked = 0;
  for (const [commit, ids] of staleBy) {
    const key = prefix + keyOf([commit], 8);
    const earlier = await edits.get('proposals', key);
    const waiting = earlier?.closedAt === undefined ? earlier : undefined;
    if (!waiting && room-- <= 0) continue;
    const facts = [...new Set([...(waiting?.facts ?? []), ...ids])].slice(0, FACTS_PER_QUESTION);
    edits.put('proposals', { key, at: waiting?.at ?? now, type: 'still-true', facts });
    asked += facts.length - (waiting?.facts.length ?? 0);
  }
  return asked;
}

/** A reviewer says that these facts hold without the code that is gone, so they are tied to it no longer. */
export async function confirmAnchors(edits: LedgerEdits, ids: readonly string[]): Promise<void> {
  await edits.load('anchors', ids);
  for (const id of ids) {
    const entry = await edits.get('anchors', id);
    if (entry) edits.put('anchors', { ...entry, anchors: entry.anchors.filter(({ gone }) => !gone) });
  }
}
