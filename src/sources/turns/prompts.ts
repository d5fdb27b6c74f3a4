import type { Utterance } from '../source.ts';

/** Text that a client files as the user's, often with no flag to say otherwise. */
const MACHINE_OPENINGS = [
  '<command-',
  '<local-command-',
  '<bash-',
  '<task-notification>',
  '<teammate-message',
  '<user-prompt-submit-hook>',
  '[Request interrupted by user',
  'Operation stopped by hook',
  'This session is being continued from a previous conversation',
  '# AGENTS.md instructions for ',
  '<user_shell_command>',
  '<subagent_notification>',
  '<turn_aborted>',
  '<state_snapshot>',
  'System: Please continue.',
];

/** Tags around what a client or a hook adds to a prompt. */
const INJECTED_TAGS =
  'hitherto-memory|system[-_]reminder|ide_\\w{1,40}|(?:hook|session|environment)_context|user_instructions';

/** Each tag that is never closed costs a search to the end of the text. */
const MAX_UNCLOSED = 20;

/** A bare slash command, as opposed to a prompt that opens with a path such as /etc/hosts. */
const SLASH_COMMAND = /^\/[a-z][\w:-]*$/;

/** The part of a prompt that a person typed; empty when there is none. */
function typedByPerson(prompt: string): string {
  const text = withoutInjectedSpans(prompt).trim();
  return SLASH_COMMAND.test(text) || MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? '' : text;
}

/** A prompt as a message; none when a person typed nothing of it. */
export function promptOf(parts: readonly string[]): Utterance[] {
  const text = parts.map(typedByPerson).filter(Boolean).join('\n\n');
  return text ? [{ role: 'user', text }] : [];
}

/** A reply as a message; none when it is empty. */
export function replyOf(parts: readonly string[]): Utterance[] {
  const text = parts.join('\n\n').trim();
  return text ? [{ role: 'assistant', text }] : [];
}

function withoutInjectedSpans(text: string): string {
  const opening = new RegExp(`<(${INJECTED_TAGS})(?:\\s[^<>]{0,1000})?>`, 'g');
  let kept = '';
  let from = 0;
  const neverClosed = new Set<string>();
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const closing = `</${found[1]}>`;
    const end =
      neverClosed.has(closing) || neverClosed.size > MAX_UNCLOSED ? -1 : text.indexOf(closing, opening.lastIndex);
    if (end < 0) {
      // Unclosed, a tag that opens a line is a span cut short; elsewhere somebody is writing about the tag.
      const opensLine = found.index === from || text[found.index - 1] === '\n';
      if (opensLine) return kept + text.slice(from, found.index);
      neverClosed.add(closing);
      continue;
    }
    kept += text.slice(from, found.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return kept + text.slice(from);
}
