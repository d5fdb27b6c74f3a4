import { stemmer } from 'stemmer';
import { familiesOf } from '../../../language/families.ts';
import { type Clash, clash, LIKELY, POSSIBLE, SURE } from './clash.ts';
import { areUnrelatedTools, haveSameShape, likenessOf, mayDescribe } from './likeness.ts';
import { isTopical, type ParsedText } from './parse.ts';
import { endsClause, placeOf } from './place.ts';
import { isContent, isFigure, isLiteral, quote, stemsOf, type Token } from './tokens.ts';
import { LINKING, NEGATIONS } from './vocabulary.ts';

function contextOf(tokens: readonly Token[], without: readonly Token[] = []): Set<string> {
  return new Set(
    tokens
      .filter((token) => isTopical(token) && !LINKING.has(token.stem) && !without.includes(token))
      .map((token) => token.stem),
  );
}

export function roleWords(values: readonly Token[]): Set<string> {
  return new Set(values.flatMap((token) => familiesOf(token.word)).flatMap((family) => family.role.map(stemmer)));
}

type Fit = 'equal' | 'wider' | 'narrower' | 'apart';

/** How the first context relates to the second. Words that only name the values' role make no difference. */
function fitOf(first: Set<string>, second: Set<string>, values: readonly Token[]): Fit {
  const role = roleWords(values);
  const onlyFirst = [...first].filter((stem) => !second.has(stem));
  const onlySecond = [...second].filter((stem) => !first.has(stem));
  if ([...onlyFirst, ...onlySecond].every((stem) => role.has(stem))) return 'equal';
  if (onlyFirst.length === 0) return 'wider';
  return onlySecond.length === 0 ? 'narrower' : 'apart';
}

/** Where a phrase occurs among the tokens, with the version that follows it. */
function locate(tokens: readonly Token[], phrase: readonly Token[]): Token[] | undefined {
  const content = tokens.filter(isContent);
  const start = content.findIndex((_, at) => phrase.every((token, index) => content[at + index]?.stem === token.stem));
  if (phrase.length === 0 || start < 0) return undefined;
  const next = content[start + phrase.length];
  return content.slice(start, start + phrase.length + (next !== undefined && isFigure(next) ? 1 : 0));
}

function isPlainAffirmation({ tokens }: ParsedText): boolean {
  return !tokens.some((token) => NEGATIONS.has(token.word) || endsClause(token));
}

/** How sure it is that `other` affirms what `chooser` turns down by name. */
function affirmsRejected(chooser: ParsedText, other: ParsedText): number {
  const { choice } = chooser;
  const held = choice && locate(other.tokens, choice.rejected);
  if (choice === undefined || held === undefined || !isPlainAffirmation(other)) return 0;
  if (locate(other.tokens, choice.chosen) !== undefined && locate(choice.rejected, choice.chosen) === undefined)
    return 0;
  // "Prefer A over B" and "prefer B over C" are one ranking.
  const next = other.choice;
  if (next && !next.announced && !choice.announced && stemsOf(next.rejected) !== stemsOf(choice.chosen)) return 0;
  const place = placeOf(other.tokens, held);
  if (place.zone === 'condition' || place.isPast) return 0;
  const context = contextOf(choice.context);
  const fit = fitOf(context, contextOf(other.tokens, held), [...held, ...choice.chosen]);
  if (fit === 'equal') return SURE;
  const isUsed = place.verb !== undefined && LINKING.has(place.verb.stem) && place.zone === 'rest';
  if (fit === 'narrower') return choice.announced ? LIKELY : POSSIBLE;
  if (fit === 'apart' || (context.size === 0 && !isUsed)) return 0;
  // An unqualified switch covers every use of the tool by the team, but perhaps not by one named service.
  const isTeamUse = isUsed && place.preposition === undefined && contextOf(place.before).size === 0;
  return context.size === 0 && isTeamUse && choice.announced && held.some(isLiteral) ? SURE : LIKELY;
}

