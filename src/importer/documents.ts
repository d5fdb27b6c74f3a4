import { count } from '../core/view/lines.ts';
import { folderRuledBy } from '../sources/documents/detect.ts';
import type { Content } from '../sources/documents/document.ts';
import { readGraph } from '../sources/documents/graph.ts';
import { outlineOf, sectionsOf } from '../sources/documents/markdown.ts';
import { readNotes } from '../sources/documents/notes.ts';
import { readRules } from '../sources/documents/rules.ts';
import { isShallow } from '../sources/git/run.ts';
import type { DocumentFile } from './document-file.ts';
import { withIncluded } from './included.ts';
import { OPTED_OUT } from './projects.ts';
import { importRecords } from './records.ts';
import type { Run } from './run.ts';
import { Sender } from './sender.ts';
import { datingOf, formerPaths, historyOf, pastVersions } from './versions.ts';

export async function importDocuments(found: readonly DocumentFile[], run: Run): Promise<void> {
  await warnOfShallowClones(found, run);
  const records: DocumentFile[] = [];
  for (const document of await withIncluded(found, run)) {
    const { file, kind, home } = document;
    if (home.optedOut) run.report.skipped(file, OPTED_OUT);
    else if (kind === 'record') records.push(document);
    else await run.report.attempt(file, () => (kind === 'rules' ? importRules : importAsItStands)(document, run));
  }
  await importRecords(records, run);
}

async function warnOfShallowClones(documents: readonly DocumentFile[], { report }: Run): Promise<void> {
  for (const root of new Set(documents.flatMap(({ home }) => (home.optedOut ? [] : (home.root ?? []))))) {
    // If git fails, each of the repository's files is refused with the cause.
    if (!(await isShallow(root).catch(() => false))) continue;
    report.note(root, 'the clone is shallow, so old rules look newer than they are. Run `git fetch --unshallow`.');
  }
}

async function importRules(document: DocumentFile, run: Run): Promise<void> {
  const { gitHistory = false } = run.options;
  const sender = new Sender(document, run);
  const folder = document.home.root ? folderRuledBy(document.path) : undefined;
  const rulesIn = (text: string): Content => readRules(outlineOf(text, document.path), folder);
  const commits = await historyOf(document);
  const dating = await datingOf(document, commits);
  if (gitHistory) {
    for await (const { text, ...version } of pastVersions(document, commits, run)) {
      await sender.send(rulesIn(text), { ...version, savedAt: dating.savedAt, historic: true });
    }
  }
  await sender.send(rulesIn(document.text), dating);
  // What was imported under an earlier name would otherwise hold for ever.
  for (const path of await formerPaths(document, commits)) await sender.send(rulesIn(''), { ...dating, path });
  sender.finish(gitHistory ? `rules, ${count(commits.length, 'commit')}` : 'rules');
}

async function importAsItStands(document: DocumentFile, run: Run): Promise<void> {
  const { file, kind, text } = document;
  const sender = new Sender(document, run);
  const dating = await datingOf(document, await historyOf(document, 1));
  if (kind === 'graph') {
    const { damage, ...content } = readGraph(text);
    for (const { line, problem } of damage) run.report.damaged(file, line, problem);
    // The facts of a damaged line are not gone, so such a file ends nothing.
    await sender.send(content, { ...dating, partial: damage.length > 0 });
    sender.finish('MCP memory');
  } else if (kind === 'notes') {
    await sender.send(readNotes(outlineOf(text, document.path)), { ...dating, basis: 'inferred' });
    sender.finish('auto memory');
  } else {
    await sender.send({ sections: sectionsOf(outlineOf(text, document.path)).sections }, dating);
    sender.finish('text only (searchable; not read as a decision record or rules)');
  }
}
