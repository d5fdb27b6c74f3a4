/** Where a fact applies: the whole dataset, one project, or its author alone. */
export type Scope = 'dataset' | `project:${string}` | `person:${string}`;

export function isScope(value: unknown): value is Scope {
  return typeof value === 'string' && /^(dataset$|(project|person):.{1,1000}$)/s.test(value);
}

export function projectScope(project: string): Scope {
  return `project:${project.toLowerCase()}`;
}

export function personScope(person: string): Scope {
  return `person:${person.toLowerCase()}`;
}

export function isPersonal(scope: Scope): boolean {
  return scope.startsWith('person:');
}

function depth(scope: Scope): number {
  if (scope === 'dataset') return 0;
  return isPersonal(scope) ? 2 : 1;
}

export function isNarrower(scope: Scope, than: Scope): boolean {
  return depth(scope) > depth(than);
}

/** Who is reading, and from which project. */
export interface Viewer {
  readonly project?: Scope;
  /** The only projects that they may see. `project` is one of them. */
  readonly allowed?: readonly Scope[];
  readonly person: Scope;
  readonly seesEveryPerson: boolean;
}

/** Undefined means every project. */
export function projectsInView({ project, allowed }: Viewer): readonly Scope[] | undefined {
  return project ? [project] : allowed;
}

export function isInView(scope: Scope, viewer: Viewer): boolean {
  if (isPersonal(scope)) return viewer.seesEveryPerson || scope === viewer.person;
  return scope === 'dataset' || (projectsInView(viewer)?.includes(scope) ?? true);
}

/** The same person, not reading from any one project. */
export function widened(viewer: Viewer): Viewer {
  return { ...viewer, project: undefined };
}

/** Facts can bear on each other only if their scopes are the same, or one lies inside the other. */
export function areNested(a: Scope, b: Scope): boolean {
  return a === b || isNarrower(a, b) || isNarrower(b, a);
}
