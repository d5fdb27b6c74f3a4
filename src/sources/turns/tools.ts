import { isJsonObject, nonEmptyString } from '../../shared/json.ts';
import type { Utterance } from '../source.ts';

const MAX_LENGTH = 280;

/** Our own calls would feed memory back into itself. Any server name counts: users and plugins choose it. */
const OWN_TOOL =
  /^(?:.+__|mcp_[^_]+_|MCP:)?(?:remember|ingest_session|recall|changes|explain|contradictions|resolve|retire|brief|feedback|forget)$/;

/** Waiting, polling and to-do lists say nothing about the project. */
const BOOKKEEPING =
  /^(?:wait|wait_agent|close_agent|write_stdin|update_plan|write_todos|todo_write|TodoWrite|update_todo_list)$/;

const PATH = ['file_path', 'path', 'absolute_path', 'absolutePath', 'notebook_path', 'target_file'];

type Action = readonly [verb: string, inputs: readonly string[], tools: string];

/** How to say what a tool did, which inputs may say what to, and what the clients call the tool. */
const ACTIONS: readonly Action[] = [
  [
    'Ran:',
    ['command', 'cmd', 'commands'],
    'Bash PowerShell Shell shell shell_command exec_command run_shell_command execute_command run_commands',
  ],
  ['Read', PATH, 'Read ReadFile read_file read_files'],
  ['Wrote', PATH, 'Write write_file write_to_file'],
  [
    'Edited',
    PATH,
    'Edit MultiEdit NotebookEdit StrReplace replace edit_file search_replace replace_in_file apply_diff editor',
  ],
  ['Deleted', PATH, 'Delete delete_file'],
  ['Searched for', ['pattern', 'regex'], 'Grep grep_search search_file_content search_files'],
  ['Listed', ['pattern', 'glob_pattern', 'dir_path', 'path'], 'Glob glob list_directory list_files'],
  ['Fetched', ['url'], 'WebFetch'],
  ['Searched the web for', ['query', 'search_term'], 'WebSearch google_web_search'],
  ['Asked a subagent:', ['description', 'task_name', 'message'], 'Agent Task spawn_agent'],
  ['Used the skill', ['skill', 'name'], 'Skill activate_skill'],
];
const ACTION_OF: ReadonlyMap<string, Action> = new Map(
  ACTIONS.flatMap((action) => action[2].split(' ').map((tool) => [tool, action] as const)),
);

const PATCH_TOOL = /^apply_?patch$/i;
const PATCHED_FILE = /^\*\*\* (Add|Update|Delete) File: (.+)$/gm;

/** One short line for a tool call, or nothing for Hitherto's own tools. File contents are never included. */
function describeToolUse(name: string, input: unknown, cwd: string | undefined): string | undefined {
  if (OWN_TOOL.test(name) || BOOKKEEPING.test(name)) return undefined;
  const [verb, keys = []] = ACTION_OF.get(name) ?? [];
  const target = isJsonObject(input) ? keys.map((key) => argumentText(input[key])).find(Boolean) : undefined;
  if (!target) return shorten(`Used ${name}`);
  return shorten(`${verb} ${keys === PATH ? relativeTo(cwd, target) : target.trim()}`);
}

/** A tool call as messages: one, or one for each file of a patch. */
export function toolCallOf(name: string, input: unknown, cwd: string | undefined): Utterance[] {
  const patch = PATCH_TOOL.test(name) && (isJsonObject(input) ? (input.input ?? input.patch ?? input.command) : input);
  const files = typeof patch === 'string' ? [...patch.matchAll(PATCHED_FILE)] : [];
  if (files.length > 0) return files.flatMap(([, kind = '', path = '']) => fileChangeOf(kind, path.trim(), cwd));
  const text = describeToolUse(name, input, cwd);
  return text ? [{ role: 'tool', text }] : [];
}

export function fileChangeOf(kind: string, path: string, cwd: string | undefined): Utterance[] {
  const tool = /^add$/i.test(kind) ? 'Write' : /^delete$/i.test(kind) ? 'Delete' : 'Edit';
  return toolCallOf(tool, { path }, cwd);
}

/** Codex gives a command as its arguments, usually a shell and the script for it. */
function argumentText(value: unknown): string | undefined {
  if (!Array.isArray(value)) return nonEmptyString(value);
  const words = value.filter((word) => typeof word === 'string');
  return nonEmptyString(/^-(?:l?c|Command)$/.test(words.at(-2) ?? '') ? words.at(-1) : words.join(' '));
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
