import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { Client } from '../client/client.ts';
import {
  type ExportHeader,
  ending,
  FORMAT,
  header,
  recordReader,
  versionProblem,
} from '../features/transfer/format.ts';
import type { ResultOf } from '../service/registry.ts';
import { LEDGERS } from '../service/registry.ts';
import { HithertoError } from '../shared/errors.ts';
import { readLines } from '../sources/lines.ts';
import { factsNamedBy } from '../timeline/log.ts';

const readRecord = recordReader(LEDGERS);

const BATCH_RECORDS = 500;
const BATCH_CHARACTERS = 1_000_000;

/** Whether a file that starts with these bytes is an export. Zero bytes are skipped, for UTF-16. */
export function isExport(start: Uint8Array): boolean {
  const text = Buffer.from(start.subarray(0, 1000)).toString('latin1').replaceAll('\0', '');
  return new RegExp(`^[^{]{0,100}\\{[^{}]*"format"\\s*:\\s*"${FORMAT}"`).test(text);
}

/** Checks the whole file before it sends any of it, so that a damaged export stores nothing. */
export async function restoreExport(client: Client, path: string): Promise<{ added: number; records: number }> {
  const { head, exportId, records } = await check(path);
  let [batch, characters, offset, added]: [unknown[], number, number, number] = [[], 0, 0, 0];
  const flush = async (): Promise<void> => {
    const result = await client.json<ResultOf<'restore'>>('restore', {
      exportId,
      header: head,
      offset,
      records: batch,
    });
    [added, offset] = [added + result.added, offset + batch.length];
    [batch, characters] = [[], 0];
  };
  let index = 0;
  for await (const { value, size } of valuesIn(path)) {
    if (index++ === 0 || index > records + 1) continue;
    batch.push(value);
    characters += size;
    if (batch.length >= BATCH_RECORDS || characters >= BATCH_CHARACTERS) await flush();
  }
  await flush();
  return { added, records };
}

function damaged(problem: string): never {
  throw new HithertoError(
    'invalid',
    `${problem}. Nothing was restored. Export the dataset again, and copy the file unchanged.`,
  );
}

async function check(path: string): Promise<{ head: ExportHeader; exportId: string; records: number }> {
  const [hash, facts] = [createHash('sha256'), new Set<string>()];
  let head: ExportHeader | undefined;
  let [records, ended] = [0, false];
  for await (const { value, line } of valuesIn(path)) {
    hash.update(JSON.stringify(value));
    if (ended) damaged(`Line ${line} comes after the export's end`);
    if (!head) {
      const problem = versionProblem(value as ExportHeader);
      if (problem) throw new HithertoError('invalid', problem);
      head = header.safeParse(value).data ?? damaged(`Line ${line} is not an export's header`);
      continue;
    }
    const expected = ending.safeParse(value).data?.end.records;
    ended = expected !== undefined;
    if (ended && expected !== records) damaged(`The export should have ${expected} records, and has ${records}`);
    if (ended) continue;

    const record = readRecord(value);
    if (typeof record === 'string') damaged(`Line ${line}: ${record}`);
    const { fact, verdict, ruling } = record;
    const named = [verdict ? [verdict.first, verdict.second] : [], ruling ? factsNamedBy(ruling) : []].flat();
    const unknown = named.find((id) => !facts.has(id));
    if (unknown) damaged(`Line ${line} names the fact ${unknown}, which no earlier line has`);
    if (fact && facts.has(fact.id)) damaged(`Line ${line} repeats the fact ${fact.id}`);
    if (fact) facts.add(fact.id);
    records++;
  }
  if (!head || !ended) damaged('The export is cut off before its end line');
  return { head, records, exportId: hash.digest('hex').slice(0, 32) };
}

async function* valuesIn(path: string): AsyncGenerator<{ value: unknown; line: number; size: number }> {
  for await (const found of readLines(createReadStream(path))) {
    if (found.type === 'damaged') damaged(`Line ${found.line}: ${found.problem}`);
    let value: unknown;
    try {
      value = JSON.parse(found.text);
    } catch {
      damaged(`Line ${found.line} is not JSON`);
    }
    yield { value, line: found.line, size: found.text.length };
  }
}
