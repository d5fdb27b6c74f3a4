import { wordingOf } from '../../core/view/headings.ts';
import { isDocument } from '../../shared/ids.ts';
import type { StoredFact } from '../../store/records.ts';

// What a fact's words show by themselves: what getting it wrong would cost, and which chore it rules.

/** "Never log this" forbids, and "it never logs this" only describes. */
const BAN =
  /\b(?:never\b(?! \w*[^\Wsu]s\b)|must not|mustn't|(?<!(?:they|that|which) )(?:do not|don't)|should not|shouldn't|forbidden|prohibited|banned|not allowed)|❌/i;
const DUTY = /\b(?:always\b(?! \w*[^\Wsu]s\b)|(?:must|required|mandatory|make sure|ensure)\b)/i;
const ADVICE =
  /^\W*(?:use|run|prefer|avoid|keep|follow|write|add|put|call|check|no|only)\b|\b(?:should|instead of|rather than)\b/i;
const SHOUTED = /\b(?:CRITICAL|IMPORTANT|REQUIRED|WARNING|NEVER|ALWAYS|MUST|NOT)\b/;
/** Harm that cannot be taken back. */
const DAMAGE =
  /\b(?:data loss|los(?:e|es|ing|t) (?:\w+ ){0,2}(?:data|work|changes|files)|(?:delet|destroy|wip|overwrit|eras)(?:e?s|ed|ing)|corrupt\w*|irreversibl\w+|destructive|force[- ]push\w*|secrets?|credentials?|passwords?|leak\w*|pii|personal data|privacy|sensitive|security|injection|production)\b/i;
const BREAKAGE = /\b(?:break\w*|fail(?:s|ures?)?|crash\w*|deadlock\w*|hangs?|bug|silently|incorrect\w*|flaky)\b/i;
/** A check that stands between the work and the team. */
const GATE =
  /\bbefore (?:\w+ ){0,3}(?:commit|push|merg|releas|deploy|submit|PR\b|pull request)|\bpre-(?:commit|push) check/i;
