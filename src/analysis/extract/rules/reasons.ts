import { anyOf, pattern, withoutLiterals, wordCount } from './patterns.ts';
import { withoutEnding } from './prose.ts';

export interface Claim {
  claim: string;
  reason?: string;
}

const LEADING = /^(because(?: of)?|since|given that) ([^,]+), /i;
const CONSEQUENCE = /,? so (?=(?:we|let'?s|always|never|don'?t|do not|use|please)\b(?! (?:can|could|don'?t have)\b))/i;
const TRAILING =
  /(?<! not| just| only)(?: \(| )(because(?: of)?|bc|b\/c|since|due to|so that|so(?= (?:we|you|it|they) can\b)) /gi;
/** A condition or a second rule after the reason still belongs to the claim. */
const RESUMES_CLAIM = /, (?:but only|unless|except|until|(?:and|but) (?:always|never)) /i;
const FOLLOWING = /^(?:(?:that's|that is|this is|it's) because|because(?: of)?|the reason is(?: that)?|reason:) /i;

const A_TIME = pattern`^(?:the |early |late |mid[- ])?(?:v?\d|q[1-4]\b|${anyOf(`
  jan(?:uary)?, feb(?:ruary)?, mar(?:ch)?, apr(?:il)?, may, june?, july?, aug(?:ust)?, sept?(?:ember)?,
  oct(?:ober)?, nov(?:ember)?, dec(?:ember)?, \\w+day, last, then, start, beginning, end, version,
  this (?:morning|week|month|year)`)}\b)`;
const PERFECT_TENSE = /(?:\bha(?:ve|s)|'ve) (?:\w+ )?(?:been|had|run|kept|\w+ed)\b|\bever$/i;

/** Separates what is claimed from why. */
export function splitReason(sentence: string): Claim {
  const plain = withoutLiterals(sentence);
  const leading = LEADING.exec(plain);
  if (leading) {
    const [whole, word = '', why = ''] = leading;
    const claim = sentence.slice(whole.length);
    if (isCausal(word, why, claim)) return { claim, reason: sentence.slice(word.length + 1, whole.length - 2) };
  }
  for (const { 0: whole, 1: word = '', index } of plain.matchAll(TRAILING)) {
    const start = index + whole.length;
    const end = start + (RESUMES_CLAIM.exec(plain.slice(start))?.index ?? plain.length);
    const claim = withoutEnding(sentence.slice(0, index) + sentence.slice(end));
    const why = withoutEnding(sentence.slice(start, end));
    if (why === '' || !isCausal(word, why, claim)) continue;
    const reason = whole.includes('(') ? why.replace(')', '') : why;
    // A purpose would read as a plain fact without its "so that".
    return { claim, reason: /^so/i.test(word) ? `${word} ${reason}` : reason };
  }
  const so = CONSEQUENCE.exec(plain);
  if (!so || /^(?:we|always|never) (?!ha|need|had|got|saw)/i.test(plain)) return { claim: sentence };
  return { claim: sentence.slice(so.index + so[0].length), reason: sentence.slice(0, so.index) };
}

/** The reason in a sentence that does nothing but explain the one before it. */
export function explanationIn(sentence: string | undefined): string | undefined {
  const opening = sentence && FOLLOWING.exec(sentence);
  return (opening && withoutEnding(sentence.slice(opening[0].length))) || undefined;
}

/** "Since March" is a date that the caller must still find in the text; "since it is faster" is a reason. */
function isCausal(word: string, why: string, claim: string): boolean {
  return word.toLowerCase() !== 'since' || !(A_TIME.test(why) || wordCount(why) < 3 || PERFECT_TENSE.test(claim));
}
