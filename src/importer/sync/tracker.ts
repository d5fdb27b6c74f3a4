import type { CodeNames } from '../../features/code/names.ts';
import { PathIndex } from '../../sources/code/imports.ts';
import { definedInText, isCode, type SymbolFinder, wordsIn } from '../../sources/code/symbols.ts';
import { type Change, type MainCommit, readChanges, readTree, type TreeFile } from '../../sources/git/history.ts';
import { readBlobs } from '../../sources/git/run.ts';
import type { Anchor } from '../../store/records.ts';
import { slicesOf } from './target.ts';

// Finds the files and symbols that facts name, and follows them along the main line. Commits are named by their index.

/** Larger files are generated. */
export const LARGEST_SOURCE = 1024 * 1024;
const COMMITS_PER_LOG = 500;
/** A symbol that is not in today's code is looked for in at most this many earlier states. */
const PAST_STATES = 24;
/** How many of the files that have a word are parsed for its definition, the likeliest first. */
const PARSED_FILES = 5;

export interface NamingFact extends CodeNames {
  readonly learnedAt: number;
}

interface State {
  readonly tree: ReadonlyMap<string, TreeFile>;
  readonly paths: PathIndex;
}

/** A file from one commit on. Without a blob it is deleted. */
interface Version {
  readonly index: number;
  readonly path: string;
  readonly blob?: string;
}

export class CodeTracker {
  readonly tip: number;
  private readonly root: string;
  private readonly mainLine: readonly MainCommit[];
  private readonly finder: SymbolFinder;
  private readonly states = new Map<number, State>();
  private readonly definitions = new Map<string, Set<string>>();
  private readonly unparsed = new Set<string>();
  /** By blob, which of the wanted symbols it has as words, and whether each looks defined there. */
  private readonly uses = new Map<string, Map<string, boolean>>();
  private readonly users = new Map<number, Map<string, string[]>>();
  private wanted: ReadonlySet<string> = new Set();
  /** By the path that they happened to, oldest first. They are known for the commits after `knownAfter`. */
  private changes = new Map<string, (Change & { index: number })[]>();
  private knownAfter: number;

  constructor(root: string, mainLine: readonly MainCommit[], finder: SymbolFinder) {
    this.root = root;
    this.mainLine = mainLine;
    this.finder = finder;
    this.tip = mainLine.length - 1;
    this.knownAfter = this.tip;
  }

  /** Names all the symbols that will be asked about, so that the code is searched once. */
  expect(symbols: Iterable<string>): void {
    this.wanted = new Set(symbols);
  }

  async stateAt(index: number): Promise<State> {
    if (!this.states.has(index)) {
      const tree = await readTree(this.root, (this.mainLine[index] as MainCommit).id);
      this.states.set(index, { tree, paths: new PathIndex(tree.keys()) });
    }
    return this.states.get(index) as State;
  }

  async changesAfter(after: number): Promise<(Change & { index: number })[]> {
    await this.learnChangesAfter(after);
    return [...this.changes.values()]
      .flat()
      .filter(({ index }) => index > after)
      .sort((a, b) => a.index - b.index);
  }

  /** The anchors of each fact. Code that was already gone when the fact was said gives none. */
  async anchor(facts: readonly NamingFact[], onFact: (done: number) => void): Promise<Anchor[][]> {
    const starts = facts.map(({ learnedAt }) =>
      Math.max(
        this.mainLine.findLastIndex(({ at }) => at <= learnedAt),
        0,
      ),
    );
    const distinct = [...new Set(starts)].sort((a, b) => a - b);
    const stride = Math.ceil(distinct.length / PAST_STATES);
    const searched = distinct.filter((_, rank) => (distinct.length - 1 - rank) % stride === 0);
    await this.learnChangesAfter(distinct[0] ?? this.tip);
    const { paths: today } = await this.stateAt(this.tip);
    const former = new PathIndex(this.changes.keys());

    const all: Anchor[][] = [];
    for (const [rank, { paths, symbols, words }] of facts.entries()) {
      onFact(rank);
      const start = starts[rank] as number;
      const files: Version[][] = [];
      for (const written of paths) {
        const path =
          today.has(written) || former.has(written) ? written : (today.find(written) ?? former.find(written));
        if (path) files.push(await this.versionsOf(path, start));
      }
      const anchors: Anchor[] = [];
      for (const symbol of [...symbols, ...words]) {
        const found = await this.symbolIn(files, symbol);
        if (found) anchors.push(found);
        else if (symbols.includes(symbol)) {
          anchors.push(...(await this.symbolAnywhere(symbol, searched.find((index) => index >= start) as number)));
        }
      }
      const whole = files
        .filter((versions) => versions.some(({ blob }) => blob))
        .map((versions) => this.fileAnchor(versions));
      // A file whose symbol moved on is of no more interest to the fact.
      const hasMoved = anchors.length > 0 && anchors.every(({ gone }) => !gone);
      all.push([
        ...anchors,
        ...whole.filter(
          ({ file, gone }) => !anchors.some((one) => one.file === file) && !(gone && hasMoved && files.length === 1),
        ),
      ]);
    }
    return all;
  }

