import { stemmer } from 'stemmer';
import { ADDED, MAYBE_REMOVED, REMOVED, SUSPENDED, withVerbsJoined } from '../../../language/change-words.ts';
import { sharedFamily } from '../../../language/families.ts';
import { baseForm } from '../../../language/irregular-verbs.ts';
import { type Clash, clash, LIKELY, SURE } from './clash.ts';
import { isTopical, type ParsedText } from './parse.ts';
import { isLiteral, type Token, tokenize } from './tokens.ts';
import { LINKING, NEGATIONS } from './vocabulary.ts';

/** A report that something came, went, was undone or changed hands. */
export interface Event {
  kind: 'added' | 'removed' | 'perhaps removed' | 'undone' | 'resumed' | 'handed over';
  thing: Token[];
  /** It has no article and no plural, so it is a name even in lower case: "lodash". */
  isName: boolean;
  /** The report is all that the text says. Other words may limit it, or take it back. */
  isWhole: boolean;
  /** Where it was added or removed, or who had it before. */
  from: Token[];
  /** Who has it now. */
  to: Token[];
}

/** Longer texts say more than one thing. */
const LONGEST = 200;
const WHO = '(?:(?:(?!the |our |an? )\\w+|the (?:\\w+ )?team)(?: have| has| had)? )?';
const ADVERBS = '(?:(?:just|finally|also|already|completely|since|now|then|officially|fully) ){0,2}';
const WE = WHO + ADVERBS;
const WAS = `(?:was|were|has been|have been|got|is now|are now) ${ADVERBS}`;
const REMOVE = '(?:remov|delet|dropp?|ditch|retir|scrapp?|decommission|uninstall)';
const UNDONE = '(?:reverted|undid|undone|rolled back|backed out(?: of)?|reversed|called off|cancell?ed|abandoned)';
const MOVE = '(?:switch|move|migration|change|upgrade|downgrade|decision|rollout)';
const THING = '(?<thing>.+?)';
const WHERE = '(?: (?:from|to|in|on|for) (?<from>.+?))?';
const ENDING_WORDS =
  / (?:again|(?<!(?:rolled|is|are) )back|entirely|completely|altogether|for good|after all|any ?(?:more|longer)|now)$/i;
