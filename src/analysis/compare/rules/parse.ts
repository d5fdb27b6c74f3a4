import { withVerbsJoined } from '../../../language/change-words.ts';
import { bitsAndBytesOf } from '../../../language/quantities.ts';
import { tenseOf, withoutPast } from '../../../language/tense.ts';
import { plainText, withoutFinalStop, wordingKey } from '../../../language/wording.ts';
import { readChoice } from './choice.ts';
import { type Event, readEvent } from './endings.ts';
import { isContent, type Token, tokenize } from './tokens.ts';
import { COPULAS, HEDGES, MODALS, PREPOSITIONS, PRONOUNS } from './vocabulary.ts';

/** A text, analysed once for all its comparisons. */
export interface ParsedText {
  key: string;
  /** What the text says holds, without its reason or what it turns down. */
  tokens: Token[];
  /** The stems that carry meaning, in any part but the reason. */
  topics: Set<string>;
  reason: string;
  choice?: { context: Token[]; chosen: Token[]; rejected: Token[]; announced: boolean };
  event?: Event;
  ends: boolean;
  /** It only says how things were or might be, so it neither ends nor disputes anything. */
  isRemark: boolean;
  /** It adds to what else holds: "also", "as well". */
  adds: boolean;
  /** As `bitsAndBytesOf` gives them. */
  sizes: string;
  isQuestion: boolean;
  /** It leaves room for other answers: "sometimes", "also", "might". */
  isHedged: boolean;
}

const OPENS_WITH_DOUBT = /^(?:i (?:think|believe|assume|guess)(?: that)?|afaik|iirc|apparently),? /i;

const SUPPOSES =
  /^(?:we|i) (?:(?:plan|hope|intend|would like) to|are (?:planning|considering|thinking))\b|^(?:[\w-]+ ){1,4}(?:could|would|might) |^(?:if|i wish) (?:we|i) \w+ed\b|^\w+ (?:wants|would like|suggests|proposes) |\b(?:one day|some ?day|at some point)$/i;
const ADDS = /\b(?:also|additionally|in addition|another)\b|\b(?:too|as well)$/i;

const CACHE_ENTRIES = 2000;
const CACHE_CHARACTERS = 200_000;
const cache = new Map<string, ParsedText>();
let cachedCharacters = 0;

/** Whether a token says anything about what the text is about. */
export function isTopical(token: Token): boolean {
  const { word } = token;
  return (
    isContent(token) &&
    !(PREPOSITIONS.has(word) || COPULAS.has(word) || MODALS.has(word) || PRONOUNS.has(word) || word === 'always')
  );
}

function analyse(original: string): ParsedText {
  const { said, text, reason, ends } = rephrase(original.replace(OPENS_WITH_DOUBT, ''));
  const event = readEvent(said);
  const choice = event?.kind === 'undone' ? undefined : readChoice(text);
  const tokens = tokenize(choice?.state ?? text);
  const rejected = tokenize(choice?.rejected ?? '').filter(isContent);
  return {
    key: wordingKey(original),
    tokens,
    topics: new Set([...tokens, ...rejected].filter(isTopical).map((token) => token.stem)),
    reason,
    choice: choice && {
      context: tokenize(choice.context),
      chosen: tokenize(choice.chosen).filter(isContent),
      rejected,
      announced: choice.announced,
    },
    event,
    ends,
    isRemark: SUPPOSES.test(text) || tenseOf(original) !== 'present',
    adds: ADDS.test(text),
    sizes: bitsAndBytesOf(original),
    isQuestion: text.endsWith('?'),
    isHedged:
      OPENS_WITH_DOUBT.test(original) || FOR_NOW.test(original) || tokens.some((token) => HEDGES.has(token.word)),
  };
}

export function parseText(text: string): ParsedText {
  const known = cache.get(text);
  if (known !== undefined) return known;
  if (cache.size >= CACHE_ENTRIES || cachedCharacters > CACHE_CHARACTERS) {
    cache.clear();
    cachedCharacters = 0;
  }
  const statement = analyse(text);
  cache.set(text, statement);
  cachedCharacters += text.length;
  return statement;
}

/** A text in its plainest words, with the reason it gives set aside. */
interface Rephrased {
  /** Still in the speaker's own verbs. */
  said: string;
  text: string;
  reason: string;
  /** It says that something has ended: "no longer", "stopped using". */
  ends: boolean;
}

