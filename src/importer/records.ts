import { dirname } from 'node:path';
import { LIMITS } from '../shared/limits.ts';
import { type DateOrder, isAmbiguous } from '../sources/documents/dates.ts';
import { shortened } from '../sources/documents/text.ts';
import type { DocumentFile } from './document-file.ts';
import { dateOf, type Entry, folderOf, wasAdopted } from './record-folder.ts';
import type { Run } from './run.ts';
import { type Details, Sender } from './sender.ts';
import { datingOf, historyOf } from './versions.ts';

const NOTE_CHARACTERS = 300;

interface Plan {
  readonly entry: Entry;
  readonly date: string;
  /** The first record to supersede it. */
  readonly next?: { readonly entry: Entry; readonly date: string };
}

export async function importRecords(documents: readonly DocumentFile[], run: Run): Promise<void> {
  const folders = new Map<string, DocumentFile[]>();
  for (const document of documents) {
    const folder = document.real ? dirname(document.real) : document.path;
    folders.set(folder, [...(folders.get(folder) ?? []), document]);
  }
  for (const wanted of folders.values()) {
    const { entries, order } = await folderOf(wanted, run);
    const plans = await plansFor(entries, order, run);
    for (const plan of plans.filter(({ entry }) => entry.wanted)) {
      await run.report.attempt(plan.entry.document.file, () => importRecord(plan, plans, order, run));
    }
  }
}

/** Oldest first, so that a record is stored before the one that replaces it. */
async function plansFor(entries: readonly Entry[], order: DateOrder | undefined, { report }: Run): Promise<Plan[]> {
  const dated: { entry: Entry; date: string }[] = [];
  for (const entry of entries) {
    const work = (): Promise<string> => dateOf(entry, order);
    const date = await (entry.wanted ? report.attempt(entry.document.file, work) : work().catch(() => undefined));
    if (date) dated.push({ entry, date });
  }
  dated.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  return dated.map((own) => {
    const successors = dated.filter(({ entry }) => own.entry.successors.has(entry));
    return { ...own, next: successors.find(({ entry }) => wasAdopted(entry)) ?? successors[0] };
  });
}

/** A successor that is dated no later than the record would make it never have held. */
function isReplaced({ date, next }: Plan): boolean {
  return next !== undefined && wasAdopted(next.entry) && Date.parse(next.date) > Date.parse(date);
}

async function importRecord(plan: Plan, plans: readonly Plan[], order: DateOrder | undefined, run: Run): Promise<void> {
  const { entry, date } = plan;
  const { document, record } = entry;
  const { content, status, words, unreadDate, author } = record;
  const note = (text: string): void => run.report.note(document.file, text);
  if (unreadDate)
    note(`its date "${shortened(unreadDate, 40)}" is unreadable, so the file's is used. Write YYYY-MM-DD.`);
  if (status === 'unknown') note(`its status "${shortened(words, 40)}" is unknown, so it is stored as text only.`);

  const replaced = plans.filter((other) => other.next?.entry === entry && isReplaced(other));
  const replaces = replaced.map((other) => other.entry.path).slice(0, LIMITS.replaces);
  const end = wasAdopted(entry) ? endOf(plan, order) : undefined;
  const sender = new Sender(document, run);
  const dating = await datingOf(document, await historyOf(document, 1));
  await sender.send(wasAdopted(entry) ? content : { ...content, facts: [] }, {
    ...dating,
    author,
    date,
    replaces,
    end,
  });
  const standing = end && status === 'accepted' ? 'superseded' : status;
  sender.finish(`${standing} decision of ${date.slice(0, 10)}`);
}

/** With no date for its end, a record ends when its file was last changed: by then it was marked. */
function endOf(plan: Plan, order: DateOrder | undefined): Details['end'] {
  const { status, words, endDate } = plan.entry.record;
  const { next } = plan;
  if (status === 'accepted' && plan.entry.successors.size === 0) return undefined;
  const stated = endDate && (isAmbiguous(endDate) ? order && endDate[order] : (endDate.dmy ?? endDate.mdy));
  const reason = shortened(next ? `Superseded by ${next.entry.record.title}` : words || status, NOTE_CHARACTERS);
  return { at: next?.date ?? stated, reason, bySuccessor: isReplaced(plan) && next?.entry.wanted };
}
