import { join, posix } from 'node:path';
import { iso } from '../../core/view/present.ts';
import { maskSecrets } from '../../language/secrets/mask.ts';
import { wordingKey } from '../../language/wording.ts';
import { detectDocument, folderRuledBy, hasDocumentName, hasRuleName } from '../../sources/documents/detect.ts';
import type { Content, DocumentFact, DocumentKind } from '../../sources/documents/document.ts';
import { importsIn } from '../../sources/documents/imports.ts';
import { outlineOf } from '../../sources/documents/markdown.ts';
import { readRules } from '../../sources/documents/rules.ts';
import { decodeText, MAX_DOCUMENT_BYTES } from '../../sources/documents/text.ts';
import { isTeamPath } from '../../sources/files.ts';
import { type Change, readTree } from '../../sources/git/history.ts';
import { isChangelog } from '../../sources/git/messages.ts';
import { gitLines, readBlobs } from '../../sources/git/run.ts';
import type { DocumentFile } from '../document-file.ts';
import { importRecords } from '../records.ts';
import { type Details, fitsOneCall, Sender } from '../sender.ts';
import { authorOf, type Step } from './steps.ts';
import type { Target } from './target.ts';

const NOTHING: Content = { sections: [], facts: [] };

/** The blobs of a commit's documents, by path. */
type Tree = Map<string, string>;

function isCandidate(path: string | undefined): path is string {
  return path !== undefined && hasDocumentName(path) && isTeamPath(path) && !isChangelog(path);
}

/** What the stages of one sync share. */
export interface DocumentSync {
  /** The documents' blobs at the tip. */
  readonly tip: Tree;
  /** In a long history, the rules at the tip without their headings. Only these are compared with other facts. */
  readonly surviving?: ReadonlySet<string>;
  /** What the server was last told of each rule file. */
  readonly sent: Map<string, Content>;
}

export async function startDocumentSync(root: string, commit: string, isLong: boolean): Promise<DocumentSync> {
  const tip = await documentsAt(root, commit);
  if (!isLong) return { tip, sent: new Map() };
  const surviving = new Set<string>();
  const blobs = [...tip].flatMap(([path, blob]) => (hasRuleName(path) ? blob : []));
  for await (const { bytes } of readBlobs(root, blobs)) {
    const { facts = [] } = readRules(outlineOf(maskSecrets(textIn(bytes) ?? '').text));
    for (const fact of facts) surviving.add(bodyOf(fact));
  }
  return { tip, surviving, sent: new Map() };
}

async function documentsAt(root: string, commit: string): Promise<Tree> {
  const files = [...(await readTree(root, commit))];
  return new Map(files.flatMap(([path, { blob }]) => (isCandidate(path) ? [[path, blob]] : [])));
}

function bodyOf({ text, context }: DocumentFact): string {
  return context ? text.slice(context.length + 2) : text;
}

/** Replays what these steps did to rule files and decision records, and returns the paths of those. */
export async function syncDocuments(target: Target, steps: readonly Step[], shared: DocumentSync): Promise<string[]> {
  const changes = steps
    .flatMap((step) => step.changes)
    .filter(({ path, renamedFrom }) => isCandidate(path) || isCandidate(renamedFrom));
  if (changes.length === 0) return [];
  const history = new DocumentHistory(target, steps, shared);
  await history.prepare(changes);
  return history.run();
}

class DocumentHistory {
  private readonly target: Target;
  private readonly steps: readonly Step[];
  private readonly shared: DocumentSync;
  /** By blob. Unset for one that is not text, or that the clone lacks. */
  private readonly texts = new Map<string, string | undefined>();
  private readonly kinds = new Map<string, DocumentKind | undefined>();
  private readonly addedAt = new Map<string, number>();
  private readonly records = new Map<string, DocumentFile>();
  private tree: Tree = new Map();
  private included = { before: new Set<string>(), after: new Set<string>() };

  constructor(target: Target, steps: readonly Step[], shared: DocumentSync) {
    this.shared = shared;
    this.target = target;
    this.steps = steps;
  }

  /** Finds out which files are rules and records. A file's kind is that of its last version in these steps. */
  async prepare(changes: readonly Change[]): Promise<void> {
    const start = this.steps[0]?.commit.parents[0];
    if (start) this.tree = await documentsAt(this.target.root, start);
    const [end, last] = [new Map(this.tree), new Map<string, string>()];
    for (const change of changes) {
      apply(end, change);
      const { path, renamedFrom, before, after = before } = change;
      if (renamedFrom && before) last.set(renamedFrom, before);
      if (after) last.set(path, after);
    }
    await this.classify(last);
    this.included = { before: await this.includedIn(this.tree), after: await this.includedIn(end) };
    for (const path of [...this.included.before, ...this.included.after]) {
      if (this.kinds.get(path) !== 'record') this.kinds.set(path, 'rules');
    }
    await this.load(changes.flatMap(({ path, before, after }) => (this.kinds.get(path) ? [before, after] : [])));
  }