/** A reason runs to the end of its sentence, or to a turn that belongs to the statement again. */
const REASON = /(?:,? \(?because|, since(?= (?:it|they|we)\b)) (.*?)(?=[.;!] |,? (?:but|unless|except|so) |$)/i;
const ENDING =
  /\b(?:no longer(?! than)|anymore|any longer|stopped \w+ing|dropped|abandoned|ditched|away from|off of)\b/i;

const FOR_NOW = /,? ?\b(?:at the moment|right now|for now|at present|for the time being|temporarily)\b,?/i;

type Rewrite = [RegExp, string | ((...groups: string[]) => string)];

const SPELLINGS: Rewrite[] = [
  // Bold marks around code or a path, which `plainText` leaves for fear of a glob.
  [/(?<=^|[\s(])\*\*(?=[^\s/*])(.{1,200}?)(?<=\S)\*\*(?=$|[\s,;:.)])/g, '$1'],
  [/\[([^[\]]{1,200})\]\(([^()\s]{1,300})\)/g, '$1 ( $2 )'],
  [/\bcan(?:'t|not)\b/gi, 'can not'],
  [/\bwon't\b/gi, 'will not'],
  [/\b([a-z]{2,6})n't\b/gi, '$1 not'],
  [/\b(we|you)'re\b/gi, '$1 are'],
  [/\b(we|you|i)'ve\b/gi, '$1 have'],
  [/\bwe'll\b/gi, 'we will'],
  [/\bit's\b/gi, 'it is'],
  [/^i was wrong about (.{1,60}?)[,:;.] it /i, '$1 '],
  [
    /^(?:(?:note|important|decision|rule|reminder|update|correction|edit|typo)(?::| -) |(?:actually|ok|okay|so|sorry|oops|no,? wait|my (?:mistake|bad)|i was wrong|scratch that)[,:.] |(?:please|fyi|btw|in fact|yesterday|i meant|(?:it )?turns out(?: that)?)[,:]? )+/i,
    '',
  ],
];

const REWRITES: Rewrite[] = [
  [/\b(is|are) not (.{1,40}), (?:it is|they are) (.{1,40})$/i, '$1 $3, not $2'],
  [/\bnever (was|were)\b/i, '$1 never'],
  [/^we made (.{1,60}) (public|private|optional|required|mandatory)$/i, '$1 is $2'],
  [/^we are back (?:on|to) /i, 'we switched to '],
  [FOR_NOW, ''],
  [
    /\b(was|were|has|have)(?: actually| in fact)? (always|never)(?: been)?\b(?! \w+ed\b)/i,
    (_, verb, how) => `${/s$/.test(verb) ? 'is' : 'are'}${how === 'never' ? ' not' : ''}`,
  ],
  [/\b(?:was|has been) (?:actually )?(.{1,60}) (?:all along|the whole time)$/i, 'is $1'],
  [/\b(?:have|has) always used\b/i, 'use'],
  [/^(?:from now on|going forward|as of now),? |,? (?:from now on|going forward|these days|anymore|any longer)$/gi, ''],
  [/^(?:we|the team) (?:have |has )?(?:decided|agreed|chose) (?:not to|to not) /i, 'we do not '],
  [/^(?:(?:we|the team) (?:have |has )?(?:decided|agreed|chose) (?:to|that we(?: will)?)|let's) /i, 'we '],
  [/^we (?:have )?(?:chose|chosen|picked|adopted|decided on|settled on|went with|standardi[sz]ed on) /i, 'we use '],
  [/(?<!for|right|by|until) (?:now|currently|still|nowadays)(?= |$)/gi, ''],
  [/\b(?:(?:are|is|have been|has been) using|will use)\b/gi, 'use'],
  [/\bno longer\b(?! than)/gi, 'not'],
  [/\b(?:have |has )?stop(?:ped)? using\b/gi, 'not use'],
  [
    /^(?:we )?(?:do not|never) use ([^,;.]{1,60})[,;.] (?:we )?use ([^,;]{1,60}?)(?: instead)?$/i,
    'use $2 instead of $1',
  ],
  [
    /^we (?:have )?(?:(?:turned|switched) (?=on |off ))?(disabled|enabled|pinned|unpinned|on|off) (.{1,60}?)(?=$| (?:in|on|for|to|at) )/i,
    (_, state, thing) => `${thing} is ${{ on: 'enabled', off: 'disabled' }[state] ?? state}`,
  ],
  [/\b(?:have |has )?(?:started|begun|began) using\b/gi, 'use'],
  [/^(\S+) (?:has )?left (the .{1,40} team)$/i, '$1 is not on $2'],
  [/^(\S+) is not used\b/i, 'we not use $1'],
  [/^we (?:have )?(?:dropped|abandoned|ditched) (.{1,60}?) in favou?r of /i, 'we switched from $1 to '],
  [/^avoid using\b/i, 'avoid'],
  [/\b(?:have |has )?stop(?:ped)? (?=[a-z]+ing\b)/gi, 'not '],
  [/^we (?:have )?(?:dropped|removed) support for /i, 'we not support '],
  [/\b(?:have |has )?dropped support for /i, 'not support '],
  [
    /^we (?:have )?(?:dropped|abandoned|ditched|(?:moved|migrated|switched) away from|(?:moved|migrated) off(?: of)?) (?!.* to )/i,
    'we not use ',
  ],
];

function rewritten(text: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((current, [pattern, plainer]) => current.replace(pattern, plainer as string), text).trim();
}

function rephrase(original: string): Rephrased {
  const plain = withoutFinalStop(plainText(original));
  const reason = REASON.exec(plain)?.[1] ?? '';
  const statement = reason === '' ? plain : plain.replace(REASON, '');
  const spelled = rewritten(statement, SPELLINGS);
  const said = withoutPast(spelled).replace(/^now,? /i, '') || spelled;
  const text = rewritten(withVerbsJoined(said), REWRITES);
  return { said, text, reason: reason.toLowerCase(), ends: ENDING.test(statement) };
}
