import { findDate } from '../documents/dates.ts';
import { plain } from '../documents/text.ts';

// The words of commits and changelogs.

/** Such as `Signed-off-by: …`. They hold addresses and ids, and no reasons. */
const TRAILER = /^(?:[A-Z][A-Za-z]*(?:-[A-Za-z]+)+: .*|# Conflicts:|#\t.*|-{5,})$/;
const PLAIN_MERGE = /^Merged? (?:branch|branches|remote-tracking branch|pull request|in|tag|commit|[0-9a-f]{40} into) /;
const CHANGELOG = /(?:^|\/)(?:change-?log|changes|history|news|release[-_]?notes)(?:\.(?:md|markdown|txt|rst))?$/i;
const RELEASE = /\d+\.\d+|\d{4}-\d\d-\d\d|unreleased/i;
const COMMIT_PAGES: Readonly<Record<string, string>> = {
  'github.com': 'commit',
  'gitlab.com': '-/commit',
  'codeberg.org': 'commit',
  'bitbucket.org': 'commits',
};

/** Without its trailers. Undefined for a merge that says no more than that it is one. */
export function commitText(message: string, isMerge: boolean): string | undefined {
  const [subject = '', ...rest] = message.trim().split(/\r?\n/);
  const lines = rest.map((line) => line.trimEnd());
  while (lines.length > 0 && (lines.at(-1) === '' || TRAILER.test(lines.at(-1) as string))) lines.pop();
  const body = lines
    .filter((line) => !/^(?:co-authored|signed-off)-by: /i.test(line))
    .join('\n')
    .trim();
  if (body === '') return (isMerge && PLAIN_MERGE.test(subject)) || subject === '' ? undefined : subject;
  return `${subject}\n\n${body}`;
}

/** `remote` is as `normaliseRemote` gives it. */
export function commitUrl(remote: string, id: string): string | undefined {
  const host = remote.split('/', 1)[0] as string;
  return Object.hasOwn(COMMIT_PAGES, host) ? `https://${remote}/${COMMIT_PAGES[host]}/${id}` : undefined;
}

export function isChangelog(path: string): boolean {
  return CHANGELOG.test(path);
}

export interface ChangelogEntry {
  /** With the headings above it. */
  readonly text: string;
  /** Its first line as written, by which earlier versions are searched for it. */
  readonly line: string;
  /** The day that its release's heading gives, as YYYY-MM-DD. */
  readonly date?: string;
}

/** Each item or paragraph under a release's heading. */
export function changelogEntries(text: string): ChangelogEntry[] {
  const entries: { headings: string; date?: string; line: string; lines: string[] }[] = [];
  const lines = text.split('\n');
  let [release, group, date, isOpen, inCode] = ['', '', undefined as string | undefined, false, false];
  for (const [index, line] of lines.entries()) {
    if (/^\s*```/.test(line)) inCode = !inCode;
    const isUnderlined = /^\S/.test(line) && /^[=~-]{3,}\s*$/.test(lines[index + 1] ?? '');
    const isBare = /^(?:v|Version )?\d+\.\d+\S*(?: .{0,40})?$/.test(line) && !isOpen;
    const heading = inCode
      ? undefined
      : (/^#{1,6} +(.*)/.exec(line)?.[1] ?? (isUnderlined || isBare ? line : undefined));
    if (heading !== undefined && RELEASE.test(heading)) {
      const written = findDate(heading);
      [release, group] = [plain(heading).replace(/[[\]]/g, ''), ''];
      date = written?.dmy && written.mdy && written.dmy !== written.mdy ? undefined : (written?.dmy ?? written?.mdy);
    } else if (heading !== undefined) group = plain(heading);

    if (heading !== undefined || /^(?:[=~-]{3,}|\[[^\]]+\]: \S+)?\s*$/.test(line)) isOpen = false;
    else if (release === '') continue;
    else if (/^ ?[-*+] /.test(line) || !(isOpen || inCode || /^\s/.test(line)) || entries.length === 0) {
      entries.push({
        headings: [release, group].filter(Boolean).join(' > '),
        date,
        line,
        lines: [line.replace(/^ ?[-*+] /, '')],
      });
      isOpen = true;
    } else entries.at(-1)?.lines.push(line);
  }
  return entries.map((entry) => ({
    text: `${entry.headings}: ${plain(entry.lines.join(' '))}`,
    date: entry.date,
    line: entry.line,
  }));
}
