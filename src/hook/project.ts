import { fs, os, path } from '../shared/builtins.ts';
import { fingerprint, objectIn, textOf } from './files.ts';
import { normaliseRemote, remoteIn } from './remote.ts';

const MAX_NAME_LENGTH = 200;
/** How many clones of local clones to follow in search of a remote. */
const MAX_HOPS = 3;

export interface Repository {
  readonly project: string;
  /** The top of the working tree, if the folder is in one. */
  readonly root?: string;
  readonly fromRemote: boolean;
  readonly optedOut: boolean;
}

type Naming = Pick<Repository, 'project' | 'fromRemote'>;

/** Which project a folder belongs to. It reads git's files itself, since starting git costs more than a whole hook. */
export function repositoryAt(cwd: string): Repository {
  const folders = upFrom(path.resolve(cwd));
  const root = folders.find((folder) => gitFolderOf(folder) !== undefined);
  const git = root && gitFolderOf(root);
  // A worktree lacks the main checkout's untracked files.
  const main = git && path.basename(git) === '.git' ? [path.dirname(git)] : [];
  const inside = root ? [...folders.slice(0, folders.indexOf(root) + 1), ...main] : folders;
  const choices = new Map([...new Set([...folders, ...main])].map((folder) => [folder, choiceIn(folder)]));
  const chosen = inside.map((folder) => choices.get(folder)?.project).find(Boolean);
  const optedOut = [...choices.values()].some(({ enabled }) => !enabled);
  if (chosen) return { project: chosen, fromRemote: false, root, optedOut };
  return { ...(git ? nameOf(git, MAX_HOPS) : localName(folders[0] as string)), root, optedOut };
}

/** The branch that a working tree is on, or is rebasing. Undefined on a detached head. */
export function branchAt(root: string): string | undefined {
  const own = ownGitFolderOf(root);
  for (const file of ['HEAD', 'rebase-merge/head-name', 'rebase-apply/head-name']) {
    const name = /^(?:ref: *)?refs\/heads\/(\S+)/.exec(textOf(path.join(own, file)) ?? '')?.[1];
    // With the reftable format, HEAD holds the placeholder ".invalid" and the real name is in a binary file.
    if (name) return name === '.invalid' || name.length > MAX_NAME_LENGTH ? undefined : name;
  }
  return undefined;
}

/** A file's path as every clone spells it. Undefined for a scratch file outside the work, or one that is opted out. */
export function fileAt(target: string, cwd: string): (Repository & { readonly path: string }) | undefined {
  const file = path.resolve(cwd, target);
  const repository = repositoryAt(path.dirname(file));
  const relative = path.relative(repository.root ?? cwd, file);
  if (repository.optedOut || relative.startsWith(`..${path.sep}`) || path.isAbsolute(relative)) return undefined;
  return { ...repository, path: relative.replaceAll(path.sep, '/') };
}

export function upFrom(folder: string): string[] {
  return path.dirname(folder) === folder ? [folder] : [folder, ...upFrom(path.dirname(folder))];
}

/** Where a working tree's HEAD is. In a worktree or a submodule, `.git` is a file that points there. */
function ownGitFolderOf(folder: string): string {
  const dotGit = path.join(folder, '.git');
  const pointer = /^gitdir: *(.+)/.exec(textOf(dotGit) ?? '')?.[1]?.trim();
  return pointer ? path.resolve(folder, pointer) : dotGit;
}

/** Where its configuration is, which worktrees share. */
function gitFolderOf(folder: string): string | undefined {
  const own = ownGitFolderOf(folder);
  return fs.existsSync(path.join(own, 'HEAD'))
    ? path.resolve(own, textOf(path.join(own, 'commondir'))?.trim() ?? '.')
    : undefined;
}

function nameOf(git: string, hops: number): Naming {
  const top = path.basename(git) === '.git' ? path.dirname(git) : git;
  const url = remoteIn(
    textOf(path.join(git, 'config')) ?? '',
    () => textOf(path.join(os.homedir(), '.gitconfig')) ?? '',
  );
  const project = url && normaliseRemote(url);
  if (project) return { project: project.slice(-MAX_NAME_LENGTH), fromRemote: true };
  const source = url && hops > 0 && path.resolve(top, url.replace(/^file:\/\//, ''));
  return source && fs.existsSync(source) ? nameOf(gitFolderOf(source) ?? source, hops - 1) : localName(top);
}

function localName(folder: string): Naming {
  const real = fs.existsSync(folder) ? fs.realpathSync(folder) : folder;
  const mark = fingerprint(`${os.hostname()}\n${real}`).slice(-8);
  return { project: `local/${path.basename(real).slice(0, 100).toLowerCase()}-${mark}`, fromRemote: false };
}

/** Anyone can put this file in a repository, so it has no say in where captures go. */
function choiceIn(folder: string): { enabled: boolean; project?: string } {
  const text = textOf(path.join(folder, '.hitherto.json'));
  if (text === undefined) return { enabled: true };
  // One that cannot be understood may have been meant to opt out.
  const { enabled = true, project } = objectIn(text) ?? { enabled: false };
  const name = typeof project === 'string' ? project.trim() : '';
  const usable = name !== '' && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name);
  return { enabled: enabled === true, project: usable ? name : undefined };
}
