import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const fromRoot = (path) => relative(ROOT, path).split(sep).join('/');

/** The scripts under a folder, as paths from the repository's root. */
export function scriptsIn(folder) {
  const names = readdirSync(join(ROOT, folder), { recursive: true });
  return names.filter((name) => /\.(tsx?|mjs)$/.test(name)).map((name) => fromRoot(join(ROOT, folder, name)));
}

/** The project's own files that a script imports, statically or not, for values or for types. */
export function importsOf(script) {
  const imports = readFileSync(join(ROOT, script), 'utf8').matchAll(
    /\b(?:from|import|module)\s*\(?\s*'(\.\.?\/[^']+)'/g,
  );
  return [...imports].map(([, path]) => fromRoot(resolve(ROOT, dirname(script), path)));
}
