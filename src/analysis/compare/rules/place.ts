import { isContent, type Token } from './tokens.ts';
import {
  CONDITIONS,
  COPULAS,
  FIXING,
  LISTING,
  MODALS,
  NEEDING,
  NEGATIONS,
  OPPOSITES,
  OTHER_VERBS,
  PAST,
  PLACING,
  PREPOSITIONS,
  PRONOUNS,
  SETTINGS,
  USING,
} from './vocabulary.ts';

/** Where a phrase stands in its clause, as far as word lists can tell without a parser. */
export interface Place {
  /** A heading is what comes before the colon or dash of a list entry. */
  zone: 'heading' | 'subject' | 'condition' | 'rest';
  /** The clause up to the phrase, and from its end. */
  before: Token[];
  after: Token[];
  /** The nearest verb before the phrase, and the nearest preposition after that verb. */
  verb?: Token;
  preposition?: Token;
  /** The clause follows a heading: "Line length: 88". */
  isEntry: boolean;
  /** Everything before that colon or dash. */
  heading: Token[];
  isNegated: boolean;
  isPast: boolean;
}

export function isDivider(token: Token | undefined): boolean {
  return token !== undefined && !token.inCode && /^[:—–|→-]$/.test(token.word);
}

export function endsClause(token: Token): boolean {
  return isDivider(token) || (!token.inCode && /^(?:[.;!]|but)$/.test(token.word));
}

function isAuxiliary({ word, inCode }: Token): boolean {
  return !inCode && (COPULAS.has(word) || MODALS.has(word) || PAST.has(word) || word === 'has' || word === 'have');
}

function couldBeVerb({ stem, kind, inCode }: Token): boolean {
  if (inCode || (kind !== 'word' && stem !== 'go')) return false;
  return USING.has(stem) || NEEDING.has(stem) || LISTING.has(stem) || PLACING.has(stem) || OTHER_VERBS.has(stem);
}

/** Most of these verbs are nouns too ("the build", "unit tests"), so the word before decides. */
function isVerbAt(clause: readonly Token[], index: number): boolean {
  const token = clause[index];
  const previous = clause[index - 1];
  if (token === undefined) return false;
  if (isAuxiliary(token)) return true;
  if (!couldBeVerb(token) || previous?.kind === 'article') return false;
  if (previous === undefined) return !hasLaterMainVerb(clause);
  if (
    PRONOUNS.has(previous.word) ||
    isAuxiliary(previous) ||
    /^(?:always|never|not|only|and|or|then|,)$/.test(previous.word)
  )
    return true;
  if (PREPOSITIONS.has(previous.word)) return false;
  if (/^(?:tests|checks|logs|imports|exports|commits|reviews|names)$/.test(token.word)) {
    // Usually plural nouns, unless an object follows.
    const next = clause[index + 1];
    return next !== undefined && next.kind !== 'word' && next.kind !== 'mark';
  }
  const followsImperative = index === 1 && couldBeVerb(previous) && !/(?:s|ing)$/.test(previous.word);
  return !followsImperative && (token.word === 'use' || /(?:s|ed)$/.test(token.word) || previous.word.endsWith('s'));
}

