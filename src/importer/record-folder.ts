import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { iso } from '../core/view/present.ts';
import { HithertoError } from '../shared/errors.ts';
import { type DateOrder, findDate, isAmbiguous, orderShownBy } from '../sources/documents/dates.ts';
import { hasDocumentName } from '../sources/documents/detect.ts';
import { readRecords, recordOutlineOf } from '../sources/documents/record.ts';
import { type FiledRecord, recordsNamedIn } from '../sources/documents/record-links.ts';
import { type DocumentFile, documentAt } from './document-file.ts';
import type { Run } from './run.ts';
import { historyOf } from './versions.ts';

export interface Entry extends FiledRecord {
  readonly document: DocumentFile;
  /** False for a neighbour that is read only for its date and links. */
  readonly wanted: boolean;
  readonly successors: Set<Entry>;
}

export interface RecordFolder {
  readonly entries: readonly Entry[];
  /** The files that hold several records, each with the sections that belong to none. */
  readonly logs: ReadonlyMap<DocumentFile, readonly string[]>;
  readonly order?: DateOrder;
}

export function wasAdopted({ record }: Entry): boolean {
  return ['accepted', 'superseded', 'deprecated'].includes(record.status);
}

/** The records of one folder, with their neighbours on disk, so that a record reads the same alone as with the rest. */
export async function folderOf(wanted: readonly DocumentFile[], run: Run): Promise<RecordFolder> {
  const documents = [...wanted, ...(await neighboursOf(wanted, run))];
  const logs = new Map<DocumentFile, readonly string[]>();
  const entries = documents
    .flatMap((document, index): Entry[] => {
      const file = document.real ?? 'decision';
      const { records, rest } = readRecords(recordOutlineOf(document.text, file, document.sidecar), file);
      if (rest) logs.set(document, rest);
      return records.map((record) => {
        const path = record.key ? `${document.path}#${record.key}` : document.path;
        return { document, record, path, wanted: index < wanted.length, successors: new Set() };
      });
    })
    .sort((a, b) => (a.record.number ?? 0) - (b.record.number ?? 0) || (a.path < b.path ? -1 : 1));

  for (const entry of entries) {
    const { status, successors, predecessors } = entry.record;
    if (!successors && !predecessors) continue;
    // A log numbers its entries by itself.
    const logOf = ({ document }: Entry): DocumentFile | undefined => (logs.has(document) ? document : undefined);
    const others = entries.filter((other) => other !== entry && logOf(other) === logOf(entry));
    if (status === 'superseded') for (const next of recordsNamedIn(successors, others)) entry.successors.add(next);
    // A proposal supersedes nothing yet.
    if (wasAdopted(entry)) for (const before of recordsNamedIn(predecessors, others)) before.successors.add(entry);
  }
  const dates = entries.flatMap(({ record }) => record.date ?? []);
  return { entries, logs, order: run.options.dateOrder ?? orderShownBy(dates) };
}

async function neighboursOf(wanted: readonly DocumentFile[], run: Run): Promise<DocumentFile[]> {
  const real = wanted[0]?.real;
  if (!real) return [];
  const known = new Set(wanted.map((document) => document.real));
  const committed = wanted[0]?.committed?.neighbours;
  if (committed) return committed.filter((other) => other.kind === 'record' && !known.has(other.real));
  const neighbours: DocumentFile[] = [];
  for (const name of await readdir(dirname(real)).catch(() => [])) {
    const path = join(dirname(real), name);
    if (known.has(path) || !hasDocumentName(name)) continue;
    const document = await documentAt(path, run).catch(() => undefined);
    if (document?.kind === 'record' && !known.has(document.real)) neighbours.push(document);
  }
  return neighbours;
}

/** The day that a record gives itself, or else when its file first appeared. */
export async function dateOf({ record: { date }, document }: Entry, order: DateOrder | undefined): Promise<string> {
  if (!date) return iso((await historyOf(document))[0]?.at ?? document.modifiedAt ?? Date.now());
  if (!isAmbiguous(date)) {
    return date.dmy ?? date.mdy ?? invalid(`its date "${date.text}" is not a day of the calendar. Correct it.`);
  }
  const filed = findDate(document.path.split('/').at(-1) ?? '')?.dmy;
  if (filed && (filed === date.dmy || filed === date.mdy)) return filed;
  if (order) return date[order] as string;
  return invalid(
    `its date "${date.text}" may be ${date.dmy} or ${date.mdy}, and the folder's other dates do not settle which. ` +
      'Add --date-order dmy or --date-order mdy.',
  );
}

function invalid(message: string): never {
  throw new HithertoError('invalid', message);
}
