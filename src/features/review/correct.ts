import { z } from 'zod';
import { quote, refuse } from '../../core/call/arguments.ts';
import { auditEntry } from '../../core/call/audit.ts';
import { checkAuthor, checkMayChange } from '../../core/call/caller.ts';
import * as fields from '../../core/call/fields.ts';
import { type Context, defineOperation, type Reply } from '../../core/call/operation.ts';
import * as shapes from '../../core/call/shapes.ts';
import { startOf } from '../../core/call/times.ts';
import { factLine, when } from '../../core/view/lines.ts';
import { iso, presentRows } from '../../core/view/present.ts';
import { isVisible, type ReadView, readViewOf, requireFacts, rowsOfFacts } from '../../core/view/view.ts';
import { append } from '../../core/write/append.ts';
import { compose, type NewFact } from '../../core/write/compose.ts';
import { LedgerEdits } from '../../core/write/ledger-edits.ts';
import { periodsOf } from '../../core/write/pick.ts';
import { receiptFor } from '../../core/write/receipt.ts';
import { findValidity } from '../../language/time/statement.ts';
import { HithertoError } from '../../shared/errors.ts';
import { newId } from '../../shared/ids.ts';
import type { IndexedEdge, IndexedRow, StoredFact } from '../../store/records.ts';
import type { Writer } from '../../store/store.ts';
import { FOREVER, type Interval } from '../../timeline/intervals.ts';
import type { Finding, ResolveRuling, RetireRuling, Ruling } from '../../timeline/log.ts';
import { carryPin } from '../curation/pins.ts';
import { previewInput, previewOutput, writeOrPreview } from '../curation/preview.ts';
import { provenanceOf } from '../curation/subject.ts';
import { type Topic, topicOf } from './topic-log.ts';

// A correction is one write: a new statement, rulings that take the old one out of its way, and rulings that give it
// the old one's place among the facts before and after. Nothing is edited, so `withdraw` can undo it.

/** The note on the rulings that a correction makes. */
export const CORRECTED = 'Corrected';

const input = z.strictObject({
  id: fields.name.describe("The fact's id"),
  how: z
    .enum(['amend', 'wrong', 'changed'])
    .optional()
    .describe(
      'amend (default): mend its words or dates; it keeps its author, source and reason. wrong: it was never true, ' +
        'and yours takes its place. changed: yours takes over at validFrom',
    ),
  text: fields.prose.optional(),
  object: fields.prose.optional().describe('The new value, if it has a subject and predicate'),
  reason: fields.prose.optional(),
  validFrom: fields.time.optional().describe('Default: as it was, or now for changed'),
  validTo: fields.time.optional().describe('Default: as it was'),
  clear: z
    .array(z.enum(['object', 'reason', 'validTo']))
    .max(3)
    .optional()
    .describe('What it should no longer have'),
  ...previewInput,
});

const corrected = z.object({
  fact: shapes.fact,
  statement: z.string().describe('For withdraw, which undoes the whole correction.'),
  contradictions: z.array(shapes.contradiction),
});

type Input = z.output<typeof input>;

/** The fact to correct, over all its periods. */
interface Original extends Interval {
  readonly fact: shapes.Fact;
  readonly head: StoredFact;
  readonly last: IndexedRow;
  /** Each time that it was said. */
  readonly statements: readonly StoredFact[];
  /** The end that it was stated with. */
  readonly statedTo: number;
  readonly topic: Topic;
  readonly edges: readonly IndexedEdge[];
}

export const correct = defineOperation({
  title: 'Correct a fact',
  description:
    "Mend a fact's words or dates, or put what is true in its place. It keeps its scope, structure and pin, and its " +
    'place between the facts before and after it. The old statement stays in the history.',
  role: 'writer',
  effect: 'stores',
  positional: 'id',
  input,
  output: corrected.extend(previewOutput),
  execute: (given, runtime) => writeOrPreview(runtime, given, (context) => writeCorrection(given, context)),
});

async function writeCorrection(given: Input, context: Context<Writer>): Promise<Reply<z.output<typeof corrected>>> {
  const view = readViewOf(context);
  const old = await originalOf(view, given.id);
  checkMayChange(context.caller, [old.head]);
  const period = periodOf(given, old, context);
  const fresh = statementFor(given, old, period, context);
  const { fact: statement } = fresh;
  // A change that is dated before the old fact's start leaves nothing of that fact.
  const takesOver = given.how === 'changed' && period.from > old.from;
  const inherited = await inheritedBy(view, statement, old, takesOver, context.caller.user);
  const rulings = [...retirementsFor(statement, period, old, takesOver, context), ...inherited.rulings];

  const edits = new LedgerEdits(context.store);
  await carryPin(context, edits, old.last, statement);
  edits.put('audit', auditEntry(context, { ids: [old.head.id, statement.id], detail: given.how ?? 'amend' }).entry);
  const additions = { facts: [fresh], findings: inherited.findings, detect: true, rulings, ...edits.changes };
  // Nobody said it again, but only what is said is placed on a branch.
  const effects = await append(context, { ...additions, origin: old.last.branch ? 'said' : 'moved' });
  const { facts, contradictions } = await receiptFor(view, [statement], effects);
  const fact = facts[0] as shapes.Fact;
  return {
    data: { fact, statement: statement.id, contradictions },
    text: () => `Corrected: ${factLine(fact)}\nTo undo: withdraw --id ${statement.id}`,
  };
}

