import type { Features } from '../../logistic.ts';
import { SURE } from './clash.ts';
import { type Cues, exchangeCues, isAlone, wordingCues } from './cues.ts';
import { type Edit, editOf, type Side } from './edit.ts';
import { type Exchange, findAlteredCommand, findDroppedItem, findExchange } from './exchange.ts';
import type { ParsedText } from './parse.ts';
import { isDivider, isOneOfMany, mayHaveSeveral, namesTheOneInUse, placeOf, takesOneFigure } from './place.ts';
import { findDenial, isLooseDenial } from './polarity.ts';
import { findReplacement } from './replacement.ts';
import { findSwap, swapReason } from './swaps.ts';
import { isContent, isLiteral, quote, type Token } from './tokens.ts';

/** What speaks for and against a clash between two texts. */
export interface Evidence {
  features: Features;
  /** What differs. Unset when nothing does that could be a clash. */
  reason?: string;
  /** It is of a kind that may retire a fact: a like-for-like swap, a plain denial or an announced change. */
  isPlain: boolean;
}

const PLAIN_RIVALS = new Set(['runner', 'tool', 'moved path']);
const SIBLINGS = [
  'exchange of the key for a neighbour',
  'words echo both values',
  'only examples differ',
  'other section',
];
/** Here both values may well hold, so it takes a grammar rule to be sure. */
const LEFT_TO_RULES = [
  'exchange in a ban',
  'exchange in a bare sentence',
  'exchange in a short sentence',
  'exchange in an open list',
  'exchange in the past',
  'exchange of the number of a thing',
  'exchange of the subject or case',
];
const BLURRING = ['words replaced', 'more values replaced', 'words echo one value', 'other label'];

function mayBeSiblings(cues: Cues): boolean {
  // "Generated files: `a.ts`" may be one item of a list, but "Unit tests: `npm test`" has one answer.
  const mayBeListed = cues['bare values under a plural'] && !cues['exchange of runner'] && !cues['exchange of tool'];
  return Boolean(mayBeListed) || SIBLINGS.some((cue) => cues[cue]);
}

function isLikeForLike(exchange: Exchange | undefined, cues: Cues): boolean {
  if (!exchange?.isInPlace || mayBeSiblings(cues)) return false;
  if (LEFT_TO_RULES.some((cue) => cues[cue])) return false;
  const areRivals = PLAIN_RIVALS.has(exchange.kind) || cues['exchange of a version'];
  return Boolean(cues['exchange alone'] || (areRivals && !BLURRING.some((cue) => cues[cue])));
}

/** Most cues are absent, and copying those too would take a quarter of a comparison's time. */
function addShown(target: Cues, cues: Cues): void {
  for (const name in cues) if (cues[name]) target[name] = Number(cues[name]);
}

/** Whether the swapped value is one of several that can hold at once, or picks out the thing that is spoken of. */
function leavesRoomForBoth({ kind, before }: Exchange, earlier: ParsedText): boolean {
  const place = placeOf(earlier.tokens, before);
  if (kind === 'figure' && place.zone === 'subject' && !place.isEntry && !before.some(({ inCode }) => inCode))
    return true;
  // A number after a name is its version, and one after "port" or "return" picks out one of many.
  const lead = place.before.at(-1);
  const isAmount =
    before.some(({ kind, word }) => kind === 'quantity' || (kind === 'number' && !word.includes('.'))) &&
    !(lead && (isLiteral(lead) || /^(?:port|version|returns?)$/.test(lead.word)));
  if (isAmount || before.some(({ word }) => word.endsWith('+'))) return false;
  const isInProse =
    kind === 'figure' && place.zone === 'rest' && !place.isEntry && !before.some(({ inCode }) => inCode);
  return (
    isOneOfMany(place) ||
    (isInProse && !namesTheOneInUse(place)) ||
    (place.isNegated && kind === 'figure' && !place.isEntry)
  );
}

function mayTakeSeveral(figure: readonly Token[], { tokens }: ParsedText): boolean {
  const place = placeOf(tokens, figure);
  return !place.isEntry && place.zone !== 'heading' && !figure.some(({ inCode }) => inCode) && !takesOneFigure(place);
}

function isOtherCase({ kind, before }: Exchange, { differences }: Edit, { tokens }: ParsedText): boolean {
  if (kind !== 'figure' || differences.length !== 2 || tokens.some((token) => token.inCode || isDivider(token)))
    return false;
  const other = differences.find((difference) => !difference.before.includes(before[0] as Token));
  if (!other || other.before.length === 0 || other.after.length === 0) return false;
  return (
    placeOf(tokens, before).zone === 'subject' ||
    /^(?:for|in|on)$/.test(placeOf(tokens, other.before).preposition?.word ?? '')
  );
}

