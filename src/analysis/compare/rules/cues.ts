import { isTool } from '../../../language/families.ts';
import { type Edit, isExample, isValue, partsOf, type Side } from './edit.ts';
import type { Exchange } from './exchange.ts';
import { isTopical } from './parse.ts';
import { isDivider, type Place, placeOf } from './place.ts';
import { roleWords } from './replacement.ts';
import { isFigure, stemsOf, type Token } from './tokens.ts';
import { COLLECTING, COPULAS, LISTING, SETTINGS } from './vocabulary.ts';

/** Features of a pair of texts, by the names that their weights have. */
export type Cues = Record<string, number | boolean>;

/** From 0 to 1. Counts matter most while they are small. */
const few = (count: number): number => Math.log2(1 + Math.min(count, 7)) / 3;

const isCode = (token: Token): boolean => token.inCode || token.kind === 'path';

/** In "Lint: `make lint`" and "Test: `make test`" the words change with the value: they are two entries. */
function echoes({ values, tokens }: Side, other: Side): boolean {
  const parts = values
    .slice(0, 8)
    .filter((token) => isCode(token) && !isFigure(token) && !isTool(token.word))
    .flatMap(partsOf);
  const theirs = new Set(other.tokens.map(({ stem }) => stem));
  return tokens.some(
    (token) =>
      !isCode(token) &&
      token.stem.length > 1 &&
      !theirs.has(token.stem) &&
      parts.some((part) => (token.stem.length < 4 ? part === token.word : part.startsWith(token.stem.slice(0, 4)))),
  );
}

const isTrailMark = ({ word, inCode }: Token): boolean => word === '>' && !inCode;

function isInOtherSection({ tokens }: Side, sharedHeading: readonly Token[]): boolean {
  const end = tokens.findIndex(({ word, inCode }) => word === ':' && !inCode);
  const isTag = tokens.some(({ word, inCode }) => word === '<' && !inCode);
  return end >= sharedHeading.length && !isTag && tokens.slice(1, end).some(isTrailMark);
}

const ownOf = ({ values, prose }: Side): Token[] => [...values, ...prose];

function ownHeading(side: Side): Token[] {
  return ownOf(side).filter((token) => side.heading.some(({ stem }) => stem === token.stem));
}

/** "The upload timeout is" is about something else than "the timeout is". */
function hasOwnSubject(side: Side): boolean {
  const own = new Set(ownOf(side));
  const first = side.tokens.find((token) => own.has(token));
  if (first === undefined || isCode(first)) return false;
  const { zone, after, isEntry } = placeOf(side.tokens, [first]);
  return (
    zone === 'subject' &&
    !isEntry &&
    after.slice(0, 4).some(({ word }) => COPULAS.has(word) || /^(?:uses|has|runs)$/.test(word))
  );
}

/** "For unit tests" and "in Go" limit what is said to one case. */
function hasOwnScope(side: Side): boolean {
  const own = new Set(ownOf(side));
  return side.tokens.some(
    (token, index) => own.has(token) && !token.inCode && /^(?:for|in)$/.test(side.tokens[index - 1]?.word ?? ''),
  );
}

export function wordingCues({ lost, gained, kept, sharedHeading }: Edit): Cues {
  const own = [ownOf(lost), ownOf(gained)] as const;
  const [least, most] = [Math.min(own[0].length, own[1].length), Math.max(own[0].length, own[1].length)];
  const labels = [lost, gained].filter((side) => ownHeading(side).some((token) => !isCode(token))).length;
  const echoing = Number(echoes(lost, gained)) + Number(echoes(gained, lost));
  const isOneEntry = sharedHeading.length > 0 && ownHeading(lost).length + ownHeading(gained).length === 0;
  const lastHeading = sharedHeading.slice(sharedHeading.slice(0, -1).findLastIndex(isDivider) + 1);
  // The importer puts a rule after the headings above it, which many rules share.
  const isSection =
    lastHeading.some(isTrailMark) || (lastHeading.filter(isTopical).length > 4 && !lastHeading.some(isCode));
  const isList = isSection || /[^su]s$/.test(lastHeading.findLast(isTopical)?.word ?? '');
  const body = [...kept, ...own[0], ...own[1]];
  const valueShare = body.filter(isValue).length / (body.length || 1);
  return {
    'share of the shorter kept': kept.length / (kept.length + least || 1),
    'share of the longer kept': kept.length / (kept.length + most || 1),
    'words kept': few(kept.filter((token) => !isCode(token)).length),
    'words replaced': few(Math.min(lost.prose.length, gained.prose.length)),
    'more values replaced': few(Math.max(0, Math.min(lost.values.length, gained.values.length) - 1)),
    'other scope': [lost, gained].every(hasOwnScope),
    'only adds': own[0].length === 0,
    'only drops': own[1].length === 0,
    'same heading': isOneEntry && !isSection,
    'same heading over values': isOneEntry && !isSection ? valueShare : 0,
    'other subject': [lost, gained].some(hasOwnSubject),
    'same section': isOneEntry && isSection,
    'bare values under a plural': isOneEntry && isList && kept.every(isCode),
    'other section': [lost, gained].some((side) => isInOtherSection(side, sharedHeading)),
    'other label': labels === 2,
    'longer label': labels === 1,
    'words echo both values': echoing === 2,
    'words echo one value': echoing === 1,
    'only examples differ':
      least > 0 && [lost, gained].every((side) => ownOf(side).every((token) => isExample(token, side.tokens))),
  };
}

