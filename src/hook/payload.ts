import type { HookClient } from './events.ts';

/** `edit` is before a file is changed. `lull` is any other moment at which the transcript is worth reading. */
type Moment = 'start' | 'prompt' | 'edit' | 'action' | 'answer' | 'lull';

const MOMENTS: ReadonlyMap<string, Moment> = new Map(
  Object.entries({
    start: 'sessionstart',
    prompt: 'userpromptsubmit beforeagent beforesubmitprompt',
    edit: 'pretooluse',
    action: 'posttooluse posttoolusefailure aftertool',
    answer: 'stop afteragent',
    lull: 'precompact sessionend',
  }).flatMap(([moment, events]) => events.split(' ').map((event) => [event, moment as Moment] as const)),
);

/** One event, whichever client sent it. */
export interface HookEvent {
  readonly client: HookClient;
  /** The client's own name for it. */
  readonly name: string;
  readonly moment: Moment;
  readonly at: string;
  readonly sessionId: string;
  readonly cwd: string;
  readonly transcript?: string;
  /** Why a session starts: startup, resume, compact, clear or fork. */
  readonly source?: string;
  /** The prompt, or the answer. */
  readonly text?: string;
  readonly tool?: ToolUse;
}

export interface ToolUse {
  readonly name: string;
  readonly input: unknown;
  /** What it said, if it failed. */
  readonly failure?: string;
}

type Payload = Readonly<Record<string, unknown>>;

/** Undefined for an event that is none of our business. */
export function eventOf(client: HookClient, payload: Payload): HookEvent | undefined {
  const name = textIn(payload.hook_event_name) ?? '';
  const moment = MOMENTS.get(name.toLowerCase());
  const sessionId = textIn(payload.conversation_id) ?? textIn(payload.session_id);
  if (!moment || !sessionId) return undefined;
  // Cursor also runs the hooks in Claude Code's settings, and has its own.
  if (client !== 'cursor' && 'cursor_version' in payload) return undefined;
  if (client === 'claude-code' && isFromCopilot(payload)) return undefined;
  // A subagent's words are a machine's. What it does to the repository counts.
  if (payload.agent_id && moment !== 'action') return undefined;
  if (payload.is_interrupt) return undefined;
  const [workspace] = Array.isArray(payload.workspace_roots) ? payload.workspace_roots : [];
  const said = moment === 'prompt' ? payload.prompt : (payload.last_assistant_message ?? payload.prompt_response);
  return {
    client,
    name,
    moment,
    at: new Date().toISOString(),
    sessionId,
    cwd: pathIn(payload.cwd) ?? pathIn(workspace) ?? process.cwd(),
    transcript: pathIn(payload.transcript_path),
    source: textIn(payload.source),
    text: textIn(said),
    tool:
      moment === 'action' || moment === 'edit'
        ? { name: String(payload.tool_name), input: payload.tool_input, failure: failureIn(payload) }
        : undefined,
  };
}

/** Copilot runs a repository's hooks for Claude Code too. It dates its events, and keeps its transcripts elsewhere. */
function isFromCopilot(payload: Payload): boolean {
  return (
    'timestamp' in payload &&
    !/[\\/]projects[\\/][^\\/]+[\\/][\w-]+\.jsonl$/.test(textIn(payload.transcript_path) ?? '')
  );
}

/** Codex gives no exit code for a command, so only its failed patches show. */
function failureIn(payload: Payload): string | undefined {
  const response = payload.tool_response;
  const { error, llmContent, returnDisplay } = (response ?? {}) as Payload;
  const reported = textIn(payload.error) ?? textIn(payload.error_message);
  if (reported) return reported;
  if (typeof response === 'string' && /^Exit code: [1-9]/.test(response)) return response;
  const code = /^Exit Code: ([1-9]\d*)$/m.exec(textIn(llmContent) ?? '')?.[1];
  if (code) return `Exit code ${code}\n${textIn(returnDisplay) ?? ''}`;
  return error ? (textIn((error as Payload).message) ?? 'an error') : undefined;
}

/** On Windows, Cursor writes `/c:/Users/…`, which would be looked for in `C:\c:\Users`. */
function pathIn(value: unknown): string | undefined {
  return textIn(value)?.replace(/^\/([a-z])(?::|%3a)(?=[\\/]|$)/i, '$1:');
}

function textIn(value: unknown): string | undefined {
  return typeof value === 'string' && value.trim() !== '' ? value : undefined;
}
