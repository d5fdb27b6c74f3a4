import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** How a client starts this program. */
export interface Launch {
  readonly words: readonly string[];
  readonly home?: string;
}

export const SCRIPT: string = fileURLToPath(new URL('../cli/main.js', import.meta.url));

/** Means the same to a POSIX shell and to PowerShell. */
export const ALWAYS_SUCCEED = '; exit 0';

/** An editor's PATH often lacks Node, so a user's settings name both files. A repository's must suit every machine. */
export function launchFor(shared: boolean): Launch {
  if (shared) return { words: ['hitherto'] };
  const home = process.env.HITHERTO_HOME;
  return { words: [lastingPathOf(process.execPath), SCRIPT], home: home ? resolve(home) : undefined };
}

/** A link to this Node that outlives an upgrade, if there is one. Homebrew deletes the versioned folder itself. */
export function lastingPathOf(node: string, searchPath: string = process.env.PATH ?? ''): string {
  const linked = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/');
  const onPath = searchPath.split(delimiter).map((folder) => join(resolve(folder), basename(node)));
  // fnm makes a link for each terminal, and npm puts a project's own folder on the PATH.
  const links = [...onPath, linked].filter((link) => link !== node && !/fnm_multishells|node_modules/.test(link));
  return links.find((link) => existsSync(link) && realpathSync(link) === realpathSync(node)) ?? node;
}

/** For a POSIX shell. With the bare word `hitherto` and a URL, PowerShell reads it the same way. */
export function shellCommand({ words, home }: Launch, args: readonly string[]): string {
  return (home ? `HITHERTO_HOME=${quoted(home)} ` : '') + [...words, ...args].map(quoted).join(' ');
}

const PLAIN = /^[\w@+:./-]+$/;

function quoted(word: string): string {
  if (PLAIN.test(word)) return word;
  if (!/["$`\\!]/.test(word)) return `"${word}"`;
  // The quotes are reopened after a $, because Gemini CLI expands $NAME before the shell sees it.
  return `'${word.replaceAll("'", `'\\''`).replaceAll('$', () => `$''`)}'`;
}

/** Without the `&`, PowerShell takes a quoted first word for a string to print. */
export function powerShellCommand(words: readonly string[]): string {
  return ['&', ...words.map(quotedForPowerShell)].join(' ');
}

function quotedForPowerShell(word: string): string {
  if (/^(?:--)?\w[\w-]*$/.test(word)) return word;
  // Curly quotes count as quotes there.
  const text = `'${word.replace(/['\u2018-\u201b]/g, '$&$&')}'`;
  return word.includes('$') ? `(${text.replaceAll('$', () => `$'+'`)})` : text;
}

/** The words of a command that was written here, without its assignment or its ending. */
export function wordsOf(written: string): string[] {
  const command = written.endsWith(ALWAYS_SUCCEED) ? written.slice(0, -ALWAYS_SUCCEED.length) : written;
  if (command.startsWith('& ')) {
    const words = command.replaceAll(`$'+'`, '$').matchAll(/'((?:[^']|'')*)'|[\w-]+/g);
    return [...words].map(([bare, text]) => text?.replace(/(['\u2018-\u201b])\1/g, '$1') ?? bare);
  }
  return (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [])
    .filter((word) => !/^\w+=/.test(word))
    .map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'));
}
