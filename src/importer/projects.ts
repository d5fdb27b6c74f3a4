import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type Repository, repositoryAt } from '../hook/project.ts';
import { normaliseRemote } from '../hook/remote.ts';

export const OPTED_OUT = 'its repository opts out in .hitherto.json';

export interface Home {
  /** Unset for the whole dataset. */
  readonly project?: string;
  /** The name that hooks give the repository, whatever project was asked for. */
  readonly repository?: string;
  readonly root?: string;
  readonly optedOut: boolean;
}

/** Picks the project that hooks would, unless the import was given one. */
export class Projects {
  private readonly given: string | undefined;
  private readonly known = new Map<string, Repository>();

  constructor(given: string | undefined) {
    this.given = given;
  }

  homeOf(folder: string | undefined, remote?: string): Home {
    // A path from another kind of system would be read as relative to this folder.
    const found = folder && isAbsolute(folder) ? this.repositoryAt(folder) : undefined;
    const isNamed = found && (found.root !== undefined || !found.project.startsWith('local/'));
    const here = isNamed ? found.project : undefined;
    const recorded = (remote && normaliseRemote(remote)) || undefined;
    // Above a folder that is gone, there may be some other repository.
    const repository = recorded && !existsSync(folder ?? '') ? recorded : (here ?? recorded);
    return { project: this.given ?? repository, repository, root: found?.root, optedOut: found?.optedOut ?? false };
  }

  private repositoryAt(folder: string): Repository {
    const found = this.known.get(folder) ?? repositoryAt(folder);
    this.known.set(folder, found);
    return found;
  }
}
