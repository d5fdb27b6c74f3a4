import { isJsonObject, type JsonObject, nonEmptyString, objectOf } from '../shared/json.ts';
import { readAnswers, readCall, readEvent } from './codex/events.ts';
import { readJsonRecords } from './json-records.ts';
import { branchOf, type Defaults, damaged, messageItem, type SourceItem, type Utterance, withdraw } from './source.ts';
import { ContentIds, isUuid } from './turns/ids.ts';
import { readTime } from './turns/times.ts';

const UUID_LENGTH = 36;

/** The conversation in a Codex rollout, in the paginated format or the one before it. */
export async function* readCodex(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const rollout = new Rollout(defaults);
  // Held to the end, since a later line may roll them back.
  const items: SourceItem[] = [];
  for await (const entry of readJsonRecords(bytes)) {
    items.push(...(entry.type === 'damaged' ? [entry] : rollout.read(entry.record, entry.line)));
  }
  yield* items;
}

class Rollout {
  readonly #defaults: Defaults;
  readonly #ids = new ContentIds();
  /** A patch is recorded as a call and again as an event. */
  readonly #callsTaken = new Set<string>();
  /** The questions of each call that asks the person. */
  readonly #questions = new Map<unknown, unknown>();
  /** The messages from each prompt to the next, without those that were rolled back. */
  readonly #turns: SourceItem[][] = [];
  #meta: JsonObject | undefined;
  #sessionId: string;
  #cwd: string | undefined;
  #turnId: string | undefined;
  #paginated = false;

  constructor(defaults: Defaults) {
    this.#defaults = defaults;
    this.#cwd = defaults.cwd;
    // The file's name ends in the session's id, which saves a rollout whose first line is damaged.
    const ending = defaults.sessionId.slice(-UUID_LENGTH);
    this.#sessionId = isUuid(ending) ? ending : defaults.sessionId;
  }

  read(record: JsonObject, line: number): SourceItem[] {
    if (typeof record.type !== 'string') return [damaged(line, 'the record has no type')];
    const payload = objectOf(record.payload);
    this.#follow(record.type, payload);
    const utterances = this.#utterancesOf(record.type, payload)?.filter((said) => this.#isOwn(said, record));
    if (!utterances) return [damaged(line, 'the event has no readable content')];
    if (utterances.length === 0) return [];
    const time = readTime(record.timestamp, this.#defaults.clock);
    if ('problem' in time) return [damaged(line, time.problem)];

    const sessionId = this.#sessionId;
    const git = objectOf(this.#meta?.git);
    const [remote, branch] = [nonEmptyString(git.repository_url), branchOf(git.branch)];
    const items = utterances.map((utterance) => {
      // A fork copies turns with their ids, while the ids of items are missing or repeat between sessions.
      const id = this.#ids.next(this.#turnId ?? sessionId, utterance);
      return messageItem(line, { sessionId, id, ...utterance, ...time, cwd: this.#cwd, remote, branch });
    });
    this.#turns.at(-1)?.push(...items);
    return items;
  }

  #follow(type: string, payload: JsonObject): void {
    // A later header belongs to the copied history of a parent.
    if (type === 'session_meta' && !this.#meta) {
      this.#meta = payload;
      this.#sessionId = nonEmptyString(payload.id) ?? this.#sessionId;
      this.#paginated = payload.history_mode === 'paginated';
    }
    if (payload === this.#meta || type === 'turn_context') this.#cwd = nonEmptyString(payload.cwd) ?? this.#cwd;
    if (isUuid(payload.turn_id)) this.#turnId = payload.turn_id;
    if (objectOf(payload.item).type === 'UserMessage') this.#paginated = true;
    const isPrompt = payload.type === 'item_completed' && objectOf(payload.item).type === 'UserMessage';
    if (isPrompt || payload.type === 'user_message') this.#turns.push([]);
    if (payload.type === 'thread_rolled_back' && typeof payload.num_turns === 'number' && payload.num_turns >= 1) {
      withdraw(this.#turns.splice(-payload.num_turns).flat());
    }
    if (payload.name === 'request_user_input') this.#questions.set(payload.call_id, payload.arguments);
  }

  #utterancesOf(type: string, payload: JsonObject): Utterance[] | undefined {
    const callId = nonEmptyString(payload.call_id);
    if (callId && this.#callsTaken.delete(callId) && payload.type === 'patch_apply_end') return [];
    if (type === 'event_msg') return readEvent(payload, this.#cwd);
    if (payload.type === 'function_call_output' && this.#questions.has(callId)) {
      return readAnswers(this.#questions.get(callId), payload.output);
    }
    const calls = type === 'response_item' && !this.#paginated ? readCall(payload, this.#cwd) : [];
    if (callId && calls.length > 0) this.#callsTaken.add(callId);
    return calls;
  }

  /** A subagent's prompts come from its parent, and its file may open with a copy of the parent's history. */
  #isOwn({ role }: Utterance, { ordinal }: JsonObject): boolean {
    const { source, subagent_history_start_ordinal: start } = this.#meta ?? {};
    if (!isJsonObject(source) || !('subagent' in source)) return true;
    // The other kinds are Codex's own housekeeping: approvals, compaction, memories.
    if (role === 'user' || !('thread_spawn' in objectOf(source.subagent))) return false;
    return typeof start !== 'number' || typeof ordinal !== 'number' || ordinal >= start;
  }
}