/** "Build 12 is green" opens with a noun, "Build images that are small" with a verb. */
function hasLaterMainVerb(clause: readonly Token[]): boolean {
  for (const token of clause.slice(1)) {
    if (CONDITIONS.has(token.word) || /^(?:and|so|[,(])$/.test(token.word)) return false;
    if (isAuxiliary(token) || /^(?:uses|runs|exists|depends|lives|needs|requires)$/.test(token.word)) return true;
  }
  return false;
}

/** The clause without an opening "If …," or "For …,". Undefined while that opening has not ended. */
function mainPart(before: Token[]): Token[] | undefined {
  const opening = before[0]?.word ?? '';
  if (!CONDITIONS.has(opening) && !PREPOSITIONS.has(opening)) return before;
  const comma = before.findIndex((token) => token.word === ',');
  return comma < 0 ? undefined : before.slice(comma + 1);
}

export function placeOf(tokens: readonly Token[], phrase: readonly Token[]): Place {
  const start = tokens.findIndex((token) => phrase.includes(token));
  const end = tokens.findLastIndex((token) => phrase.includes(token)) + 1;
  const opens = tokens.findLastIndex((token, index) => index < start && endsClause(token)) + 1;
  const closes = tokens.findIndex((token, index) => index >= end && endsClause(token));
  const main = mainPart(tokens.slice(opens, start));
  const before = main ?? tokens.slice(opens, start);
  const after = tokens.slice(end, closes < 0 ? undefined : closes);
  const clause = [...before, ...phrase, ...after];
  const verbAt = before.findLastIndex((_, index) => isVerbAt(clause, index));
  const isEntry = isDivider(tokens[opens - 1]);

  let zone: Place['zone'] = 'rest';
  if (main === undefined || before.some((token) => !token.inCode && CONDITIONS.has(token.word))) zone = 'condition';
  else if (verbAt < 0 && opens === 0 && isDivider(tokens[closes])) zone = 'heading';
  else if (verbAt < 0 && !before.some((token) => PRONOUNS.has(token.word))) {
    const subjectEnd = before.length + phrase.length;
    const aside = after.findIndex((token) => CONDITIONS.has(token.word) || token.word === '(' || token.word === ',');
    const verbFollows = after
      .slice(0, aside > 0 ? aside : undefined)
      .some((_, index) => isVerbAt(clause, subjectEnd + index));
    if (verbFollows || (!isEntry && !before.some(isContent))) zone = 'subject';
  }
  return {
    zone,
    before,
    after,
    verb: before[verbAt],
    preposition: before.slice(verbAt + 1).findLast((token) => !token.inCode && PREPOSITIONS.has(token.word)),
    isEntry,
    heading: isEntry ? tokens.slice(0, opens - 1) : [],
    isNegated: clause.some(
      (token, index) =>
        !token.inCode &&
        ((index < before.length && NEGATIONS.has(token.word)) ||
          /^(?:allow|includ|accept|enabl)$/.test(OPPOSITES.get(token.stem) ?? '')),
    ),
    isPast: before.some(
      (token, index) =>
        PAST.has(token.word) || (/[^e]ed$/.test(token.word) && PRONOUNS.has(before[index - 1]?.word ?? '')),
    ),
  };
}

const ONE_OF_MANY =
  /\b(?:support(?:s|ed)?|works?|compatible|tested|verified|validated|certified|available|affects?|affected|released|published|vulnerable|accepts?|allows?|blocks?|handles?|exposes?|offers?|provides?|serves?|understands?|speaks?|covers?|includes?|maintains?|backports?|fails?|crashes|breaks|broken|flaky|reproduces|can|may|(?:builds?|binary|binaries|images?|wheels?) for|fine to|matrix|(?:library|sdk|package|gem|crate|plugin|cli) (?:runs|builds|compiles|targets))\b|^(?:some|1|many|several|a few|we have \w+s)\b/;
const ONLY_ONE =
  /\b(?:only|minimum|maximum|oldest|newest|latest|least|most|up to|from|since|default|or|and|exactly|above|later)\b|\d\+/;

/** Tests can run on several platforms and with several versions, but they have one runner. */
const TESTED_ON =
  /\b(?:we|i|ci|also) tests?\b|\btests? (?:run |pass )?in\b|\btests?\b.{0,200}\b(?:(?:on|against|under|across)\b|with \S+$)/;
/** In "the work queue is" and "the support channel is", those words only name the subject. */
const PART_OF_SUBJECT = /\b(?:support|work|block|handle|offer|cover|include|backport) (?=(?:\S+ ){1,2}is\b)/g;

/** Whether the clause says what something supports, works with or is tested on, where several values hold at once. */
export function isOneOfMany({ before, after, isEntry, heading }: Place): boolean {
  const wordsOf = (tokens: Token[]): string => tokens.flatMap(({ word, inCode }) => (inCode ? [] : word)).join(' ');
  const words = wordsOf([...before, ...after]);
  if (isEntry)
    return (
      /^(?:supported|supports|(?:tested|works|compatible)(?: \w+)?)$/.test(wordsOf(heading)) && !ONLY_ONE.test(words)
    );
  const lead = wordsOf(before).replace(PART_OF_SUBJECT, '');
  return (ONE_OF_MANY.test(lead) || TESTED_ON.test(lead)) && !ONLY_ONE.test(words);
}

/**
 * Whether a sentence says which one version or port is in use. With any other verb ("the leak occurs on Node 20", "it
 * implements OAuth 2.0"), the same may be said of another.
 */
export function namesTheOneInUse({ before, after, verb, preposition }: Place): boolean {
  if (ONLY_ONE.test([...before, ...after].map(({ word }) => word).join(' '))) return true;
  if (!verb) return !before.slice(1, -1).some(({ kind, word }) => kind === 'word' && /[^s]s$/.test(word));
  const isDescribed = preposition !== undefined && before.indexOf(preposition) > before.indexOf(verb) + 1;
  return COPULAS.has(verb.word) ? !isDescribed : !LISTING.has(verb.stem) && preposition?.word !== 'against';
}

/** Alerts can go to two places, services be written in two languages, and an app run in two regions. */
export function mayHaveSeveral({ verb, preposition, isEntry }: Place): boolean {
  const words = `${verb?.stem} ${preposition?.word}`;
  return !isEntry && /^(?:(?:goe?|sen[dt]|deploi) to|(?:write|run) in)$/.test(words);
}

/** Whether a sentence gives a figure as the only one of its kind. Any other verb may well hold of two figures at once. */
export function takesOneFigure({ before, after, verb, preposition }: Place): boolean {
  const words = [...before, ...after].map(({ word }) => word);
  if (words.some((word) => (SETTINGS.has(word) && word !== 'version') || word === 'only' || word === '=')) return true;
  if (!verb) return false;
  if (COPULAS.has(verb.word)) return preposition?.word !== 'for';
  // "Sessions expired after an hour" is past, unlike "logs are kept for a month".
  if (/[^e]ed$/.test(verb.word) && !before.some(isAuxiliary)) return false;
  // "Has 10 connections" counts them all, while "has Python 3.11" names one.
  if (verb.stem === 'have') return before.at(-1) === verb;
  return FIXING.has(verb.stem) || (verb.stem === 'run' && before[0]?.word === 'we' && !preposition);
}
