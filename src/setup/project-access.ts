import { wrongProjectAdvice } from '../features/briefing/project-advice.ts';
import { post } from '../hook/rest.ts';
import type { Settings } from '../hook/settings.ts';
import { projectScope } from '../timeline/scope.ts';
import { PROBE_TIMEOUT_MS } from './probe.ts';

/** The only projects that the token is for. Undefined if it has them all, or if the server does not say. */
export async function projectsOfToken(settings: Settings): Promise<string[] | undefined> {
  const outcome = settings.token ? await post(settings, 'whoami', {}, PROBE_TIMEOUT_MS) : undefined;
  const projects = outcome && 'data' in outcome ? outcome.data.projects : undefined;
  return Array.isArray(projects) ? projects.map(String) : undefined;
}

/** What is wrong and how to put it right, if this project is not one of those. */
export function projectMismatch(project: string, allowed: readonly string[] | undefined): string | undefined {
  if (!allowed || allowed.map(projectScope).includes(projectScope(project))) return undefined;
  return wrongProjectAdvice(project, allowed);
}
