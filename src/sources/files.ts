import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { HithertoError } from '../shared/errors.ts';
import { isExport as isSlackExport } from './connectors/slack.ts';
import { hasDocumentName, hasRuleName } from './documents/detect.ts';
import { ignoredIn } from './documents/git.ts';

/** Dependencies, build output, test data, and the tool output and checkouts that agents keep beside their sessions. */
const BULK_FOLDER =
  /^(?:node_modules|bower_components|vendor|dist|build|out|target|coverage|venv|site-packages|__pycache__|(?:__)?fixtures(?:__)?|testdata|tool-results|worktrees)$/;
/** Other hidden folders are caches and settings. */
const AGENT_FOLDER = /^\.(?:claude|codex|cursor|gemini|windsurf|roo|continue|clinerules|specstory|github|adrs?)$/i;
/** Text files that hold no team's knowledge, and rule files that are one person's own. */
const NOT_FOR_THE_TEAM =
  /^(?:\._|(?:licen[cs]e|copying|notice)(?:[-.][\w-]+)?\.\w+$|(?:requirements|constraints|cmakelists|robots)[\w.-]*\.txt$)|\.local\.md$/i;
const DATA_FILE = /\.(?:jsonl?|ndjson)(?:\.zst|\.gz)?$/i;
const AIDER_HISTORY = /^\.aider\.chat\.history\.md$/i;

interface Walk {
  readonly seen: Set<string>;
  readonly ignored: Set<string>;
}

/** Every file below a folder that may be importable, in order of name. */
export async function filesBelow(
  folder: string,
  walk: Walk = { seen: new Set(), ignored: new Set() },
): Promise<string[]> {
  const real = await realpath(folder);
  // A link back up the tree would otherwise never end.
  if (walk.seen.has(real)) return [];
  walk.seen.add(real);
  const entries = (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
  // It is imported whole, by a reader that leaves out its private conversations.
  if (isSlackExport(entries.map(({ name }) => name))) return [folder];
  if (walk.seen.size === 1 || entries.some(({ name }) => name === '.git')) {
    for (const path of await ignoredIn(folder)) walk.ignored.add(join(folder, path));
  }

  const found: string[][] = [];
  for (const entry of entries) {
    const child = join(folder, entry.name);
    const kind = entry.isSymbolicLink() ? await stat(child).catch(() => undefined) : entry;
    if (kind?.isDirectory() && isWorthEntering(child, walk)) {
      // A folder that cannot be listed is passed on as it is, so that the importer names it with the cause.
      const unlisted = (error: unknown): Promise<string[]> | string[] =>
        error instanceof HithertoError ? Promise.reject(error) : [child];
      found.push(await filesBelow(child, walk).catch(unlisted));
    } else if (kind?.isFile() && isWorthReading(child, join(real, entry.name), walk)) found.push([child]);
  }
  return found.flat();
}

/** Whether a folder search would reach this path of a repository, given that git does not ignore it. */
export function isTeamPath(path: string): boolean {
  const names = path.split('/');
  const walk: Walk = { seen: new Set(), ignored: new Set() };
  const folders = names.slice(1).map((_, index) => names.slice(0, index + 1).join('/'));
  return folders.every((folder) => isWorthEntering(folder, walk)) && !NOT_FOR_THE_TEAM.test(basename(path));
}

/** Teams have git ignore their agents' folders, which are just what an import is after. */
function isWorthEntering(path: string, { ignored }: Walk): boolean {
  const name = basename(path);
  if (AGENT_FOLDER.test(name)) return true;
  if (/^(?:history|rules)$/.test(name) && AGENT_FOLDER.test(basename(dirname(path)))) return true;
  return !ignored.has(path) && !name.startsWith('.') && !BULK_FOLDER.test(name);
}

function isWorthReading(path: string, real: string, { ignored }: Walk): boolean {
  const name = basename(path);
  if (NOT_FOR_THE_TEAM.test(name)) return false;
  if (hasRuleName(real) || AIDER_HISTORY.test(name) || /\.specstory[\\/]history[\\/][^\\/]+\.md$/.test(real))
    return true;
  return !ignored.has(path) && !real.includes('.specstory') && (hasDocumentName(name) || DATA_FILE.test(name));
}
