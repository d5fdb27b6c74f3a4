import { posix } from 'node:path';

const { dirname, extname, join } = posix;

const SCRIPT = /\.(?:[cm]?[jt]sx?|vue|svelte)$/;
const SCRIPT_ENDINGS = ['', '.ts', '.tsx', '.js', '.jsx', '.mjs', '/index.ts', '/index.tsx', '/index.js'];

/** Finds the files of one commit by a whole path or by its end, as facts and imports name them. */
export class PathIndex {
  private readonly byName = new Map<string, string[]>();
  private readonly byFolder = new Map<string, string[]>();

  constructor(paths: Iterable<string>) {
    for (const path of paths) {
      for (const [index, key] of [
        [this.byName, posix.basename(path)],
        [this.byFolder, dirname(path)],
      ] as const) {
        index.get(key)?.push(path) ?? index.set(key, [path]);
      }
    }
  }

  has(path: string): boolean {
    return this.byName.get(posix.basename(path))?.includes(path) ?? false;
  }

  /** The file with this path, or else the only one whose path ends so. */
  find(ending: string): string | undefined {
    if (this.has(ending)) return ending;
    const found = this.byName.get(posix.basename(ending))?.filter((path) => path.endsWith(`/${ending}`));
    return found?.length === 1 ? found[0] : undefined;
  }

  inFolder(folder: string): readonly string[] {
    return this.byFolder.get(folder) ?? [];
  }
}

/** The repository's own files that a file imports. Packages from elsewhere lead nowhere. */
export function importsOf(path: string, text: string, index: PathIndex): string[] {
  return [...new Set(importedBy(path, text, index))].filter(
    (other) => other !== undefined && other !== path,
  ) as string[];
}

function importedBy(path: string, text: string, index: PathIndex): (string | undefined)[] {
  const all = (pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name]) => name as string);
  const beside = (name: string, endings: readonly string[]): string | undefined =>
    endings.map((ending) => join(dirname(path), name + ending)).find((other) => index.has(other));
  const anywhere = (name: string, endings: readonly string[]): string | undefined =>
    endings.map((ending) => index.find(name + ending)).find(Boolean);

  if (SCRIPT.test(path)) {
    return all(/\b(?:from|import|require)\s{0,3}\(?\s{0,3}['"]((?:\.\.?|@|~)\/[^'"\n]*)['"]/g).map((name) =>
      name.startsWith('.')
        ? (beside(name, SCRIPT_ENDINGS) ?? beside(name.replace(/\.[cm]?jsx?$/, ''), SCRIPT_ENDINGS))
        : anywhere(name.slice(2), SCRIPT_ENDINGS),
    );
  }
  switch (extname(path)) {
    case '.py':
      return [...text.matchAll(/^[ \t]*(?:from (\.*)([\w.]*) import \(?\s*(\w+)|import ([\w.]+))/gm)].map(
        ([, dots = '', from, first, whole]) => {
          const name = '../'.repeat(Math.max(dots.length - 1, 0)) + ((from ?? whole) || '.').replace(/(?<=\w)\./g, '/');
          return (dots ? beside : anywhere)(name, [`/${first}.py`, '.py', '/__init__.py']);
        },
      );
    case '.go':
      // A package is a folder, and its import path ends in the folder's.
      return all(/^(?:import)?[ \t]+(?:[\w.]+ )?"([\w-]+\.[\w./-]+)"$/gm).flatMap((name) => {
        const steps = name.split('/');
        const files = steps
          .map((_, first) => index.inFolder(steps.slice(first).join('/')))
          .find((some) => some.length > 0);
        return files?.filter((file) => file.endsWith('.go') && !file.endsWith('_test.go')) ?? [];
      });
    case '.rs':
      return all(/^[ \t]*(?:pub )?(?:mod |use (?:crate|super)::)(\w+(?:::\w+)*)/gm).map((name) => {
        const module = name.replaceAll('::', '/');
        const endings = ['.rs', '/mod.rs'];
        return beside(module, endings) ?? anywhere(module, endings) ?? anywhere(dirname(module), endings);
      });
    case '.rb':
      return all(/^[ \t]*require(?:_relative)? ['"]([^'"\n]+)/gm).map(
        (name) => beside(name, ['.rb']) ?? anywhere(name, ['.rb']),
      );
    case '.java':
    case '.kt':
    case '.scala':
      return all(/^import ([\w.]+)/gm).map((name) => anywhere(name.replaceAll('.', '/'), ['.java', '.kt', '.scala']));
    case '.php':
      return all(/^use \w+\\([\w\\]+)/gm).map((name) => anywhere(name.replaceAll('\\', '/'), ['.php']));
    default:
      return all(/^#include "([^"\n]+)"/gm).map((name) => beside(name, ['']) ?? anywhere(name, ['']));
  }
}
