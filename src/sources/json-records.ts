import { HithertoError } from '../shared/errors.ts';
import { isJsonObject, type JsonObject, objectOf, parseJsonLine } from '../shared/json.ts';
import { countLineBreaks, parseCutJson, spansIn } from './json-spans.ts';
import { formatSize, joinLines, type Line, MAX_LINE_BYTES, readLines, type Span } from './lines.ts';
import { AROUND_JSON } from './markers.ts';
import { type Damage, damaged } from './source.ts';

/** `envelope` is the object whose `messages` list holds the record. */
export type JsonEntry = { type: 'record'; line: number; record: JsonObject; envelope?: JsonObject } | Damage;

/** A JSON document is held whole, unlike JSON Lines. */
export const MAX_DOCUMENT_BYTES = MAX_LINE_BYTES;

const MESSAGE_LIST = /"(?:chat_)?messages"\s*:\s*\[/;

/** The records of JSON Lines, of a JSON array, or of the `messages` list of objects in either. */
export async function* readJsonRecords(
  bytes: AsyncIterable<Uint8Array>,
  maxDocumentBytes: number = MAX_DOCUMENT_BYTES,
): AsyncGenerator<JsonEntry> {
  const held: Line[] = [];
  let heldBytes = 0;
  let isDocument: boolean | undefined;
  for await (const line of readLines(bytes)) {
    if (AROUND_JSON.test(textOf(line))) continue;
    held.push(line);
    heldBytes += Buffer.byteLength(textOf(line));
    if (held.length === 2) isDocument ??= opensDocument(textOf(held[0]), textOf(line));
    if (isDocument === false) for (const each of held.splice(0)) yield* entriesOfLine(each);
    else if (isDocument && heldBytes > maxDocumentBytes) throw tooLarge(maxDocumentBytes);
  }
  yield* held.filter((line) => line.type === 'damaged');
  const lines = held.filter((line) => line.type === 'text');
  yield* entriesOfDocument(joinLines(lines), lines[0]?.line ?? 1);
}

/** Whether the first two lines that are not blank open one value that spans lines. */
export function opensDocument(first: string, second: string): boolean {
  const opening = first.trim();
  if (/^\[\s*(?:\{|$)/.test(opening)) return true;
  if (!opening.startsWith('{')) return false;
  const isRecord = (line: string): boolean => line.startsWith('{') && line.trimEnd().endsWith('}');
  return /messages"\s*:\s*\[$/.test(opening) || (/[{[,]$/.test(opening) && !isRecord(second));
}

export function* entriesOfDocument(text: string, firstLine: number): Generator<JsonEntry> {
  for (const span of spansIn(text, firstLine)) yield* entriesOfSpan(span);
}

function entriesOfLine(line: Line): Iterable<JsonEntry> {
  if (line.type === 'damaged') return [line];
  const entry = entryOf(line);
  const isSingle = entry.type === 'record' ? !listIn(entry.record) : !/^\s*(?:\[\s*)?\{/.test(line.text);
  return isSingle ? [entry] : entriesOfDocument(line.text, line.line);
}

function* entriesOfSpan(span: Span): Generator<JsonEntry> {
  const entry = entryOf(span);
  const opening = MESSAGE_LIST.exec(span.text);
  const head = opening ? span.text.slice(0, opening.index + opening[0].length) : '';
  const envelope = entry.type === 'record' ? entry.record : objectOf(parseCutJson(head));
  const list = listIn(envelope);
  if (!opening || !list) return yield entry;

  const elements = [...spansIn(span.text.slice(head.length), span.line + countLineBreaks(head))];
  if (entry.type === 'record') {
    for (const [index, record] of list.entries()) {
      const line = elements[index]?.line ?? span.line;
      yield isJsonObject(record)
        ? { type: 'record', line, record, envelope }
        : damaged(line, 'the message is not a record');
    }
    return;
  }
  const saved = elements.filter(({ text }) => text.startsWith('{')).map(entryOf);
  yield* saved.map((each) => (each.type === 'record' ? { ...each, envelope } : each));
  if (saved.every(({ type }) => type === 'record')) yield entry;
}

function listIn(record: JsonObject): unknown[] | undefined {
  return [record.messages, record.chat_messages].find(Array.isArray);
}

function entryOf({ text, line }: Span): JsonEntry {
  const parsed = parseJsonLine(text);
  return 'record' in parsed ? { type: 'record', line, record: parsed.record } : damaged(line, parsed.problem);
}

function textOf(line: Line | undefined): string {
  return line?.type === 'text' ? line.text : '';
}

function tooLarge(limit: number): HithertoError {
  const fix = "Convert it to JSON Lines, which has no limit: jq -c '.messages? // . | .[]' FILE";
  return new HithertoError('too_large', `This JSON document is over the limit of ${formatSize(limit)}. ${fix}`);
}
