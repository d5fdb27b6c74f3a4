import { blocksOf } from './blocks.ts';
import type { Content } from './document.ts';
import { type Outline, type Part, sectionsOf } from './markdown.ts';
import { nameOf } from './record-fields.ts';
import { plain, shortened } from './text.ts';

const DECISION_CHARACTERS = 600;
const REASON_CHARACTERS = 400;

export const DECISION =
  /^(?:the|our|final|proposed)?(?:decisions?(?:outcome|made|summary|andrationale)?|chosen(?:option|solution)|resolution)$/;
const FALLBACK = /^(?:outcome|solution|conclusion|summary|tldr)$|propos(?:al|ed)/;
const RATIONALE = /^(?:rationale|reasons?|reasoning|justification|why)$/;
export const CONTEXT = /^(?:context|background|problem|motivation|issue)/;

/** A record as one fact: its title and the opening of its decision, with the reason that it gives. */
export function contentOf(outline: Outline, title: string, inline: string | undefined): Content {
  const { parts } = outline;
  const { sections, sectionOf } = sectionsOf(outline);
  const named = (pattern: RegExp): Part | undefined => parts.find((part) => pattern.test(nameOf(part)));
  const part = named(DECISION) ?? (inline ? undefined : named(FALLBACK));
  const decision = part
    ? proseUnder(parts, part, DECISION_CHARACTERS)
    : shortened(plain(inline ?? ''), DECISION_CHARACTERS);
  const because = /\bbecause:? (?!of )(.+)/.exec(decision)?.[1];
  const reason =
    proseUnder(parts, named(RATIONALE), REASON_CHARACTERS) ||
    because ||
    proseUnder(parts, named(CONTEXT), REASON_CHARACTERS);
  const text = decision ? `${title.replace(/[.:]$/, '')}: ${decision}` : title;
  const section = sectionOf(part ?? (parts[0] as Part));
  const facts =
    sections.length > 0 && text.trim()
      ? [{ text, section, kind: 'decision' as const, reason: reason || undefined }]
      : [];
  return { sections, facts };
}

/** The opening of a section on one line. It goes on into subsections only if it says too little itself. */
function proseUnder(parts: readonly Part[], top: Part | undefined, limit: number): string {
  if (!top) return '';
  let text = '';
  for (const part of parts.slice(parts.indexOf(top))) {
    const isEnough = text !== '' && !text.endsWith(':');
    if (part !== top && (part.level <= top.level || isEnough)) break;
    for (const { type, lines } of blocksOf(part.lines)) {
      if (text.length > limit) break;
      const words =
        type !== 'code' ? plain(lines.join(' ')) : lines.length === 1 && text.endsWith(':') ? `\`${lines[0]}\`` : '';
      if (words) text += text === '' ? words : `${/(?:[.:;,!?]|because)$/.test(text) ? '' : ';'} ${words}`;
    }
  }
  return shortened(text, limit);
}
