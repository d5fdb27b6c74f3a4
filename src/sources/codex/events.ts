import { type JsonObject, nonEmptyString, objectOf, parseJson } from '../../shared/json.ts';
import type { Utterance } from '../source.ts';
import { approvedPlanOf, promptOf, replyOf } from '../turns/prompts.ts';
import { answerOf, questionsIn } from '../turns/questions.ts';
import { fileChangeOf, toolCallOf } from '../turns/tools.ts';

/** The editor extension puts the open files and the selection above this heading. */
const REQUEST_HEADING = /##\sMy\srequest\sfor\sCodex:/;
const EDITOR_CONTEXT = /^\s*#\s(?:Context\sfrom\smy\sIDE\ssetup|Files\smentioned\sby\sthe\suser):/;

/** The desktop app sends the agent's plan as a prompt, after these words. */
const PLAN_OPENS = 'PLEASE IMPLEMENT THIS PLAN:';

/** What an `event_msg` says; nothing if it is malformed. */
export function readEvent(event: JsonObject, cwd: string | undefined): Utterance[] | undefined {
  const texts = typeof event.message === 'string' ? [event.message] : undefined;
  switch (event.type) {
    case 'user_message':
      return texts && readPrompt(texts);
    case 'agent_message':
      return texts && replyOf(texts);
    case 'patch_apply_end':
      return event.success === false ? [] : changesOf(event, cwd);
    case 'item_completed':
      return readItem(objectOf(event.item), cwd);
    default:
      return typeof event.type === 'string' ? [] : undefined;
  }
}

/** The tool call in a `response_item`. Its messages are left alone: they mix prompts with injected context. */
export function readCall(call: JsonObject, cwd: string | undefined): Utterance[] {
  if (call.type === 'local_shell_call') return toolCallOf('shell', call.action, cwd);
  if (call.type === 'web_search_call') return toolCallOf('WebSearch', call.action, cwd);
  const name = nonEmptyString(call.name);
  // `exec` runs JavaScript that calls the real tools, ours among them.
  if ((call.type !== 'function_call' && call.type !== 'custom_tool_call') || !name || name === 'exec') return [];
  const input = call.arguments ?? call.input;
  const namespace = nonEmptyString(call.namespace);
  const fullName = namespace?.startsWith('mcp__') ? `${namespace.replace(/__$/, '')}__${name}` : name;
  return toolCallOf(fullName, typeof input === 'string' ? (parseJson(input) ?? input) : input, cwd);
}

/** The arguments and the output of `request_user_input`, both as JSON text. */
export function readAnswers(asked: unknown, output: unknown): Utterance[] {
  const parsed = (text: unknown): JsonObject => objectOf(typeof text === 'string' ? parseJson(text) : undefined);
  const answers = objectOf(parsed(output).answers);
  return questionsIn(parsed(asked)).flatMap((question) => {
    const given = objectOf(answers[nonEmptyString(question.id) ?? '']).answers;
    const texts = Array.isArray(given) && !question.isSecret ? given.flatMap((one) => nonEmptyString(one) ?? []) : [];
    return answerOf(
      question,
      texts.map((text) => text.replace(/^user_note: /, '')),
    );
  });
}

function readPrompt(parts: readonly string[]): Utterance[] {
  const texts = parts.map(withoutEditorContext);
  const whole = texts.join('\n\n').trimStart();
  return whole.startsWith(PLAN_OPENS) ? approvedPlanOf(whole.slice(PLAN_OPENS.length)) : promptOf(texts);
}

function readItem(item: JsonObject, cwd: string | undefined): Utterance[] | undefined {
  const parts = Array.isArray(item.content) ? item.content : undefined;
  const texts = parts?.flatMap((part) => nonEmptyString(objectOf(part).text) ?? []);
  const field = (name: string): string => nonEmptyString(item[name]) ?? '';
  switch (item.type) {
    case 'UserMessage':
      return texts && readPrompt(texts);
    case 'AgentMessage':
      return texts && replyOf(texts);
    case 'CommandExecution':
      return item.source === 'user_shell' ? [] : toolCallOf('shell', item, cwd);
    case 'FileChange':
      return item.status === 'failed' || item.status === 'declined' ? [] : changesOf(item, cwd);
    case 'McpToolCall':
      return toolCallOf(`mcp__${field('server')}__${field('tool')}`, item.arguments, cwd);
    case 'WebSearch':
      return toolCallOf('WebSearch', item, cwd);
    case 'SubAgentActivity':
      return item.kind === 'started' ? toolCallOf('Agent', { description: field('agent_path') }, cwd) : [];
    default:
      return typeof item.type === 'string' ? [] : undefined;
  }
}

function changesOf({ changes }: JsonObject, cwd: string | undefined): Utterance[] {
  return Object.entries(objectOf(changes)).flatMap(([path, change]) =>
    fileChangeOf(nonEmptyString(objectOf(change).type) ?? 'update', path, cwd),
  );
}

function withoutEditorContext(prompt: string): string {
  return EDITOR_CONTEXT.test(prompt) ? (prompt.split(REQUEST_HEADING).at(-1) ?? prompt) : prompt;
}
