import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import { count } from '../core/view/lines.ts';
import {
  CHECKPOINT_BRANCH,
  type CheckpointedSession,
  checkpointedSessions,
  transcriptsOf,
} from '../sources/checkpoints.ts';
import { detectSession } from '../sources/sessions.ts';
import { OPTED_OUT } from './projects.ts';
import type { Run } from './run.ts';
import { SessionImport } from './sessions.ts';

/** Imports the sessions on a repository's checkpoint branch, each as one file of the report. */
export async function importCheckpoints(folder: string, refs: readonly string[], run: Run): Promise<void> {
  const { report, projects } = run;
  const root = resolve(folder);
  if (projects.homeOf(root).optedOut) {
    report.plan(1);
    return report.skipped(CHECKPOINT_BRANCH, OPTED_OUT);
  }
  const sessions = await checkpointedSessions(root, refs);
  report.plan(sessions.length);
  for (const session of sessions) {
    const name = `${CHECKPOINT_BRANCH}:${session.checkpoints[0]?.folder}`;
    await report.attempt(name, () => importCheckpointed(name, root, session, run));
  }
}

async function importCheckpointed(name: string, root: string, session: CheckpointedSession, run: Run): Promise<void> {
  const { id, author, checkpoints } = session;
  // The folders that the transcripts record are on other people's machines.
  const work = new SessionImport(name, run, { home: { ...run.projects.homeOf(root), root }, author });
  let isRead = false;
  for await (const { checkpoint, bytes } of transcriptsOf(root, session)) {
    const format = detectSession(bytes, 'full.jsonl');
    if (format)
      await work.read(format, Readable.from([bytes]), id, { modifiedAt: checkpoint.at, branch: checkpoint.branch });
    else run.report.note(name, `the transcript in ${checkpoint.folder} is of no known format, and was left out.`);
    isRead ||= format !== undefined;
  }
  const missing = checkpoints.filter(({ size }) => Number.isNaN(size)).length;
  const lack = `the clone lacks ${missing} of its ${count(checkpoints.length, 'checkpoint')}`;
  if (!isRead)
    return run.report.skipped(name, missing > 0 ? `${lack}. Use a full clone` : 'it has no readable transcript');
  if (missing > 0) run.report.note(name, `${lack}, so its end may be missing. Use a full clone.`);
  work.finish();
}
