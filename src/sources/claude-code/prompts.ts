/** Text that the client files as the user's, often with no flag to say otherwise. */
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
];

/** A bare slash command, as opposed to a prompt that opens with a path such as /etc/hosts. */
const SLASH_COMMAND = /^\/[a-z][\w:-]*$/;

/** The part of a prompt that a person typed; empty when there is none. */
export function typedByPerson(prompt: string): string {
  const text = withoutInjectedSpans(prompt).trim();
  return SLASH_COMMAND.test(text) || MACHINE_OPENINGS.some((opening) => text.startsWith(opening)) ? '' : text;
}

function withoutInjectedSpans(text: string): string {
  const opening = /<(system-reminder|ide_\w{1,40})>/g;
  let kept = '';
  let from = 0;
  for (let found = opening.exec(text); found; found = opening.exec(text)) {
    const closing = `</${found[1]}>`;
    const end = text.indexOf(closing, opening.lastIndex);
    if (end < 0) {
      // Unclosed, a tag that opens a line is a span cut short; elsewhere somebody is writing about the tag.
      const opensLine = found.index === from || text[found.index - 1] === '\n';
      return kept + text.slice(from, opensLine ? found.index : undefined);
    }
    kept += text.slice(from, found.index);
    from = end + closing.length;
    opening.lastIndex = from;
  }
  return kept + text.slice(from);
}
