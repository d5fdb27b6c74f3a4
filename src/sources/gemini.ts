import { type JsonObject, nonEmptyString, objectOf } from '../shared/json.ts';
import { readJsonRecords } from './json-records.ts';
import { textsOf } from './messages/fields.ts';
import { type Defaults, damaged, messageItem, type SourceItem, type Utterance } from './source.ts';
import { derivedId } from './turns/ids.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { readTime } from './turns/times.ts';
import { toolCallOf } from './turns/tools.ts';

/** What follows this line is the content of the files that a prompt mentions with `@`. */
const ATTACHMENTS = /---\sContent\sfrom\sreferenced\sfiles\s---/;

/** The conversation in a Gemini CLI session: a log of changes, or in older versions one JSON document. */
export async function* readGemini(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  const given = new Set<string | undefined>();
  let header: JsonObject = {};
  // A message is written again each time it changes, so it is held until another one starts.
  let held: SourceItem[] = [];
  let heldId: unknown;
  function* release(): Generator<SourceItem> {
    for (const item of held.splice(0)) {
      if (item.type === 'message' && given.has(item.message.id)) continue;
      if (item.type === 'message') given.add(item.message.id);
      yield item;
    }
  }

  for await (const entry of readJsonRecords(bytes)) {
    if (entry.type === 'damaged') {
      yield* release();
      yield entry;
      continue;
    }
    const { record, line, envelope } = entry;
    header = envelope ?? ('projectHash' in record ? record : header);
    // `$set`, `$patch` and `$rewindTo` change what the model is shown next, not what was said.
    if (record === header || Object.keys(record).some((key) => key.startsWith('$'))) continue;
    if (record.id !== heldId || heldId === undefined) yield* release();
    [held, heldId] = [itemsOf(record, line, header, defaults), record.id];
  }
  yield* release();
}

function itemsOf(record: JsonObject, line: number, header: JsonObject, defaults: Defaults): SourceItem[] {
  const id = nonEmptyString(record.id);
  if (!id || typeof record.type !== 'string') return [damaged(line, 'the message has no id or no type')];
  if (record.type !== 'gemini' && (record.type !== 'user' || header.kind === 'subagent')) return [];
  const texts = textsOf(record.displayContent) ?? textsOf(record.content);
  if (!texts) return [damaged(line, `the ${record.type} message has no readable content`)];
  const time = readTime(record.timestamp, defaults.clock);
  if ('problem' in time) return [damaged(line, time.problem)];

  const { cwd } = defaults;
  const sessionId = nonEmptyString(header.sessionId) ?? defaults.sessionId;
  const itemOf = (ownId: string, utterance: Utterance): SourceItem =>
    messageItem(line, { sessionId, id: ownId, ...utterance, at: time.at ?? defaults.at, cwd });
  const said = record.type === 'user' ? promptOf(texts.join('\n').split(ATTACHMENTS, 1)) : replyOf([texts.join('')]);
  const calls = (Array.isArray(record.toolCalls) ? record.toolCalls : []).map(objectOf);
  return [
    ...said.map((utterance) => itemOf(id, utterance)),
    ...calls.flatMap(({ id: callId, name, args }, index) =>
      (typeof name === 'string' ? toolCallOf(name, args, cwd) : []).map((utterance) =>
        itemOf(derivedId(id, nonEmptyString(callId) ?? index), utterance),
      ),
    ),
  ];
}
