import { stat } from 'node:fs/promises';
import { basename, dirname, extname, resolve } from 'node:path';
import { count } from '../core/view/lines.ts';
import { readSession, type SessionFormat } from '../sources/sessions.ts';
import { OPTED_OUT } from './projects.ts';
import type { Run } from './run.ts';
import { Uploader } from './uploader.ts';

/** These are saved inside the repository that they are about. */
const KEPT_IN_PLACE: readonly SessionFormat[] = ['aider', 'specstory'];

export async function importSession(
  file: string,
  format: SessionFormat,
  bytes: AsyncIterable<Uint8Array>,
  run: Run,
): Promise<void> {
  const { options, report } = run;
  const before = report.totals.messages;
  const state = (): string =>
    `${format} session, ${count(report.totals.messages - before, options.dryRun ? 'message' : 'new message')}`;
  const uploader = uploaderFor(file, run, state);
  const isFile = file !== '-';
  const items = readSession(format, bytes, basename(file, extname(file)), {
    modifiedAt: isFile ? Math.min((await stat(file)).mtimeMs, Date.now()) : undefined,
    zone: options.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    cwd: isFile && KEPT_IN_PLACE.includes(format) ? dirname(resolve(file)) : undefined,
  });

  const projects = new Set<string | undefined>();
  let withheld = 0;
  try {
    for await (const item of items) {
      if (item.type === 'damaged') {
        report.damaged(file, item.line, item.problem);
        continue;
      }
      const { cwd, remote, author = options.author } = item.message;
      const { project, optedOut } = run.projects.homeOf(cwd, remote);
      if (optedOut) {
        withheld++;
        continue;
      }
      projects.add(project);
      if (uploader) await uploader.add(item.line, { ...item.message, author }, project);
      else report.totals.messages++;
    }
  } finally {
    await uploader?.flush();
  }
  if (withheld > 0 && projects.size === 0) return report.skipped(file, OPTED_OUT);
  if (withheld > 0) report.note(file, `left out ${count(withheld, 'message')}, because ${OPTED_OUT}.`);
  report.done(file, state(), [...projects]);
}

function uploaderFor(file: string, { client, report }: Run, state: () => string): Uploader | undefined {
  if (!client) return undefined;
  return new Uploader(client, {
    refused: (line, problem) => report.damaged(file, line, problem),
    masked: (kinds) => {
      for (const kind of kinds) report.masked.add(kind);
    },
    sent: (sent, { messages, facts, contradictions }) => {
      report.totals.messages += messages;
      report.totals.alreadyStored += sent - messages;
      for (const { id } of facts) report.facts.add(id);
      for (const { id } of contradictions) report.contradictions.add(id);
      report.progress(file, state());
    },
  });
}
