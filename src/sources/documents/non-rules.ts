import type { Block, Part } from './markdown.ts';
import { plain } from './text.ts';

/** What stands in a rule file, and reads like a rule, but gives no order today. */
export type NonRule = 'example' | 'to-do item' | 'withdrawn rule' | 'template line';

const ENDED = 'deprecated|obsolete|withdrawn|retired|superseded|archived|outdated|revoked';
const NO_LONGER = 'no longer (?:appl(?:y|ies|icable)|valid|in (?:force|effect|use)|followed|enforced)';
const RULES = 'rules?|guidelines?|conventions?|instructions?|guidance|polic(?:y|ies)|standards?';
/** "Deprecated APIs" heads rules that hold, and "Deprecated rules" heads rules that do not. */
const WITHDRAWN_LABEL = new RegExp(
  [
    `^(?:${ENDED}|archive|removed)$|^superseded by |^(?:${ENDED})\\W+(?:do not|don't|ignore|kept)`,
    `^(?:${ENDED}|old|former|previous|removed|historical|dropped|rejected|proposed|draft)(?: \\w+)? (?:${RULES}|ideas)\\b`,
    `^(?:${RULES}) (?:that )?we (?:have )?(?:dropped|removed|retired|abandoned)|^we no longer (?:follow|do|enforce) th(?:ese|is)`,
    '\\((?:ignore|not yet (?:agreed|adopted|in effect))\\)|^(?:old|legacy|previous)\\b.*\\((?:kept )?for (?:reference|history)',
    `[([](?:${ENDED})\\b[^()[\\]]*[)\\]]|^(?:${ENDED})(?:\\]|: )|[-–—:] (?:${ENDED})$`,
    `${NO_LONGER}|(?:^|[(,;–—-] ?)(?:do not|don't) follow\\W*$`,
  ].join('|'),
  'i',
);
const WITHDRAWAL = new RegExp(
  `^\\W*(?:(?:note|warning)\\W+)?(?:(?:this|these|the following|the) (?:section|${RULES})(?: below| in this section)? (?:is |are |has been |have been |was |were )?(?:now )?(?:${ENDED}|${NO_LONGER})|(?:${ENDED})\\W*$)`,
  'i',
);
const WITHDRAWN_RULE = new RegExp(
  `^(?:withdrawn|revoked|obsolete|deprecated rule): |^[([](?:${ENDED}|${NO_LONGER})[)\\]]|[([](?:withdrawn|revoked|${NO_LONGER})[)\\]]\\.?$`,
  'i',
);

const STRUCK = new RegExp(`^~~[^~]+~~\\W*(?:\\([^()]*\\)\\.?|(?:${ENDED}|dropped|removed|no longer)\\b.*)?$`, 'i');

const TO_DO_LABEL =
  /^(?:(?:current|open|pending|remaining|project|our|still|left|things) )?(?:to[- ]?dos?(?: list| items)?|backlog|roadmap|wish ?list|ideas|next steps)(?: ?\(.*\))?$|^(?:open|pending|remaining|completed|outstanding) (?:tasks|work|items|questions)$|^(?:future|planned|upcoming) (?:work|plans|features|improvements|enhancements|ideas)$/i;
/** Under such a heading, checkboxes are ticked again for every change. */
const CHECKLIST_LABEL =
  /check|\b(?:before|after|when|every|each|always|must|pre|definition of done|criteria)\b|verif|review|ensure|confirm|requirement|quality|validat/i;

export const EXAMPLE_LABEL =
  /^\W*(?:(?:bad|wrong|incorrect|invalid|negative|counter)[- ]?examples?|bad|wrong|incorrect|examples? \((?:bad|wrong|incorrect|invalid)\))$/i;
const TEMPLATE_LABEL =
  /^(?:pr|pull request|issue|commit(?: message)?|bug report|report|response|output|adr) template$/i;
/** All that it says is what to write there. */
const PLACEHOLDER =
  /^(?:[\p{L} ]{1,30}: )?(?:\[\p{L}+ [\p{L} ,.'/-]+\]|\{\{?[\p{L} ,._'/-]+\}\}?|<\p{L}+ [\p{L} ,.'/-]+>|TBD|TODO)\.?$/u;

/** Whether a heading, or the sentence below it, says that the section's rules have ended. */
export function withdrawsSection({ heading, verbatim, blocks: [first] }: Part): boolean {
  if (WITHDRAWN_LABEL.test(heading.replace(/^[^\p{L}([]+/u, '')) || /^#+ ~~[^~]+~~/.test(verbatim[0] ?? ''))
    return true;
  return first?.type === 'paragraph' && WITHDRAWAL.test(plain(first.lines[0] ?? ''));
}

/** `labels` are the headings and lead-ins above the text. */
export function whyNoRule(text: string, { checkbox, lines }: Block, labels: readonly string[]): NonRule | undefined {
  const isUnder = (pattern: RegExp): boolean => labels.some((label) => pattern.test(label));
  const isStruck = STRUCK.test(lines.join(' '));
  if (isStruck || isUnder(WITHDRAWN_LABEL) || WITHDRAWN_RULE.test(text)) return 'withdrawn rule';
  if (isUnder(EXAMPLE_LABEL)) return 'example';
  if (
    isUnder(TO_DO_LABEL) ||
    /^(?:TODO|FIXME)(?:\([^()]*\))?(?::| - | (?:add|fix|write|remove|update|document)\b)/.test(text)
  )
    return 'to-do item';
  if (PLACEHOLDER.test(text) || (checkbox && isUnder(TEMPLATE_LABEL))) return 'template line';
  const isChecklist = labels.some((label) => CHECKLIST_LABEL.test(label) && !/\b(?:tasks|progress)$/i.test(label));
  return checkbox && !isChecklist ? 'to-do item' : undefined;
}