  async run(): Promise<string[]> {
    const versions = new Map<string, number>();
    for (const { path } of this.steps.flatMap(({ changes }) => changes)) {
      if (this.kinds.get(path)) versions.set(path, (versions.get(path) ?? 0) + 1);
    }
    const done = new Map<string, number>();
    for (const step of this.steps) {
      const own = step.changes.filter(
        ({ path, renamedFrom = '' }) => this.kinds.get(path) ?? this.kinds.get(renamedFrom),
      );
      for (const change of step.changes) apply(this.tree, change);
      const records: string[] = [];
      for (const change of own) {
        const { path, renamedFrom, after } = change;
        const [kind, number] = [this.kinds.get(path), (done.get(path) ?? 0) + 1];
        done.set(path, number);
        if (kind) this.target.progress(`${path}, version ${number} of ${versions.get(path)}`);
        if (!kind) await this.send(step, renamedFrom as string, NOTHING);
        else if (!after) await this.send(step, path, NOTHING);
        else if (this.texts.get(after) === undefined) this.unreadable(step, path);
        else if (kind === 'rules') await this.sendRules(step, change);
        else {
          // The record gives its own date, so its facts hold as long under the new name.
          if (renamedFrom) await this.send(step, renamedFrom, NOTHING);
          records.push(path);
        }
      }
      await this.sendRecords(step, records);
    }
    await this.followIncludes(versions);
    return [...versions.keys()];
  }

  /** A file that is pulled in, or no longer is, changes its standing without being changed. */
  private async followIncludes(changed: ReadonlyMap<string, number>): Promise<void> {
    const { before, after } = this.included;
    for (const path of new Set([...before, ...after])) {
      const isStill = after.has(path) || hasRuleName(path) || this.kinds.get(path) !== 'rules';
      const isNew = !before.has(path) && !changed.has(path) && !hasRuleName(path) && this.kinds.get(path) === 'rules';
      if (isStill && !isNew) continue;
      const step = this.steps.findLast(({ changes }) => changes.some((change) => this.mentions(change, path)));
      await this.send(
        step ?? (this.steps.at(-1) as Step),
        path,
        isNew ? this.rulesIn(path, this.tree.get(path)) : NOTHING,
      );
    }
  }

  /** Whether this change put a file's name into a rule file, or took it out. */
  private mentions({ before = '', after = '' }: Change, path: string): boolean {
    const has = (blob: string): boolean => this.texts.get(blob)?.includes(posix.basename(path)) ?? false;
    return has(before) !== has(after);
  }

  /** Only what the commit changed. The tip's version goes whole, which mends whatever else the server was told. */
  private async sendRules(step: Step, { path, renamedFrom, before, after }: Change): Promise<void> {
    const isLast = this.shared.tip.get(path) === after;
    const content = this.rulesIn(path, after);
    const earlier = before && !renamedFrom && !isLast ? this.shared.sent.get(path) : undefined;
    const delta = earlier && fitsOneCall(earlier) && fitsOneCall(content) ? difference(earlier, content) : undefined;
    const { dropped, ...changed } = delta ?? { ...content, dropped: undefined };
    const isNothing = dropped?.length === 0 && changed.sections.length === 0;
    // After a version that failed, the next goes whole.
    if (isNothing || (await this.send(step, path, changed, { dropped, renamedFrom })))
      this.shared.sent.set(path, content);
  }

  private async send(step: Step, path: string, content: Content, details: Details = {}): Promise<boolean> {
    const { run } = this.target;
    const sender = new Sender(this.documentAt(step, path, 'rules', ''), run);
    this.shared.sent.delete(path);
    const isSent = await run.report.attempt(path, async () => {
      const surviving = hasRuleName(path) ? this.shared.surviving : undefined;
      const facts = content.facts?.map((fact) => ({
        ...fact,
        droppedLater: surviving && !surviving.has(bodyOf(fact)),
      }));
      await sender.send({ ...content, facts }, { ...details, at: iso(step.commit.at), savedAt: iso(Date.now()) });
      sender.finish('rules');
      return true;
    });
    return isSent === true;
  }

  /** With the other records of their folders, which may supersede them. */
  private async sendRecords(step: Step, paths: readonly string[]): Promise<void> {
    for (const folder of new Set(paths.map((path) => posix.dirname(path)))) {
      const beside = new Map([...this.tree].filter(([path]) => posix.dirname(path) === folder));
      await this.classify(beside);
      await this.findAdditions(folder);
      const neighbours = [...beside].flatMap(([path, blob]) => {
        const [key, text] = [`${blob} ${path}`, this.texts.get(blob)];
        if (this.kinds.get(path) !== 'record' || text === undefined) return [];
        if (!this.records.has(key)) this.records.set(key, this.documentAt(step, path, 'record', text));
        return this.records.get(key) as DocumentFile;
      });
      const wanted = neighbours
        .filter(({ path }) => paths.includes(path))
        .map(({ path, text }) => this.documentAt(step, path, 'record', text, neighbours));
      await importRecords(wanted, this.target.run);
    }
  }