  /** Where an anchor is now that was last checked at the commit `since`. */
  async follow(anchor: Anchor, since: number): Promise<Anchor> {
    const { file, symbol, gone } = anchor;
    const versions = await this.versionsOf(file, since);
    const isThere = versions.at(-1)?.blob !== undefined;
    if (symbol === undefined) return isThere || versions.length > 1 ? this.fileAnchor(versions) : anchor;
    if (versions.length === 1 && !gone) return anchor;
    const found = await this.symbolIn([versions], symbol);
    if (found) return found;
    const home = await this.homeOf(symbol, this.tip);
    return home ? { file: home, symbol } : { ...anchor, file: (versions.at(-1) as Version).path };
  }

  private fileAnchor(versions: readonly Version[]): Anchor {
    const last = versions.at(-1) as Version;
    return { file: last.path, gone: last.blob ? undefined : this.removal(last) };
  }

  private removal({ index }: Version): Anchor['gone'] {
    const { id, committedAt } = this.mainLine[index] as MainCommit;
    return { commit: id, at: committedAt };
  }

  /** Undefined if none of these files ever had it. */
  private async symbolIn(files: readonly Version[][], symbol: string): Promise<Anchor | undefined> {
    for (const versions of files) {
      const last = versions.at(-1) as Version;
      if (await this.defines(last, symbol)) return { file: last.path, symbol };
    }
    for (const versions of files) {
      // It may have come with the commit after the fact.
      let had = -1;
      for (const rank of [0, 1]) if (await this.defines(versions[rank], symbol)) had = rank;
      if (had < 0) continue;
      const home = await this.homeOf(symbol, this.tip);
      if (home) return { file: home, symbol };
      // Found by its text alone, it may only have been used there, as it still is.
      const isInUse = (await this.usersAt(this.tip)).get(symbol)?.includes(versions.at(-1)?.path as string);
      if (isInUse && this.unparsed.has(versions[had]?.blob as string)) continue;
      for (let lacked = versions.length - 1; lacked - had > 1; ) {
        const middle = (had + lacked) >> 1;
        if (await this.defines(versions[middle], symbol)) had = middle;
        else lacked = middle;
      }
      return { file: (versions[had] as Version).path, symbol, gone: this.removal(versions[had + 1] as Version) };
    }
    return undefined;
  }

  private async symbolAnywhere(symbol: string, past: number): Promise<Anchor[]> {
    const home = await this.homeOf(symbol, this.tip);
    if (home) return [{ file: home, symbol }];
    // Still in use, it is defined in a way that was not recognised, or by a library.
    if ((await this.usersAt(this.tip)).has(symbol)) return [];
    const former = await this.homeOf(symbol, past);
    const found = former && (await this.symbolIn([await this.versionsOf(former, past)], symbol));
    return found ? [found] : [];
  }

