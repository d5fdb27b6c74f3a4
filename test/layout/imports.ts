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

/** The project's own files that a script imports, statically or not, with the names that it takes from each. */
export function importsOf(script) {
  const text = readFileSync(join(ROOT, script), 'utf8');
  const imports = text.matchAll(/(?:\{([^{}]*)\}\s*)?\b(?:from|import|module)\s*\(?\s*'(\.\.?\/[^']+)'/g);
  return [...imports].map(([, names = '', path]) => ({
    file: fromRoot(resolve(ROOT, dirname(script), path)),
    names: names.split(',').flatMap((name) => name.trim().split(' ')[0] || []),
  }));
}