async function originalOf(view: ReadView, id: string): Promise<Original> {
  const [named] = (await requireFacts(view, 'id', [id])) as [StoredFact];
  // A merged fact is corrected as it holds since the merge.
  const periods = (await periodsOf(view, named)).filter((row, _, all) => !row.branchEnd || all.length === 1);
  const [first, last] = [periods[0], periods.at(-1)];
  if (!first || !last) {
    throw new HithertoError(
      'conflict',
      `id: ${id} is marked as never true, or was corrected already. Correct the fact that stands.`,
    );
  }
  if (last.branchEnd)
    throw new HithertoError('conflict', `id: ${id} ended with its branch, so there is nothing left to correct.`);
  const topic = await topicOf(view, named);
  const claims = new Set(periods.flatMap((row) => row.claims));
  const saying = topic.log.facts.filter((fact) => isVisible(fact, view.viewer) && claims.has(fact.claim));
  const rows = await rowsOfFacts(view, saying);
  const statements = saying.filter((fact) => rows.get(fact.id)?.[0]?.id === first.id);
  return {
    from: first.from,
    to: last.to,
    fact: (await presentRows(view, [last]))[0] as shapes.Fact,
    head: statements.find((fact) => fact.id === first.id) ?? named,
    last,
    statements,
    statedTo: statements.reduce((latest, { validTo }) => Math.max(latest, validTo), last.to),
    topic,
    edges: await view.store.edges({ facts: [first.id] }, view.knownAt),
  };
}

/** When the corrected fact holds. Where a later fact took over, it still does, so that is no end of its own. */
function periodOf(given: Input, old: Original, { calendar }: Context): Interval {
  const from = startOf('validFrom', given.validFrom, calendar) ?? (given.how === 'changed' ? calendar.now : old.from);
  const end = given.clear?.includes('validTo') ? FOREVER : startOf('validTo', given.validTo, calendar);
  const successor = old.edges.find(({ winner, at }) => winner && winner !== old.head.id && at === old.to);
  if (successor && (from >= old.to || (end ?? old.to) > old.to)) {
    refuse(
      `Another fact took over from this one on ${when(iso(old.to))}. To move that day, correct the start of that fact.`,
    );
  }
  const to = end ?? (successor ? old.statedTo : old.to);
  if (to <= from)
    refuse(`validTo: it would end on ${when(iso(to))}, which is not after its start, ${when(iso(from))}.`);
  return { from, to };
}

function statementFor(given: Input, old: Original, { from, to }: Interval, context: Context): NewFact {
  const { caller, calendar } = context;
  const { fact, head } = old;
  const { how = 'amend', text = fact.text, clear = [] } = given;
  const amends = how === 'amend';
  const object = clear.includes('object') ? undefined : (given.object ?? fact.object);
  const reason = clear.includes('reason') ? undefined : (given.reason ?? (amends ? fact.reason : undefined));
  checkValue(fact, text, object);
  if (text === fact.text && object === fact.object) {
    if (!amends) refuse('text: it is the same as before. Say what is true instead.');
    const end = (given.validTo ?? clear.find((name) => name === 'validTo')) ? to : old.to;
    if (reason === fact.reason && from === old.from && end === old.to) refuse('Nothing differs from what is stored.');
  }
  // Only a fact with an end of its own gives way again to what it replaced. An open one is ended by a ruling.
  const validTo = old.statedTo === FOREVER ? FOREVER : to;
  const { rest } = findValidity(text, { ...calendar, now: amends ? head.learnedAt : calendar.now });
  const structure = object === undefined ? { predicate: undefined, negated: undefined, exclusive: undefined } : {};
  // A personal fact's scope is its author's, also when an admin corrects it.
  const author = amends || fact.personal ? head.author : caller.user;
  const draft = {
    ...fact,
    ...structure,
    text,
    object,
    reason,
    author,
    portable: fact.branch ? false : undefined,
    learnedAt: calendar.now,
  };
  const origin = amends
    ? { things: head.things, keywords: head.keywords, quotes: head.quotes, cites: head.cites }
    : { basis: 'stated' as const, confidence: 1, extractor: undefined, quotes: undefined };
  const fresh = compose({ ...draft, ...origin, validity: { validFrom: from, validTo, rest } }, context);
  checkAuthor(caller, fresh.fact);
  const startGiven = head.startGiven || from !== old.from;
  return { ...fresh, fact: { ...fresh.fact, ...(amends ? provenanceOf(head) : {}), startGiven, corrects: false } };
}