  /** The file that defines a symbol, tests last. A plain word could be anybody's, and has none. */
  private async homeOf(symbol: string, index: number): Promise<string | undefined> {
    if (!this.wanted.has(symbol)) return undefined;
    const { tree } = await this.stateAt(index);
    const looksDefined = (path: string): boolean => this.uses.get(tree.get(path)?.blob ?? '')?.get(symbol) === true;
    const rank = (path: string): number => Number(/test|spec|mock/i.test(path)) * 2 + Number(!looksDefined(path));
    const paths = ((await this.usersAt(index)).get(symbol) ?? []).toSorted((a, b) => rank(a) - rank(b));
    for (const path of paths.slice(0, PARSED_FILES)) {
      if (await this.defines({ index, path, blob: tree.get(path)?.blob }, symbol)) return path;
    }
    return undefined;
  }

  /** For each wanted symbol, the source files that have it as a word. */
  private async usersAt(index: number): Promise<Map<string, string[]>> {
    if (this.users.has(index)) return this.users.get(index) as Map<string, string[]>;
    const files = [...(await this.stateAt(index)).tree].filter(
      ([path, { size }]) => isCode(path) && size <= LARGEST_SOURCE,
    );
    const unread = files.map(([, { blob }]) => blob).filter((blob) => !this.uses.has(blob));
    for await (const { id, bytes } of readBlobs(this.root, unread)) {
      const text = bytes?.toString() ?? '';
      const words = [...wordsIn(text)].filter((word) => this.wanted.has(word));
      const defined = words.length > 0 ? definedInText(text) : undefined;
      this.uses.set(id, new Map(words.map((word) => [word, defined?.has(word) === true])));
    }
    const users = new Map<string, string[]>();
    for (const [path, { blob }] of files) {
      for (const word of this.uses.get(blob)?.keys() ?? []) users.get(word)?.push(path) ?? users.set(word, [path]);
    }
    this.users.set(index, users);
    return users;
  }

  /** Where a file cannot be parsed, a symbol counts as there for as long as its name is. */
  private async defines(version: Version | undefined, symbol: string): Promise<boolean> {
    if (!version?.blob) return false;
    const { path, blob } = version;
    if (!this.definitions.has(blob)) {
      for await (const { bytes } of readBlobs(this.root, [blob])) {
        const text = bytes?.toString() ?? '';
        const parsed = text.length <= LARGEST_SOURCE ? await this.finder.definedIn(path, text) : undefined;
        if (!parsed) this.unparsed.add(blob);
        this.definitions.set(blob, parsed ?? wordsIn(text));
      }
    }
    return this.definitions.get(blob)?.has(symbol) ?? false;
  }

  /** A file as it was at one commit, and after each change since, through renames. */
  private async versionsOf(start: string, since: number): Promise<Version[]> {
    await this.learnChangesAfter(since);
    const versions: Version[] = [];
    const next = ({ path, index }: Version): (Change & { index: number }) | undefined =>
      this.changes.get(path)?.find((change) => change.index > index);
    const first = next({ path: start, index: since });
    const { tree } = await this.stateAt(this.tip);
    const isArrival = first?.renamedFrom !== undefined && first.renamedFrom !== start;
    versions.push({
      index: since,
      path: start,
      blob: isArrival ? undefined : first ? first.before : tree.get(start)?.blob,
    });
    for (let change = first; change; change = next(versions.at(-1) as Version)) {
      versions.push({ index: change.index, path: change.path, blob: change.after });
    }
    // A path that is in use again, as by a stub that is left behind, is still the one that the fact names.
    const stub = versions.at(-1)?.path !== start && tree.get(start);
    return stub ? [...versions, { index: this.tip, path: start, blob: stub.blob }] : versions;
  }

  private async learnChangesAfter(after: number): Promise<void> {
    if (after >= this.knownAfter) return;
    const earlier: typeof this.changes = new Map();
    let index = after;
    for (const commits of slicesOf(this.mainLine.slice(after + 1, this.knownAfter + 1), COMMITS_PER_LOG)) {
      const changes = await readChanges(this.root, commits);
      for (const { id } of commits) {
        index++;
        for (const change of changes.get(id) ?? []) {
          for (const path of new Set([change.path, change.renamedFrom ?? change.path])) {
            earlier.get(path)?.push({ ...change, index }) ?? earlier.set(path, [{ ...change, index }]);
          }
        }
      }
    }
    for (const [path, later] of this.changes) earlier.set(path, [...(earlier.get(path) ?? []), ...later]);
    [this.changes, this.knownAfter] = [earlier, after];
  }
}