  /** A record with no date of its own dates from the commit that added it, which may be long before these steps. */
  private async findAdditions(folder: string): Promise<void> {
    if (this.addedAt.has(`${folder}/`)) return;
    this.addedAt.set(`${folder}/`, 0);
    const shape = ['--first-parent', '-m', '--no-renames', '--diff-filter=A', '--name-only', '--format=/%at'];
    let at = 0;
    for (const line of await gitLines(this.target.root, [
      'log',
      ...shape,
      this.steps.at(-1)?.commit.id as string,
      '--',
      folder,
    ])) {
      if (line.startsWith('/')) at = Number(line.slice(1)) * 1000;
      else this.addedAt.set(line, at);
    }
  }

  private documentAt(
    step: Step,
    path: string,
    kind: DocumentKind,
    raw: string,
    neighbours: DocumentFile[] = [],
  ): DocumentFile {
    const { root, home } = this.target;
    const { at } = step.commit;
    const committed = {
      at,
      author: authorOf(step, path),
      addedAt: Math.min(this.addedAt.get(path) ?? at, at),
      neighbours,
    };
    return { file: path, real: join(root, path), path, home, kind, text: this.masked(raw), masked: [], committed };
  }

  private rulesIn(path: string, blob = ''): Content {
    return readRules(outlineOf(this.masked(this.texts.get(blob) ?? ''), path), folderRuledBy(path));
  }

  private masked(raw: string): string {
    const { text, kinds } = maskSecrets(raw);
    for (const kind of kinds) this.target.run.report.masked.add(kind);
    return text;
  }

  private unreadable({ commit }: Step, path: string): void {
    this.shared.sent.delete(path);
    this.target.run.report.note(
      path,
      `its version in ${commit.id} is missing, too large or not UTF-8, and was left out.`,
    );
  }

  private async classify(blobs: Tree): Promise<void> {
    const unknown = [...blobs].filter(([path]) => isCandidate(path) && this.kinds.get(path) !== 'rules');
    await this.load(unknown.map(([, blob]) => blob));
    for (const [path, blob] of unknown) {
      if (this.kinds.has(path)) continue;
      const kind = hasRuleName(path) ? 'rules' : detectDocument(this.texts.get(blob) ?? '', `/${path}`);
      this.kinds.set(path, kind === 'rules' || kind === 'record' ? kind : undefined);
    }
  }

  /** The files that rule files pull in with `@path`. A README that is pulled in gives no orders. */
  private async includedIn(tree: Tree): Promise<Set<string>> {
    const found = new Set<string>();
    for (let paths = [...tree.keys()].filter(hasRuleName); paths.length > 0; ) {
      await this.load(paths.map((path) => tree.get(path)));
      const named = paths.flatMap((path) => {
        const text = this.texts.get(tree.get(path) as string) ?? '';
        const written = /(?:^|[\s(])@\S+\.\w/.test(text) ? importsIn(outlineOf(text)) : [];
        return written.map((other) => posix.join(posix.dirname(path), other));
      });
      paths = [...new Set(named)].filter(
        (path) => tree.has(path) && !found.has(path) && !/(?:^|\/)readme\b[^/]*$/i.test(path),
      );
      for (const path of paths) found.add(path);
    }
    return found;
  }

  private async load(blobs: readonly (string | undefined)[]): Promise<void> {
    const missing = [...new Set(blobs)].filter((blob) => blob !== undefined && !this.texts.has(blob)) as string[];
    for await (const { id, bytes } of readBlobs(this.target.root, missing)) this.texts.set(id, textIn(bytes));
  }
}

export function textIn(bytes: Buffer | undefined): string | undefined {
  try {
    return bytes && bytes.length <= MAX_DOCUMENT_BYTES ? decodeText(bytes) : undefined;
  } catch {
    // It was not text then.
    return undefined;
  }
}

function apply(tree: Tree, { path, renamedFrom, after }: Change): void {
  if (renamedFrom) tree.delete(renamedFrom);
  if (after && isCandidate(path)) tree.set(path, after);
  else tree.delete(path);
}

/** The facts that a version put in, with their sections and other new ones, and those that it took out. */
function difference(before: Content, after: Content): Content & { dropped: string[] } {
  const [old = [], now = []] = [before.facts, after.facts];
  const [had, has] = [new Set(old.map(({ text }) => text)), new Set(now.map(({ text }) => text))];
  const [left, came] = [[...had].filter((text) => !has.has(text)), now.filter(({ text }) => !had.has(text))];
  // Texts that differ in case or emphasis alone are one claim, which stays while any of them does.
  const claims = new Set(left.length > 0 ? [...has].map(wordingKey) : []);
  const [known, needed] = [new Set(before.sections), new Set(came.map(({ section }) => section))];
  const kept = [...after.sections.keys()].filter(
    (index) => needed.has(index) || !known.has(after.sections[index] as string),
  );
  return {
    sections: kept.map((index) => after.sections[index] as string),
    facts: came.map((fact) => ({ ...fact, section: kept.indexOf(fact.section) })),
    dropped: left.filter((text) => !claims.has(wordingKey(text))),
  };
}
