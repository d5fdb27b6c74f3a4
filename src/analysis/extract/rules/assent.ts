import { anyOf, masked, pattern } from './patterns.ts';
import { passagesOf } from './prose.ts';
import { splitReason } from './reasons.ts';
import { dangles } from './references.ts';
import { asSentence, sentencesOf } from './sentences.ts';
import { CONFIDENCE, type Extracted } from './types.ts';
import { mentionsTool, THIS_ONCE } from './vocabulary.ts';

const MAX_ASSENT_LENGTH = 80;

const YES = anyOf(`
  yes, yeah, yep, sure, agreed, i agree, approved, sounds good, (?:let's )?do (?:it|that), go ahead, go for it,
  (?:let's )?go with (?:it|that), make it so`);
const COURTESY = anyOf('ok, okay, great, perfect, please, thanks, good idea, makes sense');
/** The whole reply agrees: any "but" or further request changes what is being agreed to. */
const ASSENT = pattern`^(?:${COURTESY}[,.! ]+)*${YES}(?:[,.! ]+(?:${YES}|${COURTESY}))*[.!]*$`;

const PROPOSES = pattern`^${anyOf(`
  i(?:'d| would)? (?:recommend|suggest|propose)(?: that)?(?: we| you)?, (?:i think )?we (?:should|could), let's,
  (?:should|shall) (?:we|i), (?:do you )?want me to, would you like (?:me )?to, i would, i'd, how about(?: we)?,
  my recommendation is to`)} `;
const ASKS_ONLY_TO_PROCEED =
  /^(?:(?:does that )?sounds? (?:good|ok|okay)|ok|okay|agreed|what do you think|go ahead|proceed|continue|(?:do|make|apply|implement|set) (?:it|that|this|the change))\b/i;
const OFFERS_CHOICE = /\b(?:option [\da-c]|options|alternatively|either)\b/i;

/** Verbs that settle how things are done, by the stem that they share with their -ing form. */
const LASTING_VERBS = [
  'use',
  'adopt',
  'switch',
  'migrate',
  'move',
  'store',
  'replace',
  'standardize',
  'standardise',
  'pin',
  'keep',
  'pick',
  'drop',
  'always',
  'never',
];
const NEEDS_NO_TOOL = /^(?:adopt|store|standardi[sz]e|always|never) /;

/** The decision that a bare "yes" makes, when the turn before it held exactly one proposal and that one is lasting. */
export function acceptedProposal(reply: string, previous: string): Extracted | undefined {
  const answer = reply.trim();
  if (answer.length > MAX_ASSENT_LENGTH || !ASSENT.test(answer) || OFFERS_CHOICE.test(previous)) return undefined;
  const [point, ...others] = openPointsIn(previous);
  if (!point?.proposal || others.length > 0) return undefined;

  const { claim, reason } = splitReason(point.proposal);
  const action = asLastingAction(claim);
  if (!action || dangles(action) || THIS_ONCE.test(action) || / or /.test(masked(action))) return undefined;
  if (!mentionsTool(action) && !NEEDS_NO_TOOL.test(action)) return undefined;
  const text = asSentence(`We decided to ${action}`);
  return { text, kind: 'decision', ...(reason && { reason }), basis: 'stated', confidence: CONFIDENCE.sure };
}

/** Everything that a "yes" could be answering: proposals without their opening words, and other questions. */
function openPointsIn(message: string): { proposal?: string }[] {
  return passagesOf(message)
    .flatMap((passage) => sentencesOf(passage.text))
    .flatMap((sentence) => {
      const opening = PROPOSES.exec(masked(sentence));
      const proposal = opening ? sentence.slice(opening[0].length).replace(/\?$/, '') : undefined;
      if (ASKS_ONLY_TO_PROCEED.test(proposal ?? sentence)) return [];
      return proposal || sentence.endsWith('?') ? [{ proposal }] : [];
    });
}

/** "using pnpm" and "use pnpm" both give "use pnpm". */
function asLastingAction(proposal: string): string | undefined {
  const [first = '', ...rest] = proposal.split(' ');
  const stem = first.replace(/(?:(?<=n)n|(?<=p)p)?ing$/, '');
  const verb = LASTING_VERBS.find((candidate) => candidate === stem || candidate === `${stem}e`);
  if (verb) return rest.length > 0 ? [verb, ...rest].join(' ') : undefined;
  return mentionsTool(first) && /^(?:for|as)$/.test(rest[0] ?? '') ? `use ${proposal}` : undefined;
}
