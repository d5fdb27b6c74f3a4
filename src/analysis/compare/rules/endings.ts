import { type Clash, clash, LIKELY, SURE } from './clash.ts';
import { isTopical, type Statement } from './statement.ts';
import { isLiteral, type Token, tokenize } from './tokens.ts';
import { LINKING, NEGATIONS } from './vocabulary.ts';

/** A report that something came, went, was undone or changed hands. */
export interface Event {
  kind: 'added' | 'removed' | 'undone' | 'handed over';
  thing: Token[];
  /** Where it was added or removed, or who had it before. */
  from: Token[];
  /** Who has it now. */
  to: Token[];
}

/** Longer texts say more than one thing. */
const LONGEST = 200;
const WE = "(?:we|i|the team)(?: have| has| had|'ve)?(?: just| finally| also| already| completely)?";
const WAS = '(?:was|were|has been|have been|got)(?: just| finally| completely)?';
const REMOVED =
  '(?:removed|deleted|dropped|ditched|retired|decommissioned|uninstalled|killed|scrapped|sunset|sunsetted|discontinued|cancell?ed|lifted|abolished|got(?:ten)? rid of|did away with|(?:ripped|took|taken|phased) out|(?:shut|took|taken|tore|torn) down)';
const ADDED = '(?:(?:re-?)?(?:added|introduced|installed)|created|restored|reinstated|brought back|set up)';
const UNDONE = '(?:reverted|undid|undone|rolled back|backed out(?: of)?|reversed|called off|abandoned)';
const MOVE = '(?:switch|move|migration|change|upgrade|downgrade|decision|rollout)';
const WHERE = '(?: (?:from|to|in|on|for) (?<from>.+?))?(?: again| back| entirely| completely| altogether| for good)?';

const WHEN = '(?: (?:yesterday|today|recently|(?:last|this) \\w+|(?:\\w+ ){1,3}ago))?';

const EVENTS: readonly (readonly [Event['kind'], RegExp])[] = (
  [
    ['undone', `${WE} ${UNDONE} (?:the|our) ${MOVE} (?:from .+ )?to (?:use )?(?<thing>.+?)`],
    ['undone', `(?:the|our) ${MOVE} (?:from .+ )?to (?<thing>.+) ${WAS} ${UNDONE}`],
    ['undone', `${WE} ${UNDONE} (?:the|our) (?<thing>.+) ${MOVE}`],
    ['undone', `(?:the|our) (?<thing>.+) ${MOVE} ${WAS} ${UNDONE}`],
    ['removed', `${WE} ${REMOVED} (?<thing>.+?)${WHERE}`],
    ['removed', `(?<thing>.+?) (?:${WAS} ${REMOVED}|(?:is|are) (?:now )?(?:gone|over|no more)|not exists?)${WHERE}`],
    ['added', `${WE} ${ADDED} (?:back )?(?<thing>.+?)${WHERE}`],
    ['added', `(?<thing>.+?) (?:${WAS} ${ADDED}|(?:is|are) back)${WHERE}`],
    [
      'handed over',
      '(?<from>.+?) (?:has )?(?:handed|passed|transferred) (?:over |off )?(?<thing>.+?) (?:over |off |on )?to (?<to>.+?)',
    ],
    ['handed over', '(?<to>.+?) (?:took|has taken|takes|is taking) over (?:as )?(?<thing>.+?)(?: from (?<from>.+?))?'],
  ] as const
).map(([kind, source]) => [kind, new RegExp(`^${source}${WHEN}$`, 'i')]);

export const MAY_BE_EVENT = new RegExp(
  `${REMOVED}|${ADDED}|${UNDONE}|gone|over|back|no more|exist|handed|passed|transferred`,
  'i',
);
/** With any of these it is no plain report, or it names a successor and is a replacement. */
const QUALIFIED = /[;?]|\b(?:not(?! exist)|never|if|when|unless|but|except|some|might|in favou?r of|instead)\b/i;
/** Words that say what sort of thing it is, which the other text need not repeat. */
const SORT =
  /^(?:flag|feature|dependency|library|package|service|option|setting|integration|ownership|support|all|old|new)$/;