/** Nothing but values differs, and in one way wherever it does. */
export function isAlone({ differences, lost, gained }: Edit): boolean {
  const ways = new Set(differences.map(({ before, after }) => `${stemsOf(before)}>${stemsOf(after)}`));
  return (
    ways.size === 1 &&
    lost.prose.length + gained.prose.length === 0 &&
    differences.every(({ before, after }) => [before, after].every((side) => side.length > 0 && side.every(isValue)))
  );
}

/** The text says what job the exchanged tools do: "type checking with MyPy". */
function namesRole({ before }: Exchange, { kept }: Edit): boolean {
  const role = roleWords(before);
  return kept.some(({ stem }) => role.has(stem));
}

/** "Shard 1" and "tenant 12", but not "Python 3", "port 80" or "has 12". */
function numbersThing({ before }: Exchange, place: Place): boolean {
  const noun = place.before.at(-1);
  if (noun === undefined || noun === place.verb || noun.inCode || !isTopical(noun)) return false;
  return before.every(({ word }) => /^\d+$/.test(word)) && !isTool(noun.word) && !SETTINGS.has(noun.word);
}

/** What is said of one service, or for one case, leaves room to say it of another. */
function picksCase({ zone, verb, after, before }: Place, { before: swapped }: Exchange): boolean {
  if (zone === 'heading') return !swapped.some(isCode);
  if (zone !== 'rest' || before.slice(-3).some(({ word, inCode }) => word === 'for' && !inCode)) return true;
  return verb === undefined && before[0]?.kind === 'article' && after.some(({ kind }) => kind === 'word');
}

/** Two files of one folder may well share a description. One in another folder has more likely moved there. */
function changesFolder({ kind, before, after }: Exchange): boolean {
  const [from, to] = [before, after].map((side) => stemsOf(side).replace(/[^/]*$/, ''));
  return kind === 'path' && from !== to;
}

export function exchangeCues(exchange: Exchange, edit: Edit): Cues {
  const { lost, gained, kept } = edit;
  const { kind } = exchange;
  const place = placeOf(lost.tokens, exchange.before);
  const verb = place.verb?.stem ?? '';
  const areRivals = /^(?:runner|tool|moved path|figure)$/.test(kind);
  const isOfCode = [...exchange.before, ...exchange.after].every(isCode);
  const isKey =
    (!areRivals || kind === 'figure') &&
    [lost, gained].every(({ heading }) => heading.some(isCode)) &&
    [lost, gained].some((side) => ownHeading(side).some(isCode));
  const isSentence = !place.isEntry && place.zone !== 'heading';
  const isInRole =
    kind === 'tool' && namesRole(exchange, edit) && Math.min(lost.prose.length, gained.prose.length) === 0;
  const isVersion =
    kind === 'figure' && exchange.hasSameLead && exchange.before.some(({ word }) => /\d\.\d/.test(word));
  const context = few(kept.filter((token) => !isCode(token)).length);
  const isToolInCode = kind === 'tool' && isOfCode;
  const alone = isAlone(edit);
  return {
    [`exchange of ${kind}`]: true,
    'exchange of rivals': areRivals,
    'exchange of a version': isVersion,
    'exchange of tools in their role': isInRole,
    'exchange within code': isOfCode,
    'exchange in place': exchange.isInPlace,
    'exchange alone': alone,
    'exchange of code alone, amid kept words': alone && isOfCode ? context : 0,
    'exchange of the key': isKey,
    'exchange of the key for a neighbour': isKey && !changesFolder(exchange),
    'exchange of the number of a thing': kind === 'figure' && !isOfCode && numbersThing(exchange, place),
    'exchange of the subject or case':
      picksCase(place, exchange) && !isInRole && !isVersion && !/^(?:runner|moved path)$/.test(kind) && !isToolInCode,
    'exchange in a ban': place.isNegated || placeOf(gained.tokens, exchange.after).isNegated,
    'exchange in the past': place.isPast,
    'exchange in an open list':
      !place.isEntry && (LISTING.has(verb) || COLLECTING.has(verb)) && !place.preposition && !isVersion,
    'exchange in a short sentence': isSentence && kept.length <= 4 && !isInRole && !isVersion,
    'exchange in a bare sentence': isSentence && !isOfCode && !isInRole && !isVersion,
  };
}