/** Whether the two values are rivals, and yet could hold at once. */
function mayBothHold({ kind, before, after }: Exchange, earlier: ParsedText, later: ParsedText): boolean {
  if (kind === 'figure') return mayTakeSeveral(before, earlier) || mayTakeSeveral(after, later);
  const isCode = before.some((token) => token.inCode || token.kind === 'path');
  return !isCode && mayHaveSeveral(placeOf(earlier.tokens, before));
}

export function evidenceOf(earlier: ParsedText, later: ParsedText): Evidence | undefined {
  const edit = editOf(earlier, later);
  const exchange = findExchange(edit);
  const seen: Cues = wordingCues(edit);
  if (exchange) addShown(seen, exchangeCues(exchange, edit));
  const stated = findReplacement(earlier, later) ?? findDenial(earlier, later);
  if (!stated && exchange && (isAlone(edit) || later.event?.kind === 'added') && leavesRoomForBoth(exchange, earlier))
    return undefined;
  if (!stated && later.adds && !earlier.adds && !earlier.tokens.some(({ word }) => word === 'only')) return undefined;
  const finding = stated ?? (mayBeSiblings(seen) ? undefined : findSwap(earlier, later, edit.differences));
  // "Python 3.11 for the API" and "Python 3.12 for the worker", or "2.1 added streams" and "2.2 added batches".
  if (!finding && exchange && isOtherCase(exchange, edit, earlier)) return undefined;
  const command = exchange ? undefined : findAlteredCommand(edit);
  const dropped = findDroppedItem(edit);
  const isDenied = !finding && isLooseDenial(earlier, later);
  const isCleared = !finding && edit.differences.every(({ before, after }) => before.length > 0 && after.length > 0);
  const isPlain = finding?.confidence === SURE || (!stated && isLikeForLike(exchange, seen));
  const cues: Cues = {
    'of a plain kind': isPlain,
    'altered command': command !== undefined,
    'dropped item': dropped !== undefined,
    'denial in other words': isDenied,
    'rule finds a change or denial': stated !== undefined,
    'rule finds a clash': finding !== undefined,
    'rule is sure': finding?.confidence === SURE,
    'rule clears a bare sentence': isCleared && Boolean(seen['exchange in a bare sentence']),
    'rule clears a short sentence': isCleared && Boolean(seen['exchange in a short sentence']),
    'rule clears an open list': isCleared && Boolean(seen['exchange in an open list']),
  };
  // "Shard 1" and "Shard 2" are two things, whatever is said of them.
  const swap = seen['exchange of the number of a thing'] ? undefined : (exchange ?? command);
  const reason =
    finding?.reason ??
    (isDenied ? wholeReason(earlier, later) : undefined) ??
    (swap && swapReason(swap, placeOf(earlier.tokens, swap.before))) ??
    (dropped && `the list no longer has ${quote([dropped])}`);
  const isOpen = !stated && exchange !== undefined && mayBothHold(exchange, earlier, later);
  const isNarrowed = !stated && exchange !== undefined && narrowsTheCase(exchange, edit);
  const features: Record<string, number> = {};
  addShown(features, seen);
  addShown(features, cues);
  return { features, reason, isPlain: isPlain && !isNarrowed && !isOpen && !earlier.isHedged && !later.isHedged };
}

function wholeReason(earlier: ParsedText, later: ParsedText): string {
  return `it said "${quote(earlier.tokens)}", now "${quote(later.tokens)}"`;
}

const SCOPING = /^(?:for|in|on|at|under|inside|during|when|while|if|unless)$/;

/**
 * Whether only one text says which case it is about, before the value ("the session cache is") or after it ("in
 * staging"). Both may then hold, however alike the values are.
 */
function narrowsTheCase({ before, after }: Exchange, { lost, gained }: Edit): boolean {
  return namesACase(lost, before) || namesACase(gained, after);
}

function namesACase({ tokens, prose, values }: Side, value: readonly Token[]): boolean {
  const words = tokens.filter(isContent);
  const valueAt = words.findIndex((token) => value.includes(token));
  const own = [...prose, ...values.filter((token) => !token.inCode && !value.includes(token))];
  return own.some((token) => {
    const at = words.indexOf(token);
    return (
      at < valueAt ||
      words
        .slice(valueAt, at)
        .slice(-2)
        .some(({ word }) => SCOPING.test(word))
    );
  });
}
