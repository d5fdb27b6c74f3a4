import { stemmer } from 'stemmer';
import { type Clash, clash, LIKELY, POSSIBLE, SURE } from './clash.ts';
import { isTopical, type ParsedText } from './parse.ts';
import { endsClause } from './place.ts';
import { isContent, quote, type Token } from './tokens.ts';
import { CONDITIONS, COPULAS, MODALS, NEGATIONS, OPPOSITES, PAST, PREPOSITIONS } from './vocabulary.ts';

/** One clause, as what it is about and whether it says yes or no to that. */
interface Claim {
  stems: string[];
  denied: boolean;
  tokens: Token[];
}

const MOST_CLAIMS = 12;
const USE = stemmer('use');

function isUnstressed({ word }: Token): boolean {
  return MODALS.has(word) || COPULAS.has(word) || /^(?:we|you|always|ever|any)$/.test(word);
}

function claimOf(tokens: Token[]): Claim {
  const claim: Claim = { stems: [], denied: false, tokens };
  let inCondition = false;
  tokens.forEach((token, index) => {
    if (token.word === ',') inCondition = false;
    if (CONDITIONS.has(token.word) && !token.inCode) inCondition = true;
    if (!isContent(token) || (isUnstressed(token) && !token.inCode)) return;
    const opposite = OPPOSITES.get(token.stem);
    const next = tokens[index + 1]?.word ?? '';
    // "When the cache is disabled" is another case, and "for disabled users" another scope, not a denial.
    const qualifies =
      inCondition ||
      tokens
        .slice(Math.max(0, index - 2), index)
        .some(({ word }) => /^(?:for|on|in|of|with)$/.test(word) && next !== '');
    const denies =
      NEGATIONS.has(token.word) &&
      !token.inCode &&
      !/^(?:only|just|all|every|always|more|less|later|longer)$/.test(next);
    if (denies && !inCondition) {
      claim.denied = !claim.denied;
      // "Avoid X" and "No X" are "do not use X".
      if (claim.stems.length === 0 && /^(?:avoid|no)$/.test(token.word) && !next.endsWith('ing')) claim.stems.push(USE);
    } else if (opposite !== undefined && !qualifies && isPredicate(tokens, index)) {
      claim.denied = !claim.denied;
      claim.stems.push(opposite);
    } else claim.stems.push(token.stem);
  });
  return claim;
}

/** "Caching is disabled" and "disable caching" deny something; "log disabled accounts" does not. */
function isPredicate(tokens: Token[], index: number): boolean {
  const token = tokens[index];
  const next = tokens[index + 1];
  if (next === undefined || !isContent(next) || PREPOSITIONS.has(next.word) || CONDITIONS.has(next.word)) return true;
  return /^(?:disable|exclude|forbid|disallow|reject)s?$/.test(token?.word ?? '') || tokens[index - 1]?.word === 'turn';
}

/** A heading stays with its clause, so that "Staging: never deploy" is not held against "Production: deploy". */
function claimsOf({ tokens }: ParsedText): Claim[] {
  const clauses: Token[][] = [[]];
  for (const token of tokens) {
    if (endsClause(token) && token.word !== ':') clauses.push([]);
    else clauses.at(-1)?.push(token);
  }
  return clauses
    .slice(0, MOST_CLAIMS + 1)
    .map(claimOf)
    .filter((claim) => claim.stems.length > 0);
}

function sameMatter(first: Claim, second: Claim): boolean {
  return first.stems.length === second.stems.length && first.stems.every((stem, index) => stem === second.stems[index]);
}

/** "Never use Redis" also denies "use Redis for sessions". */
function covers(denial: Claim, other: Claim): boolean {
  const next = other.stems[denial.stems.length];
  if (!denial.denied || next === undefined || denial.stems.length < 2) return false;
  return (
    /^(?:for|in|on|as|to|when|with|at)$/.test(next) && denial.stems.every((stem, index) => stem === other.stems[index])
  );
}

function hasReservation({ tokens }: ParsedText): boolean {
  return tokens.some(({ word }) => /^(?:but|except|unless|only|however)$/.test(word));
}

function countDenials({ tokens }: Claim): number {
  return tokens.filter((token) => NEGATIONS.has(token.word)).length;
}

/** Finds a claim that one text makes and the other denies. */
export function findDenial(earlier: ParsedText, later: ParsedText): Clash | undefined {
  const olds = claimsOf(earlier);
  const news = claimsOf(later);
  for (const old of olds) {
    for (const fresh of news) {
      if (old.denied === fresh.denied) continue;
      const reason = (): string => `it said "${quote(old.tokens)}", now "${quote(fresh.tokens)}"`;
      if (sameMatter(old, fresh)) {
        const restIsKept =
          olds.length === news.length &&
          olds.length <= MOST_CLAIMS &&
          olds.every((claim) => news.some((other) => sameMatter(claim, other)));
        const isEvent = old.tokens.some((token) => PAST.has(token.word));
        const isPlain = countDenials(old) + countDenials(fresh) <= 2 && !isEvent;
        const isExplained = olds.length === 1 && fresh === news[0] && later.ends && !hasReservation(later);
        if ((restIsKept || isExplained) && isPlain) return clash(SURE, reason());
        // A bare later clause, such as "do not edit it", may be about something else in each text.
        if (restIsKept || (old === olds[0] && fresh === news[0]) || old.stems.length > 3)
          return clash(LIKELY, reason());
      } else if (covers(fresh, old)) {
        return clash(later.ends && olds.length === 1 && news.length === 1 ? SURE : POSSIBLE, reason());
      } else if (covers(old, fresh)) return clash(POSSIBLE, reason());
    }
  }
  return undefined;
}

/** "Do not amend commits" opens with its denial, whereas "a choice, not an accident" only adds one. */
function opensWithDenial({ tokens, denied }: Claim): boolean {
  const body = tokens.slice(tokens.findIndex(({ word }) => word === ':') + 1);
  return denied && body.slice(0, 4).some(({ word, inCode }) => !inCode && /^(?:not|never)$/.test(word));
}

function deniesInOtherWords(denier: ParsedText, other: ParsedText): boolean {
  const others = claimsOf(other);
  if (others.some(({ tokens }) => tokens.some(({ word }, at) => NEGATIONS.has(word) && tokens[at - 1]?.word !== 'to')))
    return false;
  return claimsOf(denier)
    .filter(opensWithDenial)
    .some(({ tokens }) => {
      const topics = tokens.filter((token) => isTopical(token) && !NEGATIONS.has(token.word));
      const shared = topics.filter(({ stem }) => other.topics.has(stem)).length;
      return shared >= 3 && shared * 3 >= topics.length * 2;
    });
}

/** Whether one text forbids most of what the other, which denies nothing, speaks of. */
export function isLooseDenial(earlier: ParsedText, later: ParsedText): boolean {
  return deniesInOtherWords(earlier, later) || deniesInOtherWords(later, earlier);
}
