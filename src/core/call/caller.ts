import { HithertoError } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { type AccessRole, ROLES, type StoredFact } from '../../store/records.ts';
import { isPersonal, personScope, projectScope, type Viewer } from '../../timeline/scope.ts';
import { quote, refuse } from './arguments.ts';

// Who is calling, and what their role, datasets and projects allow.

export const DEFAULT_DATASET = 'main';

/** Holds the tokens and the server's own audit log. No caller can name it. */
export const SERVER_DATASET = '$server';

/** What a token, or an open server, allows. */
export interface Grant {
  readonly user: string;
  readonly role: AccessRole;
  readonly token?: string;
  /** Without these lists, every dataset and every project. */
  readonly datasets?: readonly string[];
  readonly projects?: readonly string[];
}

export interface Caller extends Grant {
  readonly dataset: string;
  /** The project of writes that name none. */
  readonly project?: string;
  /** The git branch that this call names. Every view made for the call reads from it. */
  readonly branch?: string;
  /** A person is looking, so what is read does not count as used. */
  readonly browsing?: boolean;
}

/** Whoever calls a server that has no tokens, or opens the store itself. */
export const LOCAL_USER: Grant = { user: 'local', role: 'admin' };

/** Runs jobs and consolidation. */
export const SERVER_ITSELF: Grant = { user: 'hitherto', role: 'admin' };

function forbid(message: string): never {
  throw new HithertoError('forbidden', message);
}

export function checkDatasetName(name: string): void {
  if (/^[A-Za-z0-9][\w.-]{0,63}$/.test(name)) return;
  refuse(`The dataset name ${quote(name)} is not valid. Use up to 64 letters, digits, dots, dashes and underscores.`);
}

/** The dataset defaults to `main`, or to the first of a token that does not have `main`. */
export function callerFor(grant: Grant, named: { readonly dataset?: string; readonly project?: string } = {}): Caller {
  const { user, datasets = [DEFAULT_DATASET] } = grant;
  const { dataset = datasets.includes(DEFAULT_DATASET) ? DEFAULT_DATASET : (datasets[0] as string), project } = named;
  checkDatasetName(dataset);
  for (const [name, value] of Object.entries({ user, project })) {
    if (value !== undefined && (value.trim() === '' || value.length > LIMITS.name)) {
      refuse(`The ${name} ${quote(value)} is not valid. Use 1 to ${LIMITS.name} characters.`);
    }
  }
  const caller = { ...grant, dataset, project };
  checkDataset(caller);
  return caller;
}

function checkDataset({ dataset, datasets }: Caller): void {
  if (datasets && !datasets.includes(dataset)) {
    forbid(`This token is not for the dataset ${dataset}. It is for: ${datasets.join(', ')}.`);
  }
}

interface Requirement {
  readonly role: AccessRole;
  readonly serverWide?: boolean;
}

function lacking(grant: Grant, { role, serverWide }: Requirement): string | undefined {
  if (ROLES.indexOf(grant.role) < ROLES.indexOf(role)) return `the role ${role}; this token's is ${grant.role}`;
  if ((serverWide || role === 'admin') && grant.projects) return 'a token for all projects';
  return serverWide && grant.datasets ? "a token for all datasets (--dataset '*')" : undefined;
}

export function meets(grant: Grant, requirement: Requirement): boolean {
  return lacking(grant, requirement) === undefined;
}

export function checkRequirement(grant: Grant, action: string, requirement: Requirement): void {
  const missing = lacking(grant, requirement);
  if (missing) forbid(`${action} needs ${missing}.`);
}

export function authorize(caller: Caller, action: string, requirement: Requirement): void {
  checkDataset(caller);
  checkRequirement(caller, action, requirement);
}

/** For what takes effect in every project. */
export function checkAllProjects({ projects }: Caller, action: string): void {
  if (projects) forbid(`${action} needs a token for all projects.`);
}

function checkProject({ projects }: Caller, project: string): void {
  if (projects && !projects.map(projectScope).includes(projectScope(project))) {
    forbid(`project: this token is not for ${quote(project)}. It is for: ${projects.join(', ')}.`);
  }
}

export function viewerOf(caller: Caller, project?: string): Viewer {
  if (project !== undefined) checkProject(caller, project);
  return {
    project: project === undefined ? undefined : projectScope(project),
    branch: caller.branch,
    allowed: caller.projects?.map(projectScope),
    person: personScope(caller.user),
    seesEveryPerson: caller.role === 'admin',
  };
}

/** A token for some projects reads the whole dataset's facts too, but writes only in its own. */
export function projectToWrite(caller: Caller, named: string | undefined, personal = false): string | undefined {
  const { projects } = caller;
  const project = named ?? caller.project ?? (projects?.length === 1 ? projects[0] : undefined);
  if (project !== undefined) checkProject(caller, project);
  else if (projects && !personal) forbid(`project is required for this token. Give one of: ${projects.join(', ')}.`);
  return project;
}

/** The facts are ones that the caller can see. */
export function checkMayChange({ projects }: Caller, facts: readonly StoredFact[]): void {
  const shared = projects && facts.find(({ scope }) => scope === 'dataset');
  if (shared)
    forbid(`${shared.id} applies to the whole dataset, and this token may change only: ${projects.join(', ')}.`);
}

export function checkAuthor(caller: Caller, { scope }: StoredFact): void {
  if (isPersonal(scope) && caller.role !== 'admin' && scope !== personScope(caller.user)) {
    forbid('author: a personal fact is your own. Leave author out, or leave personal out.');
  }
}
