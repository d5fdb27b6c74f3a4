import type { Features } from '../../logistic.ts';
import { SURE } from './clash.ts';
import { type Cues, wordingCues } from './cues.ts';
import { editOf } from './edit.ts';
import { type Exchange, findAlteredCommand, findDroppedItem, findExchange } from './exchange.ts';
import { exchangeCues } from './exchange-cues.ts';
import { narrowsTheCase } from './narrowing.ts';
import { placeOf } from './place.ts';
import { findDenial, isLooseDenial } from './polarity.ts';
import { findReplacement } from './replacement.ts';
import type { Statement } from './statement.ts';
import { findSwap, swapReason } from './swaps.ts';
import { quote } from './tokens.ts';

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

export function evidenceOf(earlier: Statement, later: Statement): Evidence {
  const edit = editOf(earlier, later);
  const exchange = findExchange(edit);
  const seen: Cues = wordingCues(edit);
  if (exchange) addShown(seen, exchangeCues(exchange, edit));
  const stated = findReplacement(earlier, later) ?? findDenial(earlier, later);
  const finding = stated ?? (mayBeSiblings(seen) ? undefined : findSwap(earlier, later, edit.differences));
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
  const isNarrowed = !stated && exchange !== undefined && narrowsTheCase(exchange, edit);
  const features: Record<string, number> = {};
  addShown(features, seen);
  addShown(features, cues);
  return { features, reason, isPlain: isPlain && !isNarrowed && !earlier.isHedged && !later.isHedged };
}

export function wholeReason(earlier: Statement, later: Statement): string {
  return `it said "${quote(earlier.tokens)}", now "${quote(later.tokens)}"`;
}
