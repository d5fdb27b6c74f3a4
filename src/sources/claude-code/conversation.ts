import { isJsonObject, type JsonObject, nonEmptyString, objectOf } from '../../shared/json.ts';
import { branchOf, type Defaults, damaged, messageItem, type SourceItem, type Utterance } from '../source.ts';
import { blocksOf, textsOf } from '../turns/blocks.ts';
import { ContentIds, derivedId } from '../turns/ids.ts';
import { approvedPlanOf, promptOf, replyOf } from '../turns/prompts.ts';
import { readTime } from '../turns/times.ts';
import { toolCallOf } from '../turns/tools.ts';
import { DIALOG_TOOLS, readDialog } from './dialogs.ts';
import { Rewinds } from './rewinds.ts';

/** On leaving plan mode, the client sends the agent's own plan as a prompt, between these words. */
const PLAN_OPENS = 'Implement the following plan:';
const PLAN_CLOSES = 'If you need specific details from before exiting plan mode';
/** What the client puts beside the result of loading a tool. */
const TOOL_LOADED = 'Tool loaded.';

/** Gathers the messages of a transcript, record by record. */
export class Conversation {
  readonly #defaults: Defaults;
  readonly #items: SourceItem[] = [];
  readonly #ids = new ContentIds();
  readonly #rewinds = new Rewinds();
  /** The calls that opened a dialog, by id. */
  readonly #dialogs = new Map<unknown, JsonObject>();
  /** Prompts typed while the agent was busy: those that wait, and those that it has been handed. */
  readonly #queue: { waiting: JsonObject[]; handed: JsonObject[] } = { waiting: [], handed: [] };

  constructor(defaults: Defaults) {
    this.#defaults = defaults;
  }

  addDamage(line: number, problem: string): void {
    this.#items.push(damaged(line, problem));
  }

  add(record: JsonObject, line: number): void {
    this.#followQueue(record, line);
    const items = this.#itemsOf(record, line);
    const answersCall = blocksOf(objectOf(record.message).content)?.some(({ type }) => type === 'tool_result');
    const isPrompt =
      record.type === 'user' && !answersCall && items[0]?.type === 'message' && items[0].message.role === 'user';
    this.#rewinds.add(record, line, items, isPrompt);
    for (const item of items) this.#items.push(item);
  }

  finish(): SourceItem[] {
    this.#rewinds.markWithdrawn();
    return this.#items;
  }

