import { isTool } from '../../../language/families.ts';
import { type Edit, isExample, isValue, partsOf, type Side } from './edit.ts';
import { isDivider, placeOf } from './place.ts';
import { isTopical } from './statement.ts';
import { isFigure, type Token } from './tokens.ts';
import { COPULAS } from './vocabulary.ts';

/** Features of a pair of texts, by the names that their weights have. */
export type Cues = Record<string, number | boolean>;

/** From 0 to 1. Counts matter most while they are small. */
export const few = (count: number): number => Math.log2(1 + Math.min(count, 7)) / 3;

export const isCode = (token: Token): boolean => token.inCode || token.kind === 'path';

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

export function ownHeading(side: Side): Token[] {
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
