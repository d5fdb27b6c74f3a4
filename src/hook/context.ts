import { fs } from '../shared/builtins.ts';
import type { HookCall } from './capture.ts';
import { fingerprint } from './files.ts';
import { type Notes, readNote, writeNote } from './notes.ts';
import type { HookEvent, ToolUse } from './payload.ts';
import { fileAt } from './project.ts';
import { post } from './rest.ts';
import { loadedRuleFiles } from './rule-files.ts';

/** From when the request is sent. It is the only wait that a hook gives up on. */
const CONTEXT_WAIT_MS = 1500;
/** Past this a client cuts the context, or puts a file's name in its place. */
const MAX_CONTEXT_BYTES = 10_000;
/** A request is at the start of a long prompt or at its end, around what was pasted. */
const PROMPT_END_CHARACTERS = 2000;
/** Masking has to see a secret whole, so it reads much more of each end than is sent. */
const MASKED_END_CHARACTERS = 20_000;
const MAX_TOLD = 2000;
const MAX_FILES = 20;

/** Prints what a starting session, a prompt or an edit should know, if anything, and notes that it was told. */
export async function injectContext(call: HookCall): Promise<void> {
  const { event, project, root, branch, settings, spool } = call;
  const { client, moment, sessionId, source, at, cwd } = event;
  const occasion = moment !== 'start' ? 'prompt' : source === 'resume' ? source : 'start';
  const fresh: Notes['told'] = { ids: [], startedAt: at, compacted: source === 'compact' || undefined };
  const before = occasion === 'start' ? fresh : readNote(spool, 'told', sessionId);
  const prompt = moment === 'prompt' ? await maskedPrompt(event.text ?? '') : undefined;
  const files = event.tool && (await filesNewToSession(call, event.tool, before));
  if (prompt === '' || files?.length === 0) return;

  const loaded = loadedRuleFiles(client, root ?? cwd, cwd, files);
  // A session that has moved to this machine has no note here.
  const history = { told: before?.ids, startedAt: before?.startedAt, compacted: before?.compacted, recorded: !before };
  const input = { sessionId, project, branch, prompt, files, loaded, ...history, orTeamWide: true };
  const outcome = await post(settings, 'inject', input, CONTEXT_WAIT_MS);
  const { context, ids, turns, warning } = 'data' in outcome ? outcome.data : ({} as Record<string, unknown>);
  const usable = typeof context === 'string' && context !== '' && Buffer.byteLength(context) < MAX_CONTEXT_BYTES;
  const [facts = [], passages = []] = [ids, turns].map((list): string[] => (usable && Array.isArray(list) ? list : []));
  if (usable) print(event, context, moment === 'start' && typeof warning === 'string' ? warning : undefined);

  // After the answer, which is worth having even where nothing can be written.
  if ('problem' in outcome) {
    if (outcome.timedOut) spool.noteLate('context');
    else spool.fail(outcome.problem);
  } else if (typeof warning === 'string') spool.fail(warning);
  else if (spool.failing && spool.entries().length === 0) spool.recover();
  // A token that is not for this project cannot record anything in it.
  if (facts.length > 0 && !warning) {
    spool.add({ operation: 'record_told', input: { sessionId, project, occasion, at, ids: facts } });
  }
  const asked = 'data' in outcome ? (files ?? []).map(fingerprint) : [];
  if (facts.length + passages.length + asked.length > 0 || occasion === 'start') {
    writeNote(spool, 'told', sessionId, {
      ...before,
      ids: [...(before?.ids ?? []), ...facts, ...passages].slice(-MAX_TOLD),
      files: [...(before?.files ?? []), ...asked].slice(-MAX_TOLD),
    });
  }
}

/** What the person typed, without secrets, and without the middle if it is long. */
async function maskedPrompt(prompt: string): Promise<string> {
  const { promptOf } = await import('../sources/turns/prompts.ts');
  const typed = promptOf([prompt])[0]?.text;
  if (!typed) return '';
  const { maskSecrets } = await import('../language/secrets/mask.ts');
  return endsOf(maskSecrets(endsOf(typed, MASKED_END_CHARACTERS)).text, PROMPT_END_CHARACTERS);
}

function endsOf(text: string, characters: number): string {
  return text.length <= 2 * characters
    ? text
    : `${text.slice(0, characters)}\n${text.slice(-characters)}`.toWellFormed();
}

/** The project's files that a tool is about to change, less those that the session has already asked about. */
async function filesNewToSession(call: HookCall, tool: ToolUse, told: Notes['told'] | undefined): Promise<string[]> {
  const { toolCallOf } = await import('../sources/turns/tools.ts');
  const { cwd } = call.event;
  return toolCallOf(tool.name, tool.input, cwd)
    .flatMap(({ text }) => /^(?:Edited|Wrote|Deleted) (.+)/.exec(text)?.[1] ?? [])
    .flatMap((target) => fileAt(target, cwd) ?? [])
    .filter(
      ({ root, project, path }) => (!root || project === call.project) && !told?.files?.includes(fingerprint(path)),
    )
    .map(({ path }) => path)
    .slice(0, MAX_FILES);
}

/** The person sees the warning. Codex drops the whole answer if it has a key that it does not know. */
function print({ client, name, moment }: HookEvent, context: string, warning: string | undefined): void {
  const answer =
    client === 'cursor'
      ? { continue: moment === 'prompt' || undefined, additional_context: context }
      : {
          systemMessage: warning && `Hitherto: ${warning}`,
          hookSpecificOutput: { hookEventName: name, additionalContext: context },
        };
  fs.writeFileSync(1, JSON.stringify(answer));
}
