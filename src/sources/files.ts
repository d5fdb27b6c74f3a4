import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** The path itself if it is a file; otherwise every transcript below it, in order of name. */
export async function transcriptsAt(path: string, seen: Set<string> = new Set()): Promise<string[]> {
  if (!(await stat(path)).isDirectory()) return [path];
  const real = await realpath(path);
  // A link back up the tree would otherwise never end.
  if (seen.has(real)) return [];
  seen.add(real);

  const found: string[] = [];
  for (const entry of (await readdir(path, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const child = join(path, entry.name);
    if (entry.name === 'node_modules' || entry.name === '.git' || entry.name.startsWith('._')) continue;
    const isFolder =
      entry.isDirectory() || (entry.isSymbolicLink() && (await stat(child).catch(() => {}))?.isDirectory());
    // A folder that cannot be listed is passed on as it is, so that the importer names it with the cause.
    if (isFolder) found.push(...(await transcriptsAt(child, seen).catch(() => [child])));
    else if (/\.jsonl$/i.test(entry.name)) found.push(child);
  }
  return found;
}
