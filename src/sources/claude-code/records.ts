import { isJsonObject, type JsonObject, nonEmptyString } from '../../shared/json.ts';
import { branchOf, type Defaults, damaged, messageItem, type SourceItem, type Utterance } from '../source.ts';
import { blocksOf, textsOf } from '../turns/blocks.ts';
import { type ContentIds, derivedId } from '../turns/ids.ts';
import { promptOf, replyOf } from '../turns/prompts.ts';
import { readTime } from '../turns/times.ts';
import { toolCallOf } from '../turns/tools.ts';

/** On leaving plan mode, the client sends the agent's own plan as a prompt, between these words. */
const PLAN_OPENS = 'Implement the following plan:';
const PLAN_CLOSES = 'If you need specific details from before exiting plan mode';

/** The messages in one record: none for bookkeeping and machine text, damage for a malformed conversation record. */
export function readRecord(record: JsonObject, line: number, defaults: Defaults, ids: ContentIds): SourceItem[] {
  if (typeof record.type !== 'string') return [damaged(line, 'the record has no type')];
  const cwd = nonEmptyString(record.cwd);
  const utterances = utterancesOf(record, cwd);
  if (!utterances) return [damaged(line, `the ${record.type} record has no readable content`)];
  if (utterances.length === 0) return [];

  const time = readTime(record.timestamp, defaults.clock);
  if ('problem' in time) return [damaged(line, time.problem)];
  const sessionId = nonEmptyString(record.sessionId) ?? defaults.sessionId;
  const uuid = nonEmptyString(record.uuid);
  const branch = branchOf(record.gitBranch);
  return utterances.map((utterance, index) => {
    const given = uuid && index > 0 ? derivedId(uuid, index) : uuid;
    return messageItem(line, {
      sessionId,
      id: given ?? ids.next(sessionId, utterance),
      ...utterance,
      ...time,
      cwd,
      branch,
    });
  });
}

/** Selects on `type` and never on `message.role`, which copies of API requests carry too. */
function utterancesOf(record: JsonObject, cwd: string | undefined): Utterance[] | undefined {
  if (record.isSidechain || record.isMeta || record.isCompactSummary) return [];
  const message = isJsonObject(record.message) ? record.message : {};
  if (record.type === 'user') return isHuman(record.origin) ? prompt(message.content) : [];
  if (record.type === 'assistant') {
    return record.isApiErrorMessage || message.model === '<synthetic>' ? [] : reply(message.content, cwd);
  }
  const { attachment } = record;
  return record.type === 'attachment' && isQueuedPrompt(attachment) ? prompt(attachment.prompt) : [];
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

function prompt(content: unknown): Utterance[] | undefined {
  const blocks = blocksOf(content);
  if (!blocks) return undefined;
  if (blocks.some((block) => block.type === 'tool_result')) return [];
  const texts = textsOf(blocks);
  const [first = ''] = texts;
  const planEnd = first.startsWith(PLAN_OPENS) ? first.lastIndexOf(PLAN_CLOSES) : -1;
  return planEnd < 0 ? promptOf(texts) : replyOf([`Approved plan:${first.slice(PLAN_OPENS.length, planEnd)}`]);
}

function reply(content: unknown, cwd: string | undefined): Utterance[] | undefined {
  const blocks = blocksOf(content);
  if (!blocks) return undefined;
  const calls = blocks.filter((block) => block.type === 'tool_use');
  return [...replyOf(textsOf(blocks)), ...calls.flatMap((call) => toolCallOf(String(call.name), call.input, cwd))];
}