  /**
   * Older versions record a prompt that the agent was handed mid-turn only in the queue's bookkeeping. Newer ones add an
   * attachment before the next reply, so only that reply shows that none is coming.
   */
  #followQueue(record: JsonObject, line: number): void {
    const { waiting, handed } = this.#queue;
    const operation = record.type === 'queue-operation' ? record.operation : undefined;
    if (operation === 'enqueue') waiting.push(record);
    if (operation === 'dequeue') waiting.shift();
    if (operation === 'popAll') waiting.length = 0;
    if (operation === 'remove') {
      const named = waiting.findIndex(({ content }) => content === record.content);
      const removed = waiting.splice(Math.max(named, 0), 1);
      // The versions that name what they remove also write the attachment.
      if (record.content === undefined) handed.push(...removed);
    }
    if (objectOf(record.attachment).type === 'queued_command') handed.length = 0;
    if (record.type !== 'assistant' || record.isSidechain) return;
    for (const { content, timestamp } of handed.splice(0)) {
      const { sessionId, cwd, gitBranch } = record;
      const prompt = { type: 'user', sessionId, cwd, gitBranch, timestamp, message: { content: content ?? '' } };
      this.#items.push(...this.#itemsOf(prompt, line));
    }
  }

  /** None for bookkeeping and machine text, and damage for a malformed conversation record. */
  #itemsOf(record: JsonObject, line: number): SourceItem[] {
    if (typeof record.type !== 'string') return [damaged(line, 'the record has no type')];
    const cwd = nonEmptyString(record.cwd);
    const utterances = this.#utterancesOf(record, cwd);
    if (!utterances) return [damaged(line, `the ${record.type} record has no readable content`)];
    if (utterances.length === 0) return [];

    const time = readTime(record.timestamp, this.#defaults.clock);
    if ('problem' in time) return [damaged(line, time.problem)];
    const sessionId = nonEmptyString(record.sessionId) ?? this.#defaults.sessionId;
    const [uuid, branch] = [nonEmptyString(record.uuid), branchOf(record.gitBranch)];
    return utterances.map((utterance, index) => {
      const id = (uuid && index > 0 ? derivedId(uuid, index) : uuid) ?? this.#ids.next(sessionId, utterance);
      return messageItem(line, { sessionId, id, ...utterance, ...time, cwd, branch });
    });
  }

  /** Selects on `type` and never on `message.role`, which copies of API requests carry too. */
  #utterancesOf(record: JsonObject, cwd: string | undefined): Utterance[] | undefined {
    const { type, attachment } = record;
    if (type === 'attachment' && isQueuedPrompt(attachment) && !record.isSidechain)
      return this.#prompt(attachment.prompt, {});
    if (type !== 'user' && type !== 'assistant') return [];
    const message = objectOf(record.message);
    if (record.isSidechain) return this.#skip('subagent message');
    const isAutomatic = record.isMeta || record.isCompactSummary || record.isApiErrorMessage;
    if (isAutomatic || message.model === '<synthetic>') return this.#skip('automatic message');
    if (type === 'assistant') return this.#reply(message.content, cwd);
    return isHuman(record.origin) ? this.#prompt(message.content, record) : this.#skip('automatic message');
  }

  #prompt(content: unknown, { toolUseResult, planContent }: JsonObject): Utterance[] | undefined {
    const blocks = blocksOf(content);
    if (!blocks) return undefined;
    const texts = textsOf(blocks);
    const results = blocks.filter(({ type }) => type === 'tool_result');
    if (results.length > 0) {
      const said = results.flatMap((result) => {
        const utterances = readDialog(result, this.#dialogs.get(result.tool_use_id), objectOf(toolUseResult));
        return utterances.length > 0 ? utterances : this.#skip('tool result');
      });
      // Text beside a result is what the person added when they allowed the call.
      return [...said, ...promptOf(texts.filter((text) => text !== TOOL_LOADED))];
    }
    const [first = ''] = texts;
    const planEnd = first.startsWith(PLAN_OPENS) ? first.lastIndexOf(PLAN_CLOSES) : -1;
    if (planEnd >= 0) return approvedPlanOf(first.slice(PLAN_OPENS.length, planEnd));
    if (typeof planContent === 'string') return approvedPlanOf(`\n\n${planContent}`);
    const typed = promptOf(texts);
    return typed.length > 0 ? typed : this.#skip('automatic message');
  }

  #reply(content: unknown, cwd: string | undefined): Utterance[] | undefined {
    const blocks = blocksOf(content);
    if (!blocks) return undefined;
    const calls = blocks.filter((block) => block.type === 'tool_use');
    for (const call of calls) if (DIALOG_TOOLS.includes(call.name)) this.#dialogs.set(call.id, call);
    return [...replyOf(textsOf(blocks)), ...calls.flatMap((call) => toolCallOf(String(call.name), call.input, cwd))];
  }

  #skip(what: string): [] {
    this.#defaults.skip?.(what);
    return [];
  }
}

/** Headless runs and older versions give no origin. */
function isHuman(origin: unknown): boolean {
  return !isJsonObject(origin) || origin.kind === 'human';
}

/** A prompt typed while the agent was busy has no `user` record. */
function isQueuedPrompt(attachment: unknown): attachment is JsonObject {
  if (!isJsonObject(attachment) || attachment.type !== 'queued_command' || attachment.isMeta) return false;
  return isJsonObject(attachment.origin) ? attachment.origin.kind === 'human' : attachment.commandMode === 'prompt';
}
