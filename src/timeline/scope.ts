// Where a fact applies, and who sees it. Nothing outside this file takes a scope's text apart.
//
//   dataset  ⊃  project:web, project:cli  ⊃  person:ana
//
// A person lies inside every project, because their own facts go with them from one to the next. Two projects, or two
// persons, have nothing in common. A git branch is not a scope: it hides nothing from anybody (see branches.ts).

/** The whole dataset, one project, or one author alone. */
export type Scope = 'dataset' | `project:${string}` | `person:${string}`;

const PROJECT = 'project:';
const PERSON = 'person:';

export function isScope(value: unknown): value is Scope {
  return typeof value === 'string' && /^(dataset$|(project|person):.{1,1000}$)/s.test(value);
}

export function projectScope(project: string): Scope {
  return `${PROJECT}${project.toLowerCase()}`;
}

export function personScope(person: string): Scope {
  return `${PERSON}${person.toLowerCase()}`;
}

export function isPersonal(scope: Scope): boolean {
  return scope.startsWith(PERSON);
}

/** Whether `scope` lies strictly inside `than`. */
export function isNarrower(scope: Scope, than: Scope): boolean {
  if (than === 'dataset') return scope !== 'dataset';
  return isPersonal(scope) && !isPersonal(than);
}

/** Facts can bear on each other only if their scopes are the same, or one lies inside the other. */
export function areNested(a: Scope, b: Scope): boolean {
  return a === b || isNarrower(a, b) || isNarrower(b, a);
}

/** Who is reading, and from where. */
export interface Viewer {
  readonly project?: Scope;
  /** The git branch that they are on. */
  readonly branch?: string;
  /** The only projects that they may see. `project` is one of them. */
  readonly allowed?: readonly Scope[];
  readonly person: Scope;
  readonly seesEveryPerson: boolean;
}

/** The scopes that are named, and all that begin with one of the prefixes. It is all that a store knows of access. */
export interface ScopeSet {
  readonly named: readonly Scope[];
  readonly prefixes: readonly string[];
}

/** Undefined means every project. */
export function projectsInView({ project, allowed }: Viewer): readonly Scope[] | undefined {
  return project ? [project] : allowed;
}

/** The one definition of who sees what. */
export function scopesInView(viewer: Viewer): ScopeSet {
  const projects = projectsInView(viewer);
  const prefixes = projects ? [] : [PROJECT];
  if (viewer.seesEveryPerson) prefixes.push(PERSON);
  return { named: ['dataset', viewer.person, ...(projects ?? [])], prefixes };
}

export function isInView(scope: Scope, viewer: Viewer): boolean {
  const { named, prefixes } = scopesInView(viewer);
  return named.includes(scope) || prefixes.some((prefix) => scope.startsWith(prefix));
}

/** The same person, not reading from any one project. */
export function widened(viewer: Viewer): Viewer {
  return { ...viewer, project: undefined };
}

/** Stores index rows by lane: the scope, with all persons as one, so that a project's view is three index ranges. */
export function laneOf(scope: Scope): string {
  return isPersonal(scope) ? 'person' : scope;
}

/** The lanes that hold all that a viewer sees. Undefined if they read every project. */
export function lanesInView(viewer: Viewer): string[] | undefined {
  const { named, prefixes } = scopesInView(viewer);
  return prefixes.includes(PROJECT) ? undefined : [...new Set(named.map(laneOf))];
}
