// The verbs that report a change. In the past tense they are news about the present, and any other verb is history.
export const MOVED =
  '(?:switched|moved|migrated|changed|upgraded|downgraded|updated|bumped|raised|lowered|increased|decreased|reduced|extended|shortened|renamed|reverted|ported|converted|transitioned|rolled back|went back|gone back|cut over)';
export const REMOVED =
  '(?:removed|deleted|dropped|ditched|abandoned|retired|decommissioned|uninstalled|destroyed|eliminated|axed|nuked|killed|scrapped|sunset(?:ted)?|discontinued|cancell?ed|lifted|abolished|ended(?! up)|got(?:ten)? rid of|did away with|(?:gave|given) up on|(?:ripped|took|taken|phased) out|(?:shut|took|taken|tore|torn) down)';
/** These may end a thing, or only do something to it. */
export const MAYBE_REMOVED =
  '(?:cleaned up|pulled|closed|stopped|deprecated|revoked|reverted|rolled back|(?:took|taken) off|deactivated|un(?:b?lock|publish|regist|link|install)\\w*ed)';
export const ADDED =
  '(?:(?:re-?)?(?:added|introduced|installed)|created|launched|started(?! with| out| off| a[st]| on)|restored|reinstated|brought back|set up)';
export const SUSPENDED = '(?:froze|frozen|paused|suspended|disabled|blocked|locked|halted)';
export const CHANGED = `(?:${MOVED}|${REMOVED}|${MAYBE_REMOVED}|${ADDED}|froze|disabled|ended up|replaced|swapped|adopted|chose|chosen|picked|began(?! a[st])|quit|resumed|enabled|(?:un)?pinned|became|banned|rewrote|rewritten|standardi[sz]ed|joined|left|handed|transferred|stepped down|undid|undone|reversed|(?:backed|rolled) out|called off|(?:took|taken) over|went (?:with|live)|turned (?:on|off))`;
/** "We ripped Sentry out" as "we ripped out Sentry", so that a verb is always in one piece. */
export function withVerbsJoined(text: string): string {
  return text.replace(
    /\b(ripped|took|taken|phased|shut|tore|torn|turned|switched|brought|cleaned) (?!(?:out|down|off|on|back|up|over|to|from)\b)((?:\S+ ){1,5}?)(out|down|off|on(?=\W*$| (?:by default|in|for)\b)|back|up)\b/i,
    (_, verb, thing, particle) => `${verb} ${particle} ${thing.trim()}`,
  );
}

const MOVING = '(?:switching|moving|migrating|changing|upgrading|downgrading|reverting|going back)';
const MOVE = '(?:switch|move|migrate|change|upgrade|downgrade|revert|go back)';
const GAP = '(?: \\S+){0,8}?';

const ANNOUNCEMENTS = [
  // After "the" or an order such as "add", the participle only describes a noun: "add changed files to the commit".
  `(?<!\\b(?:the|an?|any|all|every|add|send|push|copy|commit|write|use|for|of|with) )\\b${MOVED}${GAP} (?:to|onto|off|away from)\\b`,
  `\\b(?:we're|we are|i'm|i am|team is) (?:now )?${MOVING}${GAP} (?:to|off|away from)\\b`,
  `\\b(?:decided to|agreed to|let's) ${MOVE}${GAP} (?:to|off|away from)\\b`,
  `\\b(?:replaced|swapped|superseded)${GAP} (?:with|by|for)\\b`,
  `(?:^|\\b(?:we|i|team)(?: have| has|'ve)?(?: since| just| finally)? )(?:${REMOVED}|disabled|enabled|replaced|reverted|undid|rolled back|turned (?:on|off))\\b`,
  `\\b(?:handed(?: \\S+){1,6} to|took over|(?:was|were|been) (?:${REMOVED}|reverted|rolled back))\\b`,
  '\\bstopped \\w+ing\\b',
  '\\bno longer\\b(?! than)',
  "(?:\\bnot|n't|\\bnever)(?: \\S+){1,10}? (?:anymore|any longer|any more[.!]?$)",
  '\\b(?:from now on|going forward|from here on|henceforth|effective immediately|as of (?:now|today))\\b',
  '\\b(?:we|is|are) now\\b',
  '\\bnow (?:use|[a-z]{2,}[^s\\W]s)\\b(?<!this|its)(?<=\\w now \\w+)',
  '\\b(?:we use|uses|is|are)(?: \\S+){1,5}? (?<!for |right |by |until |just )now[.!]?$',
].map((pattern) => new RegExp(pattern));

/** Words before a change that make it a supposition, a denial or a standing rule instead of news. */
const NOT_NEWS =
  /\b(?:because|if|when|whenever|unless|once|until|before|whether|never|not|should|must|could|would|might|may|can|will|be|get|gets|that|which|maybe|perhaps)\b|n't\b/;
/** "Logs are moved to S3" describes a routine, and "files changed to fix it" is no move at all. */
const ROUTINE = new RegExp(`\\b(?:is|are) (?:(?!now)\\w+ )?(?:${MOVED}|replaced|swapped)\\b`);

function plain(text: string): string {
  return text.toLowerCase().replace(/’/g, "'").replace(/[*`]/g, '').replace(/\s+/g, ' ').trim();
}

function clauseAnnounces(clause: string): boolean {
  if (clause.endsWith('?')) return false;
  return ANNOUNCEMENTS.some((pattern) => {
    const found = pattern.exec(clause);
    if (found === null) return false;
    const before = clause.slice(0, found.index);
    if (/^(?:from now on|going forward|henceforth)/.test(found[0])) return true;
    if (NOT_NEWS.test(before.replace(/\b(?:decided|agreed|note|remember) that\b/, ''))) return false;
    return !ROUTINE.test(before + found[0]);
  });
}

/** Whether the words say that things used to be otherwise, which lets a fact win over somebody else's. */
export function announcesChange(text: string): boolean {
  return withVerbsJoined(plain(text))
    .split(/(?<=[.;!?]) /)
    .some(clauseAnnounces);
}

const CORRECTION = new RegExp(
  `^(?:(?:oh|oops|sorry|no|wait|actually|ok|okay)[,.!:]? ){0,3}(?:${[
    '(?:(?:a |small |quick |one ){0,2}correction|erratum) ?(?:[:,—–]|- )',
    '(?:i|we) (?:was|were) (?:wrong|mistaken)(?:$|[,.:;!]| [—–-]| (?:about|earlier|before)\\b)',
    '(?:i|we) (?:misspoke|got (?:that|it) wrong)\\b',
    '(?:i stand corrected|to correct (?:myself|that|what i said)|(?<=[,.!:] )(?:i meant|typo))\\b',
    '(?<=[,.!:] )(?:\\S+ ){1,6}(?:(?:was|were) (?:always|never)|(?:has|have) always been)\\b',
    '(?:scratch|strike) that(?:$|[,.:;!]| ?[—–]| -)',
    'my (?:mistake|bad)(?:[,.:;!]| [—–-])',
    '(?:ignore|disregard|forget) what i (?:just )?said\\b',
  ].join('|')})`,
);

/** Whether the speaker takes back something said before. A correction wins in any order, so it must open a sentence. */
export function isCorrection(text: string): boolean {
  return plain(text)
    .split(/(?<=[.!?]) /)
    .some((sentence) => !sentence.endsWith('?') && CORRECTION.test(sentence));
}
