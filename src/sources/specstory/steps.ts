import type { Utterance } from '../source.ts';
import { replyOf } from '../turns/prompts.ts';
import { toolCallOf } from '../turns/tools.ts';

/** A tool call is recognised by its opening; the rest is its output. */
const OPENING_LENGTH = 2000;

const TOOL_CALL = /^(?:<tool-use[\s>]|<details>|Tool use: \*\*|Read file: |```(?:bash|diff)[ \t]*\n)/;
const NOT_SPEECH = /^(?:<think>|Cancelled$)/;
const TOOL_NAME = /data-tool-name="([^"]+)"|^Tool use: \*\*([^*]+)\*\*/;

/** How SpecStory words a call, and the tool that it amounts to. */
const WORDINGS: readonly (readonly [RegExp, string])[] = [
  [/(?:^|<summary>|• )Edit file: ([^<\n]+)/m, 'Edit'],
  [/(?:^|<summary>|• )Read file: ([^<\n]+)/m, 'Read'],
  [/(?:<summary>|• )(?:Searched codebase|Grep search for|Grep for) "([^"\n]+)"/, 'Grep'],
  [/(?:<summary>|• )Listed directory ([^<•\n]+)/, 'Glob'],
  [/^The file (.{1,500}) has been updated/m, 'Edit'],
  [/^File created successfully at: (.+)/m, 'Write'],
  [/^```bash[ \t]*\n(?!```)(.+)/m, 'Shell'],
];

/** One step of an agent's turn: its words, a line for a tool call, or nothing. */
export function readSegment(text: string, cwd: string | undefined): Utterance[] {
  if (NOT_SPEECH.test(text)) return [];
  // A reply may open with a code block too, but goes on after it.
  if (!TOOL_CALL.test(text) || (text.startsWith('```') && !/(?:```|\nCancelled)$/.test(text))) return replyOf([text]);

  const opening = text.length > OPENING_LENGTH ? text.slice(0, text.lastIndexOf('\n', OPENING_LENGTH) + 1) : text;
  const named = TOOL_NAME.exec(opening);
  const name = named?.[1] ?? named?.[2];
  const byName = name ? toolCallOf(name, undefined, cwd) : [];
  // Nothing is taken from what an MCP tool returned: it may be our own.
  if (name && (byName.length === 0 || /^mcp/i.test(name))) return byName;

  const found = WORDINGS.map(([wording, tool]) => ({ match: wording.exec(opening), tool }));
  const [first] = found.filter(({ match }) => match).sort((a, b) => (a.match?.index ?? 0) - (b.match?.index ?? 0));
  const target = first?.match?.[1]?.trim();
  return first ? toolCallOf(first.tool, { path: target, pattern: target, command: target }, cwd) : byName;
}
