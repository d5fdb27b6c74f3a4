import { type Comparison, compareTexts, mayHaveLedTo, wordingKey } from '../../analysis/compare/rules/compare.ts';
import { foldName } from '../../language/names.ts';
import { searchTerms } from '../../language/terms.ts';
import type { StoredFact } from '../../store/records.ts';
import type { Finding, TopicLog } from '../../timeline/log.ts';
import { compareStatements, indexAfter } from '../../timeline/order.ts';
import { areNested } from '../../timeline/scope.ts';
import type { Aliases } from '../search/aliases.ts';
import { byRenamedStructure, renamed } from './renaming.ts';

const DETECTOR = 'built-in';

/** Enough that a run of mistaken facts can be retired and their neighbours still be known to clash. */
const CLASHES_EACH_WAY = 5;

const OLD_NEWS_AFTER = 90 * 86_400_000;

/** What the two facts' texts say of each other, where their structure does not already settle it. */
export function judge(a: StoredFact, b: StoredFact, aliases: Aliases): Comparison | undefined {
  if (!mayMeet(a, b)) return undefined;
  const [earlier, later] = inOrder(a, b).map((fact) => renamed(fact, aliases)) as [StoredFact, StoredFact];
  const comparison = byRenamedStructure(a, b, earlier, later) ?? byText(earlier, later);
  return comparison?.relation === 'same' && a.scope !== b.scope ? undefined : comparison;
}

export type Judge = (fresh: StoredFact, other: StoredFact) => Comparison | undefined;

/** For one write, which compares a pair once to choose its topic and again to log the finding. */
export function judgeOnce(aliases: Aliases): Judge {
  const known = new Map<string, Comparison | undefined>();
  return (fresh, other) => {
    const pair = fresh.id + other.id;
    if (!known.has(pair)) known.set(pair, judge(fresh, other, aliases));
    return known.get(pair);
  };
}

function mayMeet(a: StoredFact, b: StoredFact): boolean {
  return areNested(a.scope, b.scope) && a.claim !== b.claim && !a.erased && !b.erased;
}

function inOrder(a: StoredFact, b: StoredFact): StoredFact[] {
  return compareStatements(a, b) < 0 ? [a, b] : [b, a];
}

function wordsOf({ gist, text }: StoredFact): string {
  return gist ?? text;
}

function byText(earlier: StoredFact, later: StoredFact): Comparison | undefined {
  const open = openQuestion(earlier, later);
  // A stored gist was cut by the date grammar of its day, so a repeat of the same words may have another.
  if (open === 'either' && wordingKey(earlier.text) === wordingKey(later.text))
    return compareTexts(earlier.text, later.text);
  const comparison = open && compareTexts(wordsOf(earlier), wordsOf(later));
  if (comparison?.relation === 'clash' && isOldNews(earlier, later)) return undefined;
  return open === 'either' || open === comparison?.relation ? comparison : undefined;
}

/**
 * "In 2022 we switched from npm to Yarn", told after "we use pnpm", is a step on the way and no objection.
 * It is one if the other fact still has what was left, or was stated so soon after that it may be out of date.
 */
function isOldNews(change: StoredFact, other: StoredFact): boolean {
  if (!change.startGiven || change.corrects || change.learnedAt <= other.learnedAt) return false;
  return other.validFrom - change.validFrom > OLD_NEWS_AFTER && mayHaveLedTo(wordsOf(change), wordsOf(other));
}

function openQuestion(a: StoredFact, b: StoredFact): Comparison['relation'] | 'either' | undefined {
  if (a.subject !== undefined && b.subject !== undefined && foldName(a.subject) !== foldName(b.subject))
    return undefined;
  const [first, second] = [a.triple, b.triple];
  if (!first || !second) return 'either';
  const sameQuestion = first.question === second.question;
  if (!sameQuestion && !isSpeltLonger(a, b) && !isSpeltLonger(b, a)) return undefined;
  if (first.answer === second.answer) {
    if (sameQuestion) return undefined;
    return first.negated === second.negated ? 'same' : 'clash';
  }
  const exclusive = [first.exclusive, second.exclusive];
  if (first.negated || second.negated || exclusive.includes(false)) return undefined;
  return sameQuestion && exclusive.includes(true) ? undefined : 'clash';
}

/** Agents do not always pick the same predicate: "cache backend" may well be "cache". */
function isSpeltLonger(long: StoredFact, short: StoredFact): boolean {
  const [many, few] = [searchTerms(long.predicate ?? ''), searchTerms(short.predicate ?? '')];
  return few.length > 0 && few.every((term) => many.includes(term));
}

/**
 * The findings to log for new facts in a topic. Each is compared with its neighbours in time and with the claims that
 * a search found related, nearest first, so that a long history costs no more than a short one.
 */
export function detectFindings(
  fresh: readonly StoredFact[],
  related: ReadonlyMap<string, ReadonlySet<string>>,
  log: TopicLog<StoredFact>,
  compare: Judge,
): Finding[] {
  if (!fresh.some(({ id }) => related.has(id))) return [];
  const ordered = log.facts.toSorted(compareStatements);
  const claimOf = new Map(ordered.map(({ id, claim }) => [id, claim]));
  const firstLearned = new Map<string, StoredFact>();
  for (const fact of ordered) {
    if (fact.learnedAt < (firstLearned.get(fact.claim)?.learnedAt ?? Infinity)) firstLearned.set(fact.claim, fact);
  }
  const logged = new Map<string, number>();
  const isNews = ({ first, second, relation, confidence, learnedAt }: Finding): boolean => {
    const key = [[claimOf.get(first), claimOf.get(second)].sort(), relation, confidence].join();
    if ((logged.get(key) ?? Infinity) <= learnedAt) return false;
    logged.set(key, learnedAt);
    return true;
  };
  log.findings.forEach(isNews);

  return fresh.flatMap((fact) => {
    const claims = related.get(fact.id);
    if (!claims) return [];
    const next = indexAfter(ordered, fact, compareStatements);
    return [ordered.slice(0, next - 1).reverse(), ordered.slice(next)]
      .flatMap((side) => findingsAmong(side, fact, claims, compare))
      .map(([other, comparison]) => findingOn(firstLearned.get(other.claim) ?? other, fact, comparison))
      .filter(isNews);
  });
}

function findingsAmong(
  nearestFirst: readonly StoredFact[],
  fact: StoredFact,
  related: ReadonlySet<string>,
  compare: Judge,
): [StoredFact, Comparison][] {
  const seen = new Set<string>();
  const findings: [StoredFact, Comparison][] = [];
  for (const other of nearestFirst) {
    if (other.erased || seen.has(other.claim) || (seen.size > CLASHES_EACH_WAY && !related.has(other.claim))) continue;
    seen.add(other.claim);
    const comparison = compare(fact, other);
    const wanted = comparison?.relation === 'same' ? 1 : CLASHES_EACH_WAY;
    if (comparison && findings.filter(([, { relation }]) => relation === comparison.relation).length < wanted) {
      findings.push([other, comparison]);
    }
  }
  return findings;
}

export function findingOn(known: StoredFact, fact: StoredFact, comparison: Comparison): Finding {
  return {
    first: known.id,
    second: fact.id,
    confidence: 1,
    reason: 'they say the same',
    ...comparison,
    detector: DETECTOR,
    learnedAt: Math.max(known.learnedAt, fact.learnedAt),
  };
}
