import { homedir } from 'node:os';
import { sep } from 'node:path';
import { HithertoError, messageOf } from '../../shared/errors.ts';
import { isLink, OWNER_ONLY, type Replacement, readText, replaceFiles } from './disk.ts';
import { type Format, type Path, sameValue, type Table, valueAt } from './format.ts';
import { JSONC } from './jsonc.ts';
import { TOML } from './toml.ts';

const BYTE_ORDER_MARK = '\uFEFF';

export interface Change {
  readonly path: Path;
  /** Absent for a removal. */
  readonly value?: unknown;
}

/** A settings file that belongs to somebody else, with the edits that wait to be saved. */
export class ConfigFile {
  readonly path: string;
  readonly changes: Change[] = [];
  /** Saves the file for its owner alone. */
  holdsSecret = false;
  private readonly format: Format;
  private readonly original: string | undefined;
  private readonly mark: string;
  private text: string;
  private values: Table;

  constructor(path: string) {
    this.path = path;
    this.format = path.endsWith('.toml') ? TOML : JSONC;
    this.original = this.attempt(() => readText(path));
    this.mark = this.original?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    this.text = this.original?.slice(this.mark.length) ?? '';
    this.values = this.attempt(() => this.format.parse(this.text));
  }

  get(path: Path): unknown {
    return valueAt(this.values, path);
  }

  set(path: Path, value: unknown): void {
    if (sameValue(this.get(path), value)) return;
    this.edit(() => this.format.set(this.text, path, value));
    this.changes.push({ path, value });
  }

  /** Also removes the objects and lists that this leaves empty. */
  remove(path: Path): void {
    if (this.get(path) === undefined) return;
    this.changes.push({ path });
    let part = path;
    do {
      this.edit(() => this.format.remove(this.text, part));
      part = part.slice(0, -1);
    } while (part.length > 0 && this.format.isEmpty(this.text, part));
  }

  replacement(): Replacement {
    const gone = this.format.isEmpty(this.text, []) && !isLink(this.path);
    const mode = this.holdsSecret ? OWNER_ONLY : undefined;
    return { path: this.path, before: this.original, after: gone ? undefined : this.mark + this.text, mode };
  }

  private edit(change: () => string): void {
    this.text = this.attempt(change);
    this.values = this.attempt(() => this.format.parse(this.text));
  }

  private attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw new HithertoError('conflict', `${shown(this.path)}: ${messageOf(error)}. Correct the file and try again.`);
    }
  }
}

/** Saves all of the files, or none. */
export function save(files: readonly ConfigFile[]): void {
  try {
    replaceFiles(files.map((file) => file.replacement()));
  } catch (error) {
    throw new HithertoError('conflict', `Could not write: ${messageOf(error)}. Put that right and try again.`);
  }
}

export function shown(path: string): string {
  return path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}
