import { anyOf, masked, pattern } from './patterns.ts';
import { dangles } from './references.ts';
import { asSentence, sentencesOf } from './sentences.ts';
import { CONFIDENCE, type Extracted } from './types.ts';

const APPROVES =
  /^\s*(?:approved plan:|(?:please )?(?:implement|execute|go ahead with) (?:the following|this) plan\b)/i;
const AIM = /^#{1,3} (?:summary|goal|decision|overview|approach)\s*\n(?<aim>[^\n#]+)/im;
const TITLE = /^# (?:plan: )?(?<title>[^\n]+)/im;

/** A plan that puts one way in the place of another outlasts its task. One that fixes or adds something does not. */
const SHIFTS = pattern`^${anyOf('change, make, switch, move, migrate, replace, use, store, disable, enable')} `;
const NAMES_BOTH_WAYS = /\b(?:instead of|rather than|by default|from .+ to)\b|^replace .+ with\b/i;

/** The aim of a plan that the person has approved. Unsure, because an agent wrote the words. */
export function approvedPlan(message: string): Extracted | undefined {
  if (!APPROVES.test(message)) return undefined;
  const opening = message.slice(0, 4000).replaceAll('\r', '').replaceAll('**', '');
  const aim = [AIM.exec(opening)?.groups?.aim, TITLE.exec(opening)?.groups?.title]
    .map((line) => sentencesOf(line?.trim() ?? '')[0] ?? '')
    .find((line) => SHIFTS.test(masked(line)) && NAMES_BOTH_WAYS.test(masked(line)) && !dangles(line));
  if (!aim) return undefined;
  const text = asSentence(`We decided to ${aim.charAt(0).toLowerCase()}${aim.slice(1)}`);
  return { text, kind: 'decision', basis: 'stated', confidence: CONFIDENCE.likely };
}
