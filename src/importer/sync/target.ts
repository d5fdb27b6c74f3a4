import type { Client } from '../../client/client.ts';
import type { InputOf, OperationName, ResultOf } from '../../service/registry.ts';
import type { Home } from '../projects.ts';
import type { Run } from '../run.ts';

/** One clone, and the project that it is synced to. */
export interface Target {
  readonly root: string;
  readonly home: Home;
  readonly project: string;
  readonly repository: string;
  readonly run: Run;
  /** Says what is being worked on. */
  progress(state: string): void;
}

/** Calls an operation that is about the target's repository. */
export function callFor<Name extends OperationName>(
  { run, project, repository }: Target,
  operation: Name,
  input: Omit<InputOf<Name>, 'project' | 'repository'>,
): Promise<ResultOf<Name>> {
  return (run.client as Client).json(operation, { ...input, project, repository });
}

export function* slicesOf<Item>(items: readonly Item[], size: number): Generator<Item[]> {
  for (let first = 0; first < items.length; first += size) yield items.slice(first, first + size);
}