/** A value that the text no longer says would go on clashing, or agreeing, with the wrong facts. */
function checkValue(fact: shapes.Fact, text: string, object: string | undefined): void {
  if (object === undefined) return;
  if (fact.predicate === undefined) refuse('object: this fact has no subject and predicate. Give the text alone.');
  const says = (words: string): boolean => words.toLowerCase().includes(object.toLowerCase());
  if (object === fact.object && says(fact.text) && !says(text)) {
    refuse(`object: the statement no longer says ${quote(object)}. Give the new value, or clear it.`);
  }
}

/** Each names one statement alone, since the new one may be a restatement of the old and must not fall with it. */
function retirementsFor(
  statement: StoredFact,
  period: Interval,
  old: Original,
  takesOver: boolean,
  { caller, calendar }: Context,
): RetireRuling[] {
  const retire = ({ id }: StoredFact, at?: number): RetireRuling => ({
    ...{ type: 'retire', id: newId('r'), by: caller.user, learnedAt: calendar.now, alone: true, note: CORRECTED },
    ...{ fact: id, how: at === undefined ? 'wrong' : 'ended', at },
  });
  const ending = period.to < statement.validTo ? [retire(statement, period.to)] : [];
  if (takesOver) {
    const sameClaim = old.last.claims.includes(statement.claim);
    const oldEnd = sameClaim ? period.from : period.to;
    return [...ending, ...(oldEnd < old.to ? old.statements.map((fact) => retire(fact, oldEnd)) : [])];
  }
  // Those who said it later still support a fact of which only the wording is mended.
  const reworded = statement.claim === old.head.claim && period.from === old.from && period.to >= old.to;
  return [
    ...ending,
    ...old.statements.filter(({ validFrom }) => !reworded || validFrom <= old.from).map((fact) => retire(fact)),
  ];
}

/** The clashes of the old fact, and how each came out, said again of the new one. */
async function inheritedBy(
  view: ReadView,
  statement: StoredFact,
  old: Original,
  takesOver: boolean,
  by: string,
): Promise<{ findings: Finding[]; rulings: Ruling[] }> {
  const { id, validFrom: from, learnedAt } = statement;
  const [findings, rulings]: [Finding[], Ruling[]] = [[], []];
  const clash = (
    other: string,
    confidence: number,
    reason: string,
    outcome?: Pick<ResolveRuling, 'verdict' | 'keep' | 'at'>,
  ): void => {
    const pair = { first: other, second: id, learnedAt };
    if (outcome?.verdict !== 'both')
      findings.push({ ...pair, relation: 'clash', confidence, reason, detector: 'correction' });
    if (outcome) rulings.push({ type: 'resolve', id: newId('r'), ...pair, ...outcome, by, note: CORRECTED });
  };
  const beats = (other: string, reason: string): void =>
    clash(other, 1, reason, { verdict: 'changed', keep: id, at: from });

  if (takesOver && !old.last.claims.includes(statement.claim))
    beats(old.head.id, 'one was recorded as taking over from the other');
  else if (statement.claim !== old.head.claim) {
    // It decides nothing. It files the two in one topic, where they share a history and can be undone together.
    const pair = { first: old.head.id, second: id, learnedAt };
    findings.push({
      ...pair,
      relation: 'compatible',
      confidence: 1,
      reason: 'one corrects the other',
      detector: 'correction',
    });
  }
  for (const edge of old.edges) {
    const other = edge.first === old.head.id ? edge.second : edge.first;
    const ruling = old.topic.rulings.find((made) => made.id === edge.ruling);
    // A rival that was ruled wrong stays so. One that the old fact still keeps out needs nothing more.
    if (ruling?.type === 'resolve' && ruling.verdict === 'wrong') continue;
    if (takesOver && edge.at <= from && statement.validTo <= old.statedTo) continue;
    if (edge.closedAs === 'dismissed') clash(other, 1, edge.reason, { verdict: 'both' });
    else if (!edge.winner || edge.scope !== edge.otherScope) clash(other, edge.confidence, edge.reason);
    else if (edge.winner === other) clash(other, 1, edge.reason, { verdict: 'changed', keep: other, at: edge.at });
    else if (edge.at > old.from) clash(other, 1, edge.reason, { verdict: 'changed', keep: id, at: edge.at });
    else beats(other, edge.reason);
  }
  for (const earlier of await overlappedBefore(view, old, from))
    beats(earlier, 'one was recorded as taking over from the other');
  return { findings, rulings };
}

/** When a start is moved back past that of the fact before, the facts before that one which it then overlaps. */
async function overlappedBefore({ store, knownAt }: ReadView, old: Original, from: number): Promise<string[]> {
  if (from >= old.from) return [];
  const rows = await store.rows({ topic: old.topic.name }, knownAt);
  const chain: string[] = [];
  let row = rows.find((other) => other.id === old.head.id && other.from === old.from);
  while (row?.previous && row.from > from) {
    const { previous, from: start } = row;
    chain.push(previous);
    row = rows.find((other) => other.id === previous && other.to === start && other.from < start);
  }
  return chain.slice(1);
}
