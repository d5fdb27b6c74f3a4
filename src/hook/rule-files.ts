import { fs, path } from '../shared/builtins.ts';
import type { HookClient } from './events.ts';
import { namesIn, textOf } from './files.ts';
import { upFrom } from './project.ts';

const MAX_FILES = 100;

interface Habits {
  /** The files that it reads in each folder from the working one up. */
  readonly names: readonly string[];
  /** Folders of rule files, at the top of the repository. */
  readonly folders?: readonly string[];
  /** It follows `@path` in those files, and reads the rule files above a file that it works on. */
  readonly thorough?: boolean;
  /** It cuts off a longer file. */
  readonly maxBytes?: number;
}

const HABITS: Record<HookClient, Habits> = {
  'claude-code': {
    names: ['CLAUDE.md', 'CLAUDE.local.md', '.claude/CLAUDE.md'],
    folders: ['.claude/rules'],
    thorough: true,
  },
  codex: { names: ['AGENTS.override.md', 'AGENTS.md'], maxBytes: 32 * 1024 },
  gemini: { names: ['GEMINI.md'], thorough: true },
  cursor: { names: ['AGENTS.md', '.cursorrules'], folders: ['.cursor/rules'] },
};

/** The repository's rule files that the client puts before its model by itself, by their paths from `root`. */
export function loadedRuleFiles(
  client: HookClient,
  root: string,
  cwd: string,
  edited: readonly string[] = [],
): string[] {
  const { names, folders = [], thorough, maxBytes = Infinity } = HABITS[client];
  const top = realPathOf(root) ?? root;
  const starts = [
    realPathOf(cwd) ?? cwd,
    ...(thorough ? edited.map((file) => path.dirname(path.join(top, file))) : []),
  ];
  const inside = (file: string): boolean => file === top || file.startsWith(top + path.sep);
  const loaded = new Set<string>();
  const load = (file: string): void => {
    const text = inside(file) && !loaded.has(file) && loaded.size < MAX_FILES ? textOf(file) : undefined;
    if (text === undefined || Buffer.byteLength(text) > maxBytes) return;
    loaded.add(file);
    // CLAUDE.md is often a link to AGENTS.md.
    load(realPathOf(file) ?? file);
    if (thorough)
      for (const [, target = ''] of text.matchAll(/(?:^|\s)@([\w./-]*\w)/g))
        load(path.resolve(path.dirname(file), target));
  };

  for (const folder of new Set(starts.flatMap(upFrom).filter(inside))) {
    const present = names.map((name) => path.join(folder, name)).filter((file) => fs.existsSync(file));
    // Codex reads only the first that it finds in a folder.
    for (const file of client === 'codex' ? present.slice(0, 1) : present) load(file);
  }
  for (const folder of folders.map((name) => path.join(top, name))) {
    for (const file of namesIn(folder).map((name) => path.join(folder, name))) if (alwaysApplies(file)) load(file);
  }
  return [...loaded].map((file) => path.relative(top, file).replaceAll(path.sep, '/'));
}

/** A rule file whose front matter limits it to some paths may not have been loaded. */
function alwaysApplies(file: string): boolean {
  const frontMatter = /^---\r?\n(.*?)\n---/s.exec(textOf(file) ?? '')?.[1] ?? '';
  return file.endsWith('.mdc') ? /^alwaysApply: *true/m.test(frontMatter) : !/^paths:/m.test(frontMatter);
}

function realPathOf(file: string): string | undefined {
  return fs.existsSync(file) ? fs.realpathSync(file) : undefined;
}
