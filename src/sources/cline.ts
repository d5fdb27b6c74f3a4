import { type JsonObject, nonEmptyString, objectOf, parseJson } from '../shared/json.ts';
import { readJsonRecords } from './json-records.ts';
import { isClineSession } from './markers.ts';
import { textsOf } from './messages/fields.ts';
import { type Defaults, damaged, type SourceItem, type Utterance } from './source.ts';
import { blocksOf } from './turns/blocks.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { toolCallOf } from './turns/tools.ts';
import { Transcript } from './turns/transcript.ts';

/** The tools through which the agent speaks, with the argument that holds its words. The person's reply is their result. */
const SPEAKING_TOOLS: ReadonlyMap<unknown, string> = new Map([
  ['ask_followup_question', 'question'],
  ['ask_question', 'question'],
  ['attempt_completion', 'result'],
  ['submit_and_exit', 'summary'],
  ['plan_mode_respond', 'response'],
  ['plan_mode_response', 'response'],
  ['act_mode_respond', 'response'],
]);

const RESULT_HEADER = /^\[(\w+)(?: [\s\S]{0,20000}?)?\] Result:\s*/;
const TYPED_OPENS = /<(task|feedback|answer|user_message)>/;
/** The client's own words before what a person typed. A tag after any other text may be part of a file that was read. */
const BEFORE_TYPED =
  /^(?:The user (?:denied|approved|provided|has provided)[^\n]*|New (?:instructions|message) [^\n]*|\[The user has switched to ACT MODE[^\n]*|\[TASK RESUMPTION\][\s\S]*|Command is still running[\s\S]*\nThe user provided the following feedback:)$/;
/** Older versions write each call into the reply, as a tag with a tag for each argument. */
const WRITTEN_CALL = /<thinking>[\s\S]*?(?:<\/thinking>|$)|<([a-z]+(?:_[a-z]+)+)>\s*(<[\s\S]*?)(?:<\/\1>|$)/g;
const WRITTEN_ARGUMENTS = ['path', 'command', 'regex', 'tool_name', ...new Set(SPEAKING_TOOLS.values())];

/** In a `*.messages.json`, what Cline wraps around a prompt, and the prompts that it writes itself. */
const AROUND_PROMPT = /<mode_notice>[^<]*<\/mode_notice>|^<user_(?:input|command)\b[^<>]*>|<\/user_(?:input|command)>/g;
const OWN_PROMPT = /^(?:\[SYSTEM\] |\[TASK RESUMPTION\]|The user approved switching to act mode)/;

/**
 * The conversation in a task's `api_conversation_history.json`, of Cline or Roo Code. Both file tool output and the
 * editor's state as the user's, so only what they mark as typed is taken for the person's. Newer versions of Cline
 * write a `*.messages.json`, which keeps those apart.
 */
export async function* readCline(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const transcript = new Transcript(defaults);
  // Older tasks have no times, but are named after the moment at which they began.
  if (/^\d{13}$/.test(defaults.sessionId)) transcript.setTime(0, defaults.sessionId);
  const toolsCalled = new Map<unknown, string>();
  let isByParent = defaults.isDelegated;
  for await (const entry of readJsonRecords(bytes)) {
    if (entry.type === 'damaged') {
      yield entry;
      continue;
    }
    const { record, line, envelope } = entry;
    if (isClineSession(envelope)) {
      transcript.sessionId = String(envelope.sessionId);
      isByParent = envelope.agent !== 'lead';
    }
    if (objectOf(record.metadata).displayRole === 'system') continue;
    if (record.isSummary || record.isTruncationMarker || record.type === 'reasoning') continue;
    const blocks = blocksOf(record.content);
    if (!blocks || (record.role !== 'user' && record.role !== 'assistant')) {
      yield damaged(line, 'the message has no role or no readable content');
      continue;
    }
    yield* transcript.setTime(line, record.ts);
    if (record.role === 'assistant') {
      for (const { type, id, name } of blocks) if (type === 'tool_use') toolsCalled.set(id, String(name));
      yield* transcript.itemsOf(
        line,
        blocks.flatMap((block) => replyIn(block, transcript.cwd)),
      );
      continue;
    }
    followEditor(textsOf(blocks) ?? [], transcript);
    const typed = isByParent ? [] : promptOf((isClineSession(envelope) ? promptsIn : typedIn)(blocks, toolsCalled));
    if (typed.length === 0) defaults.skip?.(isByParent ? "parent task's prompt" : 'tool result');
    isByParent = false;
    yield* transcript.itemsOf(line, typed);
  }
}

/** Only the report of the editor's state says which repository a task is about. */
function followEditor(texts: readonly string[], transcript: Transcript): void {
  const state = texts.findLast((text) => text.startsWith('<environment_details>')) ?? '';
  const cwd = /^# Current Work(?:ing|space) Directory \((.+)\) Files$/m.exec(state)?.[1];
  if (!cwd) return;
  transcript.cwd = cwd;
  transcript.remote = /"origin: ([^"\s]+)"/.exec(state)?.[1];
}

