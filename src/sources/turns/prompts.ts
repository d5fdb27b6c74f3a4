import type { Utterance } from '../source.ts';

/** Text that a client files as the user's, often with no flag to say otherwise. */
const MACHINE_OPENINGS = [
  '<local-command-',
  '<bash-',
  '<task-notification>',
  '{"task_id":',
  '<agent-notification>',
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

/** How agent frameworks hand a tool's output back to the model in the user's role. */
const TOOL_OUTPUT =
  /^(?:<(?:tool|function)[_-](?:results?|response|output)\b|\[\w+(?: for [^\n]*)?\] Result:|OBSERVATION:|Observation:\n|\[?Tool (?:result|output|response)\]?:)/;

/** Their arguments set up the client, and say nothing to the agent. */
const SETTING_COMMAND =
  /^\/(?:add-dir|agents|color|config|effort|export|fast|login|mcp|model|output-style|permissions|plugins?|rename|resume|theme)$/;

/** Tags around what a client or a hook adds to a prompt. */
const INJECTED_TAGS =
  'hitherto-memory|system[-_]reminder|ide_\\w{1,40}|(?:hook|session|environment)_context|environment_details|user_instructions';

/** Each tag that is never closed costs a search to the end of the text. */
const MAX_UNCLOSED = 20;

/** A bare slash command, as opposed to a prompt that opens with a path such as /etc/hosts. */
const SLASH_COMMAND = /^\/[a-z][\w:-]*$/;

/** The part of a prompt that a person typed; empty when there is none. */
function typedByPerson(prompt: string): string {
  const text = withoutInjectedSpans(prompt).trim();
  if (text.startsWith('<command-')) return commandArgumentsIn(text);
  const isMachine = TOOL_OUTPUT.test(text) || MACHINE_OPENINGS.some((opening) => text.startsWith(opening));
  return isMachine || SLASH_COMMAND.test(text) ? '' : text;
}

/** A single word, such as the number in `/review 12`, says something only with its command. */
function commandArgumentsIn(text: string): string {
  const name = between(text, '<command-name>', '</command-name>');
  const typed = between(text, '<command-args>', '</command-args>');
  if (typed === '' || SETTING_COMMAND.test(name)) return '';
  return /\s/.test(typed) ? typed : `${name} ${typed}`.trim();
}

/** What stands between the first `opening` and the last `closing`; empty if either is missing. */
export function between(text: string, opening: string, closing: string): string {
  const [start, end] = [text.indexOf(opening), text.lastIndexOf(closing)];
  return start < 0 || end < start ? '' : text.slice(start + opening.length, end).trim();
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

/** The agent wrote a plan, so it is the agent's message, whoever the client files it under. Readers know it by these words. */
export function approvedPlanOf(plan: string): Utterance[] {
  return plan.trim() === '' ? [] : replyOf([`Approved plan:${plan}`]);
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
