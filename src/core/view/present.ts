import { isDocument, keyOf } from '../../shared/ids.ts';
import type { Anchor, IndexedEdge, IndexedRow, StoredFact, StoredMessage } from '../../store/records.ts';
import { DAWN, FOREVER, type Interval } from '../../timeline/intervals.ts';
import { factsNamedBy, type Ruling as LoggedRuling } from '../../timeline/log.ts';
import { isPersonal, widened } from '../../timeline/scope.ts';
import { isDisputed, statusAt } from '../../timeline/view.ts';
import type { Contradiction, Fact, Message, Ruling, Window } from '../call/shapes.ts';
import { type ReadView, rowFinder, visibleFacts } from './view.ts';

// From stored records to what callers get.

export function iso(at: number): string {
  return new Date(at).toISOString();
}

export function isoIfSet(at: number | undefined): string | undefined {
  return at === undefined || at === FOREVER || at === DAWN ? undefined : iso(at);
}

export function presentWindow({ from, to }: Interval): Window {
  return { from: isoIfSet(from), to: isoIfSet(to) };
}

export type RowPresenter = (row: IndexedRow, knownAt?: number) => Fact;

/** Loads what these rows need, all at once. `window` is the time that the caller asked about. */
export async function rowPresenter(
  view: ReadView,
  rows: readonly IndexedRow[],
  window?: Interval,
): Promise<RowPresenter> {
  const facts = await visibleFacts(
    view,
    rows.flatMap(({ id, supplements }) => [id, ...supplements]),
  );
  const ids = [...new Set(rows.map(({ id }) => id))];
  const anchored = ids.length === 0 ? [] : await view.store.entries('anchors', ids);
  const anchors = new Map(anchored.map((entry) => [entry.key, entry.anchors]));
  const reworded = rows.filter(({ id, claims }) => claims.length > 1 && isDocument(facts.get(id)?.sessionId));
  const logs =
    reworded.length === 0 ? undefined : await view.store.logs([...new Set(reworded.map(({ topic }) => topic))]);
  return (row, knownAt = view.knownAt) => {
    const head = facts.get(row.id) as StoredFact;
    const asOf = Math.min(knownAt, row.to - 1, (window?.to ?? FOREVER) - 1);
    const members = [head, ...row.supplements.flatMap((id) => facts.get(id) ?? [])];
    const { subject, predicate, object, triple } = members.find((member) => member.triple) ?? head;
    return {
      id: row.id,
      text: latestWording(head, row, logs?.get(row.topic)?.facts ?? [], asOf),
      subject,
      predicate,
      object,
      negated: triple?.negated || undefined,
      exclusive: triple?.exclusive,
      kind: head.kind,
      reason: members.find(({ reason }) => reason)?.reason,
      project: head.project,
      personal: isPersonal(row.scope) || undefined,
      branch: row.branch,
      branchEnd: row.branchEnd,
      mergedFrom: row.mergedFrom,
      validFrom: iso(row.from),
      validTo: isoIfSet(row.to),
      learnedAt: iso(head.learnedAt),
      authors: [...row.authors],
      basis: row.basis,
      extractor: head.extractor,
      quotes: head.quotes && [...head.quotes],
      confidence: row.confidence,
      disputed: isDisputed(row, view.viewer, knownAt, window),
      stale: staleness(anchors.get(row.id) ?? [], asOf),
    };
  };
}

/** A document's rule keeps its row when it is reworded, and reads as the document had it at the time. */
function latestWording(head: StoredFact, row: IndexedRow, log: readonly StoredFact[], asOf: number): string {
  if (!isDocument(head.sessionId)) return head.text;
  return log
    .filter(({ claim, sessionId, erased }) => row.claims.includes(claim) && isDocument(sessionId) && !erased)
    .reduce((last, fact) => (fact.learnedAt > last.learnedAt && fact.learnedAt <= asOf ? fact : last), head).text;
}

function staleness(anchors: readonly Anchor[], asOf: number): Fact['stale'] {
  const { file = '', symbol, gone } = anchors.find((anchor) => anchor.gone && anchor.gone.at <= asOf) ?? {};
  return gone && { commit: gone.commit, at: iso(gone.at), file, symbol };
}

export async function presentRows(view: ReadView, rows: readonly IndexedRow[], window?: Interval): Promise<Fact[]> {
  const present = await rowPresenter(view, rows, window);
  return rows.map((row) => present(row));
}

export function presentMessage({
  id,
  sessionId,
  role,
  text,
  at,
  author,
  project,
  branch,
  url,
}: StoredMessage): Message {
  return { id, sessionId, role, text, at: iso(at), author, project, branch, url };
}

export function presentRuling(ruling: LoggedRuling): Ruling {
  const act = { at: isoIfSet(ruling.at), note: ruling.note, by: ruling.by, learnedAt: iso(ruling.learnedAt) };
  const facts = factsNamedBy(ruling);
  return ruling.type === 'retire'
    ? { act: ruling.how, facts, ...act }
    : { act: ruling.verdict, facts, keep: ruling.keep, ...act };
}

/** The caller has checked that the edges are in view. Their sides may lie in other projects. */
export async function presentEdges(narrow: ReadView, edges: readonly IndexedEdge[]): Promise<Contradiction[]> {
  const view = { ...narrow, viewer: widened(narrow.viewer) };
  const find = await rowFinder(
    view,
    edges.flatMap(({ first, second }) => [first, second]),
  );
  const sides = edges.map(({ first, second, at }) => [find(first, at), find(second, at)]);
  const present = await rowPresenter(
    view,
    sides.flat().filter((row) => row !== undefined),
  );
  const rulingIds = edges.flatMap(({ ruling }) => ruling ?? []);
  const rulings = rulingIds.length === 0 ? [] : await view.store.rulings(rulingIds);

  return edges.map((edge, index) => {
    const [first, second] = sides[index] as [IndexedRow, IndexedRow];
    const status = statusAt(edge, view.knownAt);
    const ruling = rulings.find(({ id }) => id === edge.ruling);
    const outcome = { winner: edge.winner, rule: edge.rule, ruling: ruling && presentRuling(ruling) };
    return {
      id: edge.id,
      first: present(first),
      second: present(second),
      reason: edge.reason,
      confidence: edge.confidence,
      status,
      topic: `t_${keyOf([edge.topic, edge.scope], 12)}`,
      detector: edge.detector,
      learnedAt: iso(edge.learnedAt),
      ...(status === 'open' ? {} : outcome),
    };
  });
}