/** It leans on words that are not there, or is an entry in a list of files. */
const FRAGMENT = /^(?:it|this|that|these|they|see)\b|^`[^`]+` ?[-–—:(]|^\S+(?: \S+){0,2}$/i;

/** It only sends the reader to another part of its file. */
const POINTER = /\b(?:above|below)\b(?! \d)/i;
const COMMAND = /`[\w./-]+ [^`]+`/;

/** What it would cost an agent not to know this, from about -1 for a fragment to 8 for a ban that prevents damage. */
export function stakesOf(fact: StoredFact): number {
  const { headings, body } = wordingOf(fact);
  const explained = `${body} ${fact.reason ?? ''}`;
  // A list can stand under "Do not:".
  const isBan = BAN.test(body) || /(?:never|do not|don'ts?)$/i.test(headings);
  const force = isBan ? 2 : DUTY.test(body) ? 1.5 : ADVICE.test(body) ? 1 : 0;
  const harm = DAMAGE.test(explained) ? 2 : BREAKAGE.test(explained) ? 0.7 : 0;
  // A description of what some code deletes is no warning.
  const warning = force > 0 || fact.portable ? harm : harm / 4;
  // The check is worth most with its commands, and most of all with every one of them.
  const commands = COMMAND.test(body) ? (/&&|`,? (?:and |then )?`/.test(body) ? 2 : 0.5) : 0;
  const gate = GATE.test(body) && force + commands > 0 ? 2.5 + commands : GATE.test(headings) ? 1 + 2.2 * commands : 0;
  const reach = fact.portable === undefined ? 0 : fact.portable ? 1 : -0.5;
  const leaning = !isDocument(fact.sessionId) ? 0 : POINTER.test(body) ? 2 : force === 0 && FRAGMENT.test(body) ? 1 : 0;
  return force + warning + gate + reach + (SHOUTED.test(fact.text) ? 0.7 : 0) - leaning;
}

/** Whether it is about the checks before a commit or release. One or two such rules say it all. */
export function isAboutChecks({ text }: StoredFact): boolean {
  return GATE.test(text);
}

/** A request starts a clause, after any politeness. */
const ASKING = String.raw`(?:^|[.,;!?&+\n]|\b(?:and|then|please|now|just|let'?s|can (?:you|we)|could you|ok|okay|yes|go ahead and))[ \t]{0,9}`;

interface Chore {
  /** Terms that find its rules. */
  readonly words: string;
  readonly asked: RegExp;
  readonly ruled: RegExp;
}

function chore(words: string, asked: string, ruled: string): Chore {
  return { words, asked: new RegExp(`${ASKING}(?:${asked})`, 'i'), ruled: new RegExp(`\\b(?:${ruled})`, 'i') };
}

const BEFORE = `(?:before|when) (?:every |each |any |a |you |making (?:a |any )?|creating (?:a |any )?|opening (?:a )?)?`;
const NEVER = "(?:never|do not|don't|always|only) ";
/** "Unit tests must" rules a chore. "Flaky login tests must" rules only one corner. */
const UNQUALIFIED = String.raw`(?<=(?:^|[.,:;>*] ?|\b(?:so|and) )(?:\w{1,20} )?)`;
/** The end of a clause, or an object that is the work in hand. */
const THE_WORK = String.raw`(?=[ \t\r]{0,9}(?:$|[.,;!?&+\n])| (?:and|it|this|that|these|them|all|everything|the|what|our|my|your|to|with|please|now|changes)\b)`;

/** Steps that every team has rules for. Their names are too common to match as words. */
const CHORES: readonly Chore[] = [
  chore(
    'commit committing',
    `(?:git )?commit${THE_WORK}|(?:make|create|do) (?:a|the) commit`,
    `${BEFORE}commit(?:ting)?\\b|${NEVER}commit\\b|commit messages? (?:must|should|follow|use|start|are|format|convention)|conventional commits?`,
  ),
  chore('push pushing', `(?:git |force[- ])?push${THE_WORK}`, `${BEFORE}push(?:ing)?\\b|${NEVER}(?:force[- ])?push\\b`),
  chore(
    'pr pull request',
    '(?:open|create|make|raise|submit|draft) (?:an?|the) (?:\\w+ )?(?:PR|pull request)\\b',
    `${BEFORE}(?:PR|pull request)s?\\b|(?:PRs?|pull requests?) (?:titles?|descriptions?|must|should|are)\\b`,
  ),
  chore('merge merging', `merge${THE_WORK}`, `${BEFORE}merging|before (?:a )?merge|${NEVER}(?:squash[- ])?merge\\b`),
  chore(
    'deploy deploying',
    `deploy${THE_WORK}`,
    `${BEFORE}deploy|${NEVER}deploy\\b|deploys? (?:must|should|are|go)\\b`,
  ),
  chore(
    'release releasing publish',
    `(?:release|publish)${THE_WORK}|(?:cut|make|tag|do) (?:a|the) (?:new )?release`,
    `${BEFORE}(?:releas|publish)|${NEVER}(?:release|publish)\\b|releases (?:must|should|are)\\b`,
  ),
  chore(
    'test tests',
    '(?:add|write|create) (?:an? |some |the |more )?(?:\\w+ )?tests?\\b',
    `(?:when (?:writing|adding)|all|new|every) (?:\\w+ )?tests?\\b(?! pass| (?!is |has )\\w+s\\b)|${UNQUALIFIED}tests? (?:must|should)\\b(?! pass)|in tests\\b`,
  ),
];

/** The chores that a prompt asks for. */
export function choresAskedIn(prompt: string): Chore[] {
  return CHORES.filter(({ asked }) => asked.test(prompt));
}

/** What is left of a prompt to name its subject. */
export function withoutChores(prompt: string): string {
  return CHORES.reduce((rest, { asked }) => rest.replace(asked, '\n'), prompt);
}
