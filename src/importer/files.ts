import { createReadStream } from 'node:fs';
import { realpath, stat } from 'node:fs/promises';
import { count } from '../core/view/lines.ts';
import { HithertoError } from '../shared/errors.ts';
import { checkpointRefs } from '../sources/checkpoints.ts';
import { decompressed } from '../sources/compressed.ts';
import { hasDocumentName, hasRuleName } from '../sources/documents/detect.ts';
import { isGraph } from '../sources/documents/graph.ts';
import { filesBelow } from '../sources/files.ts';
import { detectSession } from '../sources/sessions.ts';
import { importCheckpoints } from './checkpoints.ts';
import { connectorFor, importFromService } from './connectors/import.ts';
import { type DocumentFile, documentIn } from './document-file.ts';
import { importDocuments } from './documents.ts';
import { isExport, restoreExport } from './restorer.ts';
import type { Run } from './run.ts';
import { importSession } from './sessions.ts';
import { asFile, type Peeked, peek } from './spool.ts';
import { settleImportedBranches } from './sync/branches.ts';

const NOTHING_THERE =
  'it has no sessions or documents. Name a repository, or a folder such as ~/.claude/projects or ~/.codex/sessions.';

/** Sessions and exports stream through one by one. Documents go last and together, since they refer to each other. */
export async function importAll(paths: readonly string[], run: Run): Promise<void> {
  const { report } = run;
  const files = new Map<string, { named: boolean }>();
  const repositories = new Map<string, string[]>();
  for (const path of paths) {
    report.plan(1);
    await report.attempt(path, async () => {
      const isFolder = path !== '-' && !path.startsWith('github:') && (await stat(path)).isDirectory();
      const refs = isFolder && run.options.checkpoints !== false ? await checkpointRefs(path) : [];
      if (refs.length > 0) repositories.set(path, refs);
      const found = isFolder ? await importableBelow(path, run) : [path];
      if (found.length === 0 && refs.length === 0) throw new HithertoError('invalid', NOTHING_THERE);
      for (const file of found) {
        files.set(file, { named: !isFolder || files.get(file)?.named === true });
      }
      report.plan(-1);
    });
  }
  report.plan(files.size);

  const documents: DocumentFile[] = [];
  for (const [file, { named }] of files) {
    await report.attempt(file, async () => {
      if (await importFromService(file, run)) return;
      const input = await peek(file === '-' ? process.stdin : bytesOf(file));
      try {
        const format = named && run.options.as ? undefined : detectSession(input.start, file);
        const connector = named && !run.options.as ? connectorFor(input.start) : undefined;
        if (isExport(input.start)) await restore(file, input, run);
        else if (connector) await connector(file, input.all, run);
        else if (format) await importSession(file, format, input.all, run);
        else documents.push(await documentIn(file, input.all, run, named ? run.options.as : undefined));
      } finally {
        await input.close();
      }
    });
  }
  for (const [folder, refs] of repositories) await report.attempt(folder, () => importCheckpoints(folder, refs, run));
  await settleImportedBranches(run);
  await importDocuments(documents, run);
}

function bytesOf(file: string): AsyncIterable<Uint8Array> {
  return /\.zst$/i.test(file) ? decompressed(createReadStream(file)) : createReadStream(file);
}

async function importableBelow(folder: string, { report }: Run): Promise<string[]> {
  const found: string[] = [];
  const others: string[] = [];
  // One that cannot be opened stays in, to be named with the cause.
  for (const file of await filesBelow(folder))
    ((await isImportable(file).catch(() => true)) ? found : others).push(file);
  report.passedOver(folder, others);
  return found;
}

/** A folder holds much JSON that is none of our business, and files that are empty or only named like text. */
async function isImportable(file: string): Promise<boolean> {
  const { start, close } = await peek(bytesOf(file));
  await close();
  if (isExport(start) || detectSession(start, file)) return true;
  const isWide = start[0] === 0xff || start[0] === 0xfe;
  const text = (isWide ? start.subarray(2) : start).toString().replaceAll('\0', '');
  if (!isWide && start.includes(0)) return false;
  // An emptied rule file ends its rules.
  if (text.trim() === '') return hasRuleName(await realpath(file));
  return hasDocumentName(await realpath(file)) || hasDocumentName(file) || isGraph(text);
}

async function restore(file: string, input: Peeked, { client, report }: Run): Promise<void> {
  if (!client) return report.done(file, 'an export, which would be checked and restored');
  const { added, records } = await asFile(file, input.all, (path) => restoreExport(client, path));
  report.totals.restored += added;
  report.done(file, `${added} of the export's ${count(records, 'record')} were new`);
}
