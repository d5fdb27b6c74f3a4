import { dirname } from 'node:path';
import { count } from '../core/view/lines.ts';
import { LIMITS } from '../shared/limits.ts';
import { type DateOrder, isAmbiguous } from '../sources/documents/dates.ts';
import type { DecisionRecord } from '../sources/documents/record.ts';
import { shortened } from '../sources/documents/text.ts';
import type { DocumentFile } from './document-file.ts';
import { dateOf, type Entry, folderOf, type RecordFolder, wasAdopted } from './record-folder.ts';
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
    const folder = await folderOf(wanted, run);
    const plans = await plansFor(folder.entries, folder.order, run);
    for (const document of new Set(plans.filter(({ entry }) => entry.wanted).map(({ entry }) => entry.document))) {
      await run.report.attempt(document.file, () => importFile(document, folder, plans, run));
    }
  }
}

/** Oldest first, so that a record is stored before the one that replaces it. */
async function plansFor(entries: readonly Entry[], order: DateOrder | undefined, { report }: Run): Promise<Plan[]> {
  const dated: { entry: Entry; date: string }[] = [];
  const refused = new Set<DocumentFile>();
  for (const entry of entries) {
    if (refused.has(entry.document)) continue;
    const work = (): Promise<string> => dateOf(entry, order);
    const date = await (entry.wanted ? report.attempt(entry.document.file, work) : work().catch(() => undefined));
    if (date) dated.push({ entry, date });
    else refused.add(entry.document);
  }
  dated.sort((a, b) => Date.parse(a.date) - Date.parse(b.date));
  // A log is refused whole, like any other file.
  return dated
    .filter(({ entry }) => !refused.has(entry.document))
    .map((own) => {
      const successors = dated.filter(({ entry }) => own.entry.successors.has(entry));
      return { ...own, next: successors.find(({ entry }) => wasAdopted(entry)) ?? successors[0] };
    });
}

/** A successor that is dated no later than the record would make it never have held. */
function isReplaced({ date, next }: Plan): boolean {
  return next !== undefined && wasAdopted(next.entry) && Date.parse(next.date) > Date.parse(date);
}

async function importFile(
  document: DocumentFile,
  folder: RecordFolder,
  plans: readonly Plan[],
  run: Run,
): Promise<void> {
  const sender = new Sender(document, run);
  const dating = await datingOf(document, await historyOf(document, 1));
  const own = plans.filter(({ entry }) => entry.document === document);
  const outcomes: string[] = [];
  for (const plan of own) {
    const { entry, date } = plan;
    const { content, author, status } = entry.record;
    for (const doubt of doubtsAbout(entry.record)) run.report.note(document.file, doubt);
    const replaced = plans.filter((other) => other.next?.entry === entry && isReplaced(other));
    const replaces = replaced.map((other) => other.entry.path).slice(0, LIMITS.replaces);
    const end = wasAdopted(entry) ? endOf(plan, folder.order) : undefined;
    const facts = wasAdopted(entry) ? content.facts : [];
    await sender.send({ ...content, facts }, { ...dating, path: entry.path, author, date, replaces, end });
    const standing = end && status === 'accepted' ? 'superseded' : status;
    outcomes.push(standing);
  }

  const sections = folder.logs.get(document);
  const hasNoStatus = own.some(({ entry: { record } }) => record.status === 'accepted' && record.words === '');
  const assumed = hasNoStatus ? ' (no status counts as accepted)' : '';
  if (!sections) return sender.finish(`${outcomes[0]} decision of ${own[0]?.date.slice(0, 10)}${assumed}`);
  await sender.send({ sections, facts: [] }, { ...dating, parts: own.map(({ entry }) => entry.record.key as string) });
  const tally = [...new Set(outcomes)].map((one) => `${outcomes.filter((other) => other === one).length} ${one}`);
  sender.finish(`log of ${count(own.length, 'decision')}: ${tally.join(', ')}${assumed}`);
}

/** What could not be read, and what was done about it. */
function doubtsAbout({ key, title, status, words, unreadDate, content }: DecisionRecord): string[] {
  const doubts: string[] = [];
  if (unreadDate)
    doubts.push(`its date "${shortened(unreadDate, 40)}" is unreadable, so the file's is used. Write YYYY-MM-DD.`);
  if (status === 'unknown') {
    const cause = words ? `its status "${shortened(words, 40)}" is unknown` : 'it shows no status';
    doubts.push(`${cause}, so it is stored as text only. If it holds, write "Status: Accepted".`);
  } else if (content.facts?.length === 0 && status === 'accepted') {
    doubts.push(
      'no decision was found in it, so it is stored as text only. Put the decision under a heading "Decision".',
    );
  }
  return key ? doubts.map((doubt) => `"${shortened(title || (content.sections[0] ?? ''), 60)}": ${doubt}`) : doubts;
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
