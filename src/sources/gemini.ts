import { type JsonObject, nonEmptyString, objectOf, parseJson } from '../shared/json.ts';
import { readJsonRecords } from './json-records.ts';
import { textsOf } from './messages/fields.ts';
import { type Defaults, damaged, messageItem, type SourceItem, type Utterance, withdraw } from './source.ts';
import { derivedId } from './turns/ids.ts';
import { promptOf, replyOf } from './turns/prompts.ts';
import { answerOf, questionsIn } from './turns/questions.ts';
import { readTime } from './turns/times.ts';
import { toolCallOf } from './turns/tools.ts';

/** What follows this line is the content of the files that a prompt mentions with `@`. */
const ATTACHMENTS = /---\sContent\sfrom\sreferenced\sfiles\s---/;

/** The conversation in a Gemini CLI session: a log of changes, or in older versions one JSON document. */
export async function* readGemini(bytes: AsyncIterable<Uint8Array>, defaults: Defaults): AsyncGenerator<SourceItem> {
  // A message is written again each time it changes, and a later line may rewind it.
  const byId = new Map<unknown, SourceItem[]>();
  let header: JsonObject = {};
  let latest: unknown;
  for await (const entry of readJsonRecords(bytes)) {
    if (entry.type === 'damaged') {
      byId.set(entry, [entry]);
      continue;
    }
    const { record, line, envelope } = entry;
    header = envelope ?? ('projectHash' in record ? record : header);
    if (byId.has(record.$rewindTo))
      withdraw([...byId.values()].slice([...byId.keys()].indexOf(record.$rewindTo)).flat());
    // `$set` and `$patch` change what the model is shown next, not what was said.
    if (record === header || Object.keys(record).some((key) => key.startsWith('$'))) continue;
    const key = nonEmptyString(record.id) ?? record;
    const items = itemsOf(record, line, header, defaults);
    byId.set(key, key === latest ? items : merged(byId.get(key) ?? [], items));
    latest = key;
  }
  yield* [...byId.values()].flat();
}

/** A message that has been followed by another is not reworded, since a hook may have sent it. It can gain tool calls. */
function merged(before: readonly SourceItem[], after: readonly SourceItem[]): SourceItem[] {
  const ids = new Set(before.map((item) => item.type === 'message' && item.message.id));
  return [...before, ...after.filter((item) => item.type !== 'message' || !ids.has(item.message.id))];
}

/** The answers to `ask_user` come as JSON text, by the place of each question. */
function answersTo({ name, args, result }: JsonObject): Utterance[] {
  const { output } = objectOf(objectOf(objectOf(Array.isArray(result) && result[0]).functionResponse).response);
  if (name !== 'ask_user' || typeof output !== 'string') return [];
  const answers = objectOf(objectOf(parseJson(output)).answers);
  return questionsIn(args).flatMap((question, index) => answerOf(question, [nonEmptyString(answers[index]) ?? '']));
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
    ...calls.flatMap(answersTo).map((utterance, index) => itemOf(derivedId(id, `answer ${index}`), utterance)),
  ];
}
