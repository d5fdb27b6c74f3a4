import { isJsonObject, nonEmptyString } from '../json.ts';

const MAX_LENGTH = 280;

/** Our own calls would feed memory back into itself. Any server name counts: users and plugins choose it. */
const OWN_TOOL =
  /^mcp__.+__(?:remember|ingest_session|recall|changes|explain|contradictions|resolve|retire|brief|feedback|forget)$/;

/** For each built-in tool, how to say what it did and which input says what to. */
const ACTIONS: ReadonlyMap<string, readonly [verb: string, input: string]> = new Map([
  ['Bash', ['Ran:', 'command']],
  ['PowerShell', ['Ran:', 'command']],
  ['Read', ['Read', 'file_path']],
  ['Write', ['Wrote', 'file_path']],
  ['Edit', ['Edited', 'file_path']],
  ['MultiEdit', ['Edited', 'file_path']],
  ['NotebookEdit', ['Edited', 'notebook_path']],
  ['Grep', ['Searched for', 'pattern']],
  ['Glob', ['Listed', 'pattern']],
  ['WebFetch', ['Fetched', 'url']],
  ['WebSearch', ['Searched the web for', 'query']],
  ['Agent', ['Asked a subagent:', 'description']],
  ['Task', ['Asked a subagent:', 'description']],
  ['Skill', ['Used the skill', 'skill']],
]);

/** One short line for a tool call, or nothing for Hitherto's own tools. File contents are never included. */
export function describeToolUse(name: string, input: unknown, cwd: string | undefined): string | undefined {
  if (OWN_TOOL.test(name)) return undefined;
  const [verb, key] = ACTIONS.get(name) ?? [];
  const target = key && isJsonObject(input) ? nonEmptyString(input[key]) : undefined;
  if (!target) return shorten(`Used ${name}`);
  return shorten(`${verb} ${key?.endsWith('_path') ? relativeTo(cwd, target) : target.trim()}`);
}

/** Not `path.relative`: the transcript may come from another operating system. */
function relativeTo(cwd: string | undefined, path: string): string {
  return cwd && (path.startsWith(`${cwd}/`) || path.startsWith(`${cwd}\\`)) ? path.slice(cwd.length + 1) : path;
}

/** Cuts between words, because half a secret would no longer be recognised and masked. */
function shorten(text: string): string {
  const firstLine = text.slice(0, MAX_LENGTH + 1).split(/[\r\n]/, 1)[0] ?? '';
  if (firstLine.length <= MAX_LENGTH) return firstLine === text ? text : `${firstLine.trimEnd()} …`;
  return `${firstLine.slice(0, firstLine.lastIndexOf(' '))} …`;
}