/** What a statement names besides a context: the "Redis" of "The job queue is Redis". */
function namedValue(statement: ParsedText, context: Set<string>): Token[] {
  return (
    statement.choice?.chosen ??
    statement.tokens.filter((token) => !context.has(token.stem) && contextOf([token]).size > 0)
  );
}

/** "We moved the job queue to RabbitMQ" against whatever the other text gives as the job queue. */
function givesOtherValue(chooser: ParsedText, other: ParsedText): { confidence: number; held: Token[] } | undefined {
  const { choice } = chooser;
  if (!choice?.announced || !isPlainAffirmation(other)) return undefined;
  const context = contextOf(choice.context);
  const rest = namedValue(other, new Set([...context, ...roleWords(choice.chosen)]));
  const literals = rest.filter((token) => isLiteral(token) || familiesOf(token.word).length > 0);
  const held = literals.length > 0 ? literals : rest;
  const isNew = (side: Token[], opposite: Token[]): Token[] =>
    side.filter((token) => !opposite.some(({ stem }) => stem === token.stem));
  const swap = { before: isNew(held, choice.chosen), after: isNew(choice.chosen, other.tokens) };
  const likeness = likenessOf(swap);
  if (likeness === undefined || likeness.kind === 'word' || mayDescribe(swap)) return undefined;
  const shared = choice.chosen.filter((token) => !swap.after.includes(token));
  const otherContext = contextOf(
    other.tokens,
    other.tokens.filter((token) => held.includes(token) || shared.some(({ stem }) => stem === token.stem)),
  );
  if (fitOf(context, otherContext, [...held, ...choice.chosen]) !== 'equal') return undefined;
  const place = placeOf(other.tokens, held);
  if (place.zone === 'condition' || place.isPast) return undefined;
  if (context.size === 0) {
    if (likeness.kind === 'figure') return shared.length > 0 ? { confidence: SURE, held } : undefined;
    if (likeness.kind !== 'family') return undefined;
    return { confidence: likeness.family.onePer === 'project' ? SURE : POSSIBLE, held };
  }
  // "We moved billing to AWS" leaves "Billing uses Postgres" alone, but "the queue is X" has one answer.
  const isAnswer = place.verb?.word === 'is' && place.preposition === undefined && other.choice === undefined;
  if (likeness.kind === 'family' || likeness.kind === 'figure' || haveSameShape(swap))
    return { confidence: SURE, held };
  const isRole = [...context].some((stem) => roleWords([...held, ...choice.chosen]).has(stem));
  if (isRole) return { confidence: SURE, held };
  if (areUnrelatedTools(swap) || held.some(({ word }) => familiesOf(word).some((family) => !family.isTool)))
    return undefined;
  return { confidence: isAnswer ? SURE : LIKELY, held };
}

/** Finds that one text moves away from, or turns down, what the other says holds. */
export function findReplacement(earlier: ParsedText, later: ParsedText): Clash | undefined {
  const forward = affirmsRejected(later, earlier);
  if (forward > 0 && later.choice !== undefined) {
    return clash(forward, `${quote(later.choice.chosen)} takes the place of ${quote(later.choice.rejected)}`);
  }
  const backward = affirmsRejected(earlier, later);
  if (backward > 0 && earlier.choice !== undefined) {
    return clash(backward, `it chose ${quote(earlier.choice.chosen)}, now ${quote(earlier.choice.rejected)} again`);
  }
  const moved = givesOtherValue(later, earlier);
  if (moved !== undefined && later.choice !== undefined) {
    // It names some other thing as the one it left, so the earlier value may still be in use.
    const leftAnother = later.choice.rejected.length > 0 && stemsOf(later.choice.rejected) !== stemsOf(moved.held);
    return clash(
      leftAnother ? Math.min(moved.confidence, LIKELY) : moved.confidence,
      `it said ${quote(moved.held)}, now ${quote(later.choice.chosen)}`,
    );
  }
  const restated = givesOtherValue(earlier, later);
  if (restated === undefined || earlier.choice === undefined) return undefined;
  return clash(restated.confidence, `it said ${quote(earlier.choice.chosen)}, now ${quote(restated.held)}`);
}
