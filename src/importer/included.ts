import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { hasDocumentName } from '../sources/documents/detect.ts';
import { importsIn } from '../sources/documents/imports.ts';
import { outlineOf } from '../sources/documents/markdown.ts';
import { type DocumentFile, documentAt } from './document-file.ts';
import type { Run } from './run.ts';

/** As deep as Claude Code follows them. */
const MAX_DEPTH = 5;

/** Each document once, with the files that rule files pull in with `@path`. */
export async function withIncluded(documents: readonly DocumentFile[], run: Run): Promise<DocumentFile[]> {
  const all = new Map<string, DocumentFile>();
  for (const document of documents) {
    const key = document.real ?? document.path;
    if (!all.has(key) || document.kind === 'rules') all.set(key, document);
  }

  const queue = [...all.values()].flatMap((document) => {
    const { kind, real, home } = document;
    return kind === 'rules' && real && !home.optedOut ? [{ document, tree: home.root ?? dirname(real), depth: 0 }] : [];
  });
  for (const { document, tree, depth } of queue) {
    const leave = (written: string, why: string): void => run.report.note(document.file, `@${written} ${why}.`);
    for (const written of importsIn(outlineOf(document.text, document.path)).filter(hasDocumentName)) {
      const path = resolve(dirname(document.real as string), written.replace(/^~(?=\/)/, homedir()));
      const real = await realpath(path).catch(() => undefined);
      if (!real) leave(written, 'was left out: there is no such file');
      else if (all.has(real) && all.get(real)?.kind !== 'text') continue;
      else if (!all.has(real) && !isInside(real, tree)) leave(written, `is outside ${tree}. To import it, name it too`);
      else if (depth >= MAX_DEPTH) leave(written, `is over ${MAX_DEPTH} imports deep. To import it, name it too`);
      else {
        const file = join(dirname(document.file), relative(dirname(document.real as string), real));
        if (!all.has(real)) run.report.plan(1);
        const found = all.get(real) ?? (await run.report.attempt(file, () => documentAt(real, run)));
        if (!found) continue;
        // A README that is pulled in describes the project, and gives no orders.
        const kind = found.kind === 'text' && !/^readme\b/i.test(basename(real)) ? 'rules' : found.kind;
        all.set(real, { ...found, file, kind });
        if (kind === 'rules') queue.push({ document: { ...found, file }, tree, depth: depth + 1 });
      }
    }
  }
  run.report.plan(new Set(documents.map(({ real, path }) => real ?? path)).size - documents.length);
  return [...all.values()];
}

function isInside(path: string, folder: string): boolean {
  const steps = relative(folder, path);
  return steps.split(sep)[0] !== '..' && !isAbsolute(steps);
}
