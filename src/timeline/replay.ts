import { standingVerdicts } from './findings.ts';
import { DAWN, FOREVER } from './intervals.ts';
import type { TopicLog, Verdict } from './log.ts';
import { newsOf } from './news.ts';
import { compareStatements, compareText } from './order.ts';
import type { Edge, EdgeVersion, Known, Row, RowVersion } from './resolved.ts';
import { type Difference, Picture } from './row-indexer.ts';
import { Knowledge, type Lesson } from './topic-state.ts';

/** How rows or edges developed from some moment on. */
export interface History<Version> {
  /** Those known before that moment which later gave way: key to `knownTo`. */
  readonly closed: ReadonlyMap<string, number>;
  /** Every version since. */
  readonly versions: readonly Version[];
}

export interface Timeline {
  readonly rows: History<RowVersion>;
  readonly edges: History<EdgeVersion>;
}

/**
 * The timeline of one topic at every moment of knowledge from `since` on. What was learned before is taken in as one
 * step, so appending to a long topic costs one pass over it.
 */
export function replay(log: TopicLog, since: number = DAWN): Timeline {
  return new Replayer().replay(log, since);
}

/** Gives what `replay` gives. It skips the pass over the past if that is just what it was given the last time. */
export class Replayer {
  private last: { lessons: readonly Lesson[]; erasures: boolean; knowledge: Knowledge; picture: Picture } | undefined;

  replay(log: TopicLog, since: number): Timeline {
    const lessons = lessonsOf(log);
    const erasures = log.facts.some(({ erased }) => erased);
    const past = lessons.filter(([at]) => at < since).map(([, lesson]) => lesson);
    const { last } = this;
    // Taken away while it changes, so that a failure leaves nothing half learned.
    this.last = undefined;
    const resumes = last?.erasures === erasures && areSame(last.lessons, past, isSameLesson);
    const { knowledge, picture } = resumes ? last : knowing(past, erasures);

    const [rows, edges] = [new Recorder<Row, RowVersion>(), new Recorder<Edge, EdgeVersion>()];
    for (const [at, lesson] of lessons.slice(past.length)) {
      knowledge.learn(lesson);
      knowledge.settle();
      const change = picture.redraw();
      rows.record(at, change.rows, (row, known) => Object.assign(known, row, { news: newsOf(row, change.rows) }));
      edges.record(at, change.edges, (edge, known) => Object.assign(known, edge));
    }
    const all = [...(resumes ? last.lessons : past), ...lessons.slice(past.length).map(([, lesson]) => lesson)];
    this.last = { lessons: all, erasures, knowledge, picture };
    return { rows: rows.history(), edges: edges.history() };
  }
}

function knowing(lessons: readonly Lesson[], erasures: boolean): { knowledge: Knowledge; picture: Picture } {
  const knowledge = new Knowledge(erasures);
  const picture = new Picture(knowledge.shown);
  for (const lesson of lessons) knowledge.learn(lesson);
  knowledge.settle();
  picture.redraw();
  return { knowledge, picture };
}

function areSame<Item>(a: readonly Item[], b: readonly Item[], isSame: (a: Item, b: Item) => boolean): boolean {
  return a.length === b.length && a.every((item, index) => isSame(item, b[index] as Item));
}

/** A fact or a ruling never changes under its id, except by erasure. */
function isSameLesson(a: Lesson, b: Lesson): boolean {
  return (
    areSame(a.facts, b.facts, (x, y) => x.id === y.id && x.erased === y.erased && x.claim === y.claim) &&
    areSame(a.rulings, b.rulings, (x, y) => x.id === y.id && x.learnedAt === y.learnedAt) &&
    areSame(a.verdicts, b.verdicts, (x, y) =>
      Object.entries(x).every(([field, value]) => y[field as keyof Verdict] === value),
    )
  );
}

function lessonsOf(log: TopicLog): [number, Lesson][] {
  const [{ facts, rulings }, verdicts] = [log, standingVerdicts(log)];
  const lessons = new Map<number, Lesson>();
  const at = (learnedAt: number): Lesson => {
    const lesson = lessons.get(learnedAt) ?? { facts: [], verdicts: [], rulings: [] };
    lessons.set(learnedAt, lesson);
    return lesson;
  };
  for (const fact of facts.toSorted(compareStatements)) at(fact.learnedAt).facts.push(fact);
  for (const verdict of verdicts.toSorted((a, b) => compareText(a.first + a.second, b.first + b.second))) {
    at(verdict.learnedAt).verdicts.push(verdict);
  }
  for (const ruling of rulings.toSorted((a, b) => compareText(a.id, b.id))) at(ruling.learnedAt).rulings.push(ruling);
  return [...lessons].sort(([a], [b]) => a - b);
}

class Recorder<Item extends { readonly key: string }, Version extends Item & Known> {
  private readonly closed = new Map<string, number>();
  private readonly past: Version[] = [];
  private readonly current = new Map<string, Version>();

  record(at: number, { removed, added }: Difference<Item>, versionOf: (item: Item, known: Known) => Version): void {
    for (const { key } of removed) {
      const version = this.current.get(key);
      if (version) this.past.push(Object.assign(version, { knownTo: at }));
      else this.closed.set(key, at);
      this.current.delete(key);
    }
    for (const item of added) this.current.set(item.key, versionOf(item, { knownFrom: at, knownTo: FOREVER }));
  }

  history(): History<Version> {
    return { closed: this.closed, versions: [...this.past, ...this.current.values()] };
  }
}