const WHEN = / (?:yesterday|today|recently|(?:last|this) \w+|(?:\w+ ){1,3}ago|(?:in|with) (?:PR|commit) \S+)$/i;
/** What stands around the report itself: a lead-in that names no place, and an occasion or a second object. */
const AROUND =
  /^(?!(?:in|on|for|if|when) |we |i )(?:\w+ ){0,2}\w+[,:] |(?:[,;.]| -| \(| after(?! all)| so| and)(?: |(?<=\()).*/gi;

const EVENTS: readonly (readonly [Event['kind'], RegExp])[] = (
  [
    ['undone', `${WE}${UNDONE} (?:the|our) ${MOVE} (?:from .+ )?to (?:use )?${THING}`],
    ['undone', `(?:the|our) ${MOVE} (?:from .+ )?to ${THING} ${WAS}${UNDONE}`],
    ['undone', `${WE}${UNDONE} (?:the|our) ${THING} ${MOVE}`],
    ['undone', `(?:the|our) ${THING} ${MOVE} ${WAS}${UNDONE}`],
    ['undone', `we (?:have )?decided against (?:\\w+ing )?${THING}`],
    ['resumed', `${WE}(?:resumed|unfroze|unpaused) ${THING}`],
    ['resumed', `${THING} (?:${WAS}|has |have )resumed`],
    ['removed', `${WE}${REMOVED} (?:support for )?${THING}${WHERE}`],
    ['removed', `we (?:(?:are|ended up) ${REMOVE}ing|(?:have )?(?:decided|agreed) to ${REMOVE}e?) ${THING}${WHERE}`],
    [
      'removed',
      `we (?:have )?(?:left|(?:stopped|quit) using|(?:moved|migrated|switched) (?:away from|off of)|(?:moved|migrated) off) ${THING}${WHERE}`,
    ],
    [
      'removed',
      `(?:we (?:are )?no longer (?:use|using|have|on)|we are done with|no more|there (?:is|are) no longer) ${THING}${WHERE}`,
    ],
    [
      'removed',
      `(?:support for )?${THING} (?:${WAS}${REMOVED}|ha(?:s|ve) ended|(?:is|are) (?:now )?(?:gone|over|history|retired|removed|lifted|no more|no longer (?:used|in use))|(?:no longer|does not|do not) exists?)${WHERE}`,
    ],
    ['perhaps removed', `${WE}${MAYBE_REMOVED} ${THING}${WHERE}`],
    ['perhaps removed', `${THING} ${WAS}${MAYBE_REMOVED}${WHERE}`],
    ['added', `${WE}${ADDED} (?:back )?${THING}${WHERE}`],
    ['added', `${THING} (?:${WAS}${ADDED}|(?:is|are) back)${WHERE}`],
    ['handed over', `${THING} ${WAS}(?:handed|transferred|reassigned) (?:over |off )?to (?<to>.+?)`],
    ['handed over', `ownership of ${THING} (?:has )?(?:moved|passed|went) to (?<to>.+?)`],
    [
      'handed over',
      `(?<from>.+?) (?:has )?(?:handed|passed|transferred) (?:over |off )?${THING} (?:over |off |on )?to (?<to>.+?)`,
    ],
    ['handed over', `(?<from>.+?) (?:has )?stepped down (?:as|from) ${THING}`],
    [
      'handed over',
      `(?<to>.+?) (?:(?:took|has taken|takes|is taking) over|now (?:owns|maintains|leads)) (?:as )?${THING}(?: from (?<from>.+?))?`,
    ],
  ] as const
).map(([kind, source]) => [kind, new RegExp(`^${source}$`, 'i')]);

export const MAY_BE_EVENT = new RegExp(
  `${REMOVED}|${MAYBE_REMOVED}|${ADDED}|${UNDONE}|${REMOVE}|\\b(?:gone|over|back|out|down|off|away|left|now|quit|done|history|against)\\b|more|longer|exist|resumed|unfroze|unpaused|handed|passed|transferred|ownership|reassigned|after all`,
  'i',
);
/** With any of these it is no plain report, or it names a successor and is a replacement. */
const QUALIFIED =
  /[;?]|\b(?:not(?! exist)|never|nobody|if|when|unless|but|except|some|might|should|almost|nearly|in favou?r of|instead)\b/i;
/** Words that say what sort of thing it is, which the other text need not repeat. */
const SORT =
  /^(?:flag|feature|dependency|library|package|service|option|setting|integration|ownership|support|subscription|account|all|old|new)$/;
const IS_SUSPENDED = new RegExp(`^${SUSPENDED}$`);
const OWNING =
  /^(?:owns?|owned|owner|maintains?|maintained|maintainer|responsible|charge|leads?|led|manages?|managed|manager|runs)$/;

/** The several ways to say that something has ended, in the words that `EVENTS` has. */
function plainReport(text: string): string {
  const report = withVerbsJoined(text)
    .replace(/^(we|there) (do not|are not|is no|are no) (.+) any ?(?:more|longer)$/i, (_, who, verb, rest) =>
      [who, /^(?:is|are)/.exec(verb)?.[0], 'no longer', rest].filter(Boolean).join(' '),
    )
    .replace(/^we (?:decided not to|are not going to|will not) \w+ (.+) after all$/i, 'we decided against $1')
    .replace(/ (owns|maintains|leads) (.+) now$/, ' now $1 $2');
  return report.replace(WHEN, '').replace(ENDING_WORDS, '');
}

export function readEvent(text: string): Event | undefined {
  if (text.length > LONGEST || !MAY_BE_EVENT.test(text) || /, (?:but|except)\b/.test(text)) return undefined;
  const bare = text.replace(AROUND, '');
  const report = plainReport(bare);
  if (QUALIFIED.test(report)) return undefined;
  for (const [kind, pattern] of EVENTS) {
    const parts = pattern.exec(report)?.groups;
    if (!parts) continue;
    // The lead-in keeps a first capital from being taken for the start of a sentence.
    const named = (words = ''): Token[] =>
      tokenize(`the ${words.replace(/^(?:the|our|an?) /i, '')}`)
        .slice(1)
        .filter(isTopical);
    const thing = named(parts.thing);
    const core = thing.filter(({ word }) => !SORT.test(word));
    const isName = /^\S*[^s]$/.test(parts.thing ?? '');
    return {
      kind,
      thing: core.length > 0 ? core : thing,
      isName,
      isWhole: bare === text,
      from: named(parts.from),
      to: named(parts.to),
    };
  }
  return undefined;
}

/** "The deploy freeze" is what "deploys are frozen" speaks of. */
const isSameWord = (a: Token, b: Token): boolean =>
  a.stem === b.stem || stemmer(baseForm(a.word)) === stemmer(baseForm(b.word));

function mentions({ tokens }: ParsedText, words: readonly Token[]): boolean {
  return words.length > 0 && words.every((word) => tokens.some((token) => isSameWord(token, word)));
}

/** What a statement says besides the given words and a bare verb. */
function restOf({ tokens }: ParsedText, words: readonly Token[]): Token[] {
  return tokens.filter(
    (token) =>
      isTopical(token) &&
      !LINKING.has(token.stem) &&
      !SORT.test(token.word) &&
      !words.some((word) => isSameWord(token, word)),
  );
}

const stemsOfSet = (tokens: readonly Token[]): string => String(tokens.map(({ stem }) => stem).sort());

/** How sure it is that an event ends what `earlier` says. Zero if it does not. */
function endingConfidence(earlier: ParsedText, { kind, thing, isName, from, to }: Event): number {
  if (!mentions(earlier, thing) || earlier.tokens.some(({ word }) => NEGATIONS.has(word))) return 0;
  const before = earlier.event;
  if (kind === 'resumed') {
    const rest = restOf(earlier, thing);
    return rest.some(({ word }) => IS_SUSPENDED.test(word)) ? (rest.length === 1 ? SURE : LIKELY) : 0;
  }
  if (kind === 'handed over') {
    const wasOwner = before?.kind === kind || earlier.tokens.some(({ word }) => OWNING.test(word));
    if (!wasOwner || (before ? stemsOfSet(before.to) === stemsOfSet(to) : mentions(earlier, to))) return 0;
    const isPlain = before
      ? stemsOfSet(before.to) === stemsOfSet(from)
      : restOf(earlier, [...thing, ...from]).length === 1;
    return isPlain && to.length > 0 ? SURE : LIKELY;
  }
  if (kind === 'perhaps removed')
    return restOf(earlier, [...thing, ...from]).length <= 2 && (!before || before.kind === 'added') ? LIKELY : 0;
  if (before && before.kind !== 'handed over' && before.kind !== 'resumed') {
    const isOpposite = (before.kind === 'added') !== (kind === 'added');
    if (!isOpposite) return 0;
    // "A cron job for cleanup" is "the cleanup cron job".
    if (stemsOfSet(before.thing) !== stemsOfSet(thing))
      return stemsOfSet([...before.thing, ...before.from]) === stemsOfSet(thing) ? LIKELY : 0;
    if (stemsOfSet(before.from) === stemsOfSet(from)) return SURE;
    return before.from.length === 0 || from.length === 0 ? LIKELY : 0;
  }
  if (kind === 'added') return 0;
  if (kind === 'undone')
    return earlier.choice?.announced && stemsOfSet(earlier.choice.chosen) === stemsOfSet(thing) ? SURE : LIKELY;
  const rest = restOf(earlier, [...thing, ...from]);
  if (rest.length === 0 && (from.length === 0 || mentions(earlier, from))) return SURE;
  // Removed from one place, it may well remain in another.
  const isSuccessor = from.some(({ word }) => thing.some((one) => sharedFamily(one.word, word)));
  if (from.length > 0 && !mentions(earlier, from) && rest.length > 0 && !isSuccessor) return 0;
  // "We deleted the logs" does not bear on "logs are kept for 30 days"; a name, or two words, pick out one thing.
  return thing.length > 1 || isName || thing.some(isLiteral) || (rest.length === 1 && earlier.isRemark) ? LIKELY : 0;
}

/** Finds that the later text reports the end of what the earlier one says. */
export function findEnding(earlier: ParsedText, later: ParsedText): Clash | undefined {
  const { event } = later;
  const confidence = event ? endingConfidence(earlier, event) : 0;
  if (!event || confidence === 0) return undefined;
  const thing = event.thing.map(({ text }) => text).join(' ');
  const isPlain = event.isWhole && !earlier.isRemark && !earlier.isHedged && !later.isHedged;
  return clash(isPlain ? confidence : LIKELY, `${thing} was ${event.kind === 'added' ? 'added again' : event.kind}`);
}
