import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** How a client starts this program. */
export interface Launch {
  readonly words: readonly string[];
  readonly home?: string;
}

export const SCRIPT: string = fileURLToPath(new URL('../cli/main.js', import.meta.url));

/** An editor's PATH often lacks Node, so a user's settings name both files. A repository's must suit every machine. */
export function launchFor(shared: boolean): Launch {
  if (shared) return { words: ['hitherto'] };
  const home = process.env.HITHERTO_HOME;
  return { words: [process.execPath, SCRIPT], home: home ? resolve(home) : undefined };
}

export function shellCommand({ words, home }: Launch, args: readonly string[]): string {
  const assignment = home && process.platform !== 'win32' ? `HITHERTO_HOME=${quoted(home)} ` : '';
  return assignment + [...words, ...args].map(quoted).join(' ');
}

function quoted(word: string): string {
  const text = process.platform === 'win32' ? word.replaceAll('\\', '/') : word;
  if (/^[\w@+:./-]+$/.test(text)) return text;
  // Double quotes mean the same to every shell, so a repository's command works on Windows too.
  if (process.platform === 'win32' || !/["$`\\!]/.test(text)) return `"${text}"`;
  // The quotes are reopened after a $, because Gemini CLI expands $NAME before the shell sees it.
  return `'${text.replaceAll("'", `'\\''`).replaceAll('$', () => `$''`)}'`;
}

/** The words of a command that `shellCommand` wrote, without its assignment. */
export function wordsOf(command: string): string[] {
  return (command.match(/(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g) ?? [])
    .filter((word) => !/^\w+=/.test(word))
    .map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\(.)/g, '$1$2$3'));
}