function promptsIn(blocks: readonly JsonObject[], toolsCalled: ReadonlyMap<unknown, string>): string[] {
  const isAnswer = (block: JsonObject): boolean =>
    toolsCalled.get(block.tool_use_id) === 'ask_question' && !block.is_error;
  return blocks
    .flatMap(
      (block) => (block.type === 'text' ? textsOf([block]) : isAnswer(block) ? textsOf(block.content) : []) ?? [],
    )
    .map((text) => text.replace(AROUND_PROMPT, '').trim())
    .filter((text) => !OWN_PROMPT.test(text));
}

function typedIn(blocks: readonly JsonObject[], toolsCalled: ReadonlyMap<unknown, string>): string[] {
  /** Set after a header that stands alone, whose output is the next block. */
  let announced: string | undefined;
  return blocks.flatMap((block) => {
    const isResult = block.type === 'tool_result';
    return (textsOf(isResult ? block.content : [block]) ?? []).flatMap((whole) => {
      const [header = '', named] = RESULT_HEADER.exec(whole) ?? [];
      const tool = named ?? announced ?? (isResult ? (toolsCalled.get(block.tool_use_id) ?? 'unknown') : undefined);
      const text = whole.slice(header.length).trim();
      announced = text === '' ? named : undefined;
      return wordsIn(text, tool === undefined || SPEAKING_TOOLS.has(tool)) ?? [];
    });
  });
}

function wordsIn(text: string, mayOpenWithTag: boolean): string | undefined {
  if (/^\{"status":"(?:denied|approved|guidance)"/.test(text)) {
    return nonEmptyString(objectOf(parseJson(text.split('\n', 1)[0] ?? '')).feedback);
  }
  const opening = TYPED_OPENS.exec(text);
  if (!opening) return undefined;
  const before = text.slice(0, opening.index).trim();
  if (before === '' ? !mayOpenWithTag : !BEFORE_TYPED.test(before)) return undefined;
  // The files that a prompt mentions follow its closing tag.
  const end = text.indexOf(`</${opening[1]}>`, opening.index);
  return end < 0 ? undefined : text.slice(opening.index + opening[0].length, end);
}

function replyIn(block: JsonObject, cwd: string | undefined): Utterance[] {
  if (block.type === 'tool_use') return callOf(String(block.name), objectOf(block.input), cwd);
  const text = block.type === 'text' ? String(block.text) : '';
  const calls = [...text.matchAll(WRITTEN_CALL)].flatMap(([, name, body = '']) => {
    const argument = (key: string): string | undefined => body.split(`<${key}>`, 2)[1]?.split(`</${key}>`, 1)[0];
    return name ? callOf(name, Object.fromEntries(WRITTEN_ARGUMENTS.map((key) => [key, argument(key)])), cwd) : [];
  });
  return [...replyOf([text.replace(WRITTEN_CALL, '')]), ...calls];
}

function callOf(name: string, input: JsonObject, cwd: string | undefined): Utterance[] {
  const spoken = SPEAKING_TOOLS.get(name);
  if (spoken) return replyOf([nonEmptyString(input[spoken]) ?? '']);
  const mcpTool = name === 'use_mcp_tool' ? nonEmptyString(input.tool_name) : undefined;
  return toolCallOf(mcpTool ? `MCP:${mcpTool}` : name, input, cwd);
}
