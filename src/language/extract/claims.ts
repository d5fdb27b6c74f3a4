import { type Cue, NOT_A_PRACTICE, STRONG_CUES, WEAK_CUES } from './cues.ts';
import { readDeclarative } from './declaratives.ts';
import { masked, wordCount } from './patterns.ts';
import { CONFIDENCE, type Reading } from './types.ts';
import { mentionsTool, PASSING_STATE } from './vocabulary.ts';

const { sure, possible } = CONFIDENCE;

/** What kind of lasting statement a claim is, and how surely; nothing when it is not one. */
export function readClaim(claim: string): Reading | undefined {
  if (wordCount(claim) < 3) return undefined;
  const plain = masked(claim);
  if (NOT_A_PRACTICE.test(plain)) return undefined;
  const matches = (cue: Cue): boolean => cue.wording.test(plain);
  const strong = STRONG_CUES.find(matches);
  if (!strong) {
    const declared = readDeclarative(claim);
    if (declared) return declared;
  }
  const cue = strong ?? WEAK_CUES.find(matches);
  if (!cue) return undefined;
  const confidence = cue.sureWithTool && mentionsTool(claim) ? sure : cue.confidence;
  // "We use Jest but it is hanging" is a bug report; "never merge a failing build" is still a rule.
  const reportsTrouble = PASSING_STATE.test(plain) && (cue.kind === 'fact' || !strong);
  return { kind: cue.kind, confidence: reportsTrouble ? Math.min(confidence, possible) : confidence };
}
