import { Client, type ClientOptions } from '../client/client.ts';
import { settingsFrom } from '../hook/settings.ts';
import { checkZone } from '../language/time/calendar.ts';
import type { DateOrder } from '../sources/documents/dates.ts';
import type { DocumentKind } from '../sources/documents/document.ts';
import { Projects } from './projects.ts';
import { Report } from './report.ts';

export interface ImportOptions extends ClientOptions {
  readonly project?: string;
  readonly author?: string;
  /** False to leave out the sessions on a repository's checkpoint branch. */
  readonly checkpoints?: boolean;
  readonly gitHistory?: boolean;
  readonly dateOrder?: DateOrder;
  readonly timezone?: string;
  readonly as?: DocumentKind;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

/** The git branches of one project's imported sessions. */
export interface BranchesSeen {
  /** The clones here in which they were had. */
  readonly clones: Set<string>;
  /** By name. */
  readonly lastSaid: Map<string, number>;
}

/** What the parts of one import share. */
export interface Run {
  readonly options: ImportOptions;
  /** Unset in a dry run. */
  readonly client?: Client;
  readonly report: Report;
  readonly projects: Projects;
  /** By project. */
  readonly branches: Map<string | undefined, BranchesSeen>;
}

export function startRun(options: ImportOptions): Run {
  if (options.timezone) checkZone(options.timezone);
  const client = new Client(options);
  client.paced = true;
  const inUrl = new URL(settingsFrom(options).url).searchParams.get('project');
  return {
    options,
    client: options.dryRun ? undefined : client,
    report: new Report(options.dryRun === true),
    projects: new Projects(options.project || inUrl || undefined),
    branches: new Map(),
  };
}