const OWNING =
  /^(?:owns?|owned|owner|maintains?|maintained|maintainer|responsible|charge|leads?|led|manages?|managed|runs)$/;

export function readEvent(text: string): Event | undefined {
  if (text.length > LONGEST || !MAY_BE_EVENT.test(text) || QUALIFIED.test(text)) return undefined;
  for (const [kind, pattern] of EVENTS) {
    const parts = pattern.exec(text)?.groups;
    if (!parts) continue;
    // The lead-in keeps a first capital from being taken for the start of a sentence.
    const named = (words = ''): Token[] => tokenize(`the ${words}`).slice(1).filter(isTopical);
    const thing = named(parts.thing);
    const core = thing.filter(({ word }) => !SORT.test(word));
    return { kind, thing: core.length > 0 ? core : thing, from: named(parts.from), to: named(parts.to) };
  }
  return undefined;
}

function mentions({ tokens }: Statement, words: readonly Token[]): boolean {
  return words.length > 0 && words.every(({ stem }) => tokens.some((token) => token.stem === stem));
}

/** What a statement says besides the given words and a bare verb. */
function restOf({ tokens }: Statement, words: readonly Token[]): Token[] {
  return tokens.filter(
    (token) =>
      isTopical(token) &&
      !LINKING.has(token.stem) &&
      !SORT.test(token.word) &&
      !words.some(({ stem }) => stem === token.stem),
  );
}

const stemsOfSet = (tokens: readonly Token[]): string => String(tokens.map(({ stem }) => stem).sort());

/** How sure it is that an event ends what `earlier` says. Zero if it does not. */
function endingConfidence(earlier: Statement, { kind, thing, from, to }: Event): number {
  if (!mentions(earlier, thing) || earlier.tokens.some(({ word }) => NEGATIONS.has(word))) return 0;
  const before = earlier.event;
  if (kind === 'handed over') {
    const wasOwner = before?.kind === kind || earlier.tokens.some(({ word }) => OWNING.test(word));
    if (!wasOwner || (before ? stemsOfSet(before.to) === stemsOfSet(to) : mentions(earlier, to))) return 0;
    const isWhole = before
      ? stemsOfSet(before.to) === stemsOfSet(from)
      : restOf(earlier, [...thing, ...from]).length === 1;
    return isWhole ? SURE : LIKELY;
  }
  if (before && before.kind !== 'handed over') {
    const isOpposite = (before.kind === 'added') !== (kind === 'added');
    if (!isOpposite || stemsOfSet(before.thing) !== stemsOfSet(thing)) return 0;
    if (stemsOfSet(before.from) === stemsOfSet(from)) return SURE;
    return before.from.length === 0 || from.length === 0 ? LIKELY : 0;
  }
  if (kind === 'added') return 0;
  if (kind === 'undone')
    return earlier.choice?.announced && stemsOfSet(earlier.choice.chosen) === stemsOfSet(thing) ? SURE : LIKELY;
  const rest = restOf(earlier, [...thing, ...from]);
  if (rest.length === 0 && (from.length === 0 || mentions(earlier, from))) return SURE;
  // Removed from one place, it may well remain in another.
  if (from.length > 0 && !mentions(earlier, from) && rest.length > 0) return 0;
  // "We deleted the logs" does not bear on "logs are kept for 30 days"; a name, or two words, pick out one thing.
  return thing.length > 1 || thing.some(isLiteral) ? LIKELY : 0;
}

/** Finds that the later text reports the end of what the earlier one says. */
export function findEnding(earlier: Statement, later: Statement): Clash | undefined {
  const { event } = later;
  const confidence = event ? endingConfidence(earlier, event) : 0;
  if (!event || confidence === 0) return undefined;
  const thing = event.thing.map(({ text }) => text).join(' ');
  return clash(confidence, `${thing} was ${event.kind === 'added' ? 'added again' : event.kind}`);
}
