import { basename, dirname, extname } from 'node:path';
import { blocksOf } from './blocks.ts';
import { findDate, type WrittenDate } from './dates.ts';
import type { Content } from './document.ts';
import { type Outline, type Part, sectionsOf } from './markdown.ts';
import { fieldsOf, nameOf } from './record-fields.ts';
import { type Standing, standingOf } from './record-status.ts';
import { plain, shortened } from './text.ts';

const DECISION_CHARACTERS = 600;
const REASON_CHARACTERS = 400;

const DECISION =
  /^(?:the|our|final|proposed)?(?:decisions?(?:outcome|made|summary|andrationale)?|chosen(?:option|solution)|resolution)$/;
const FALLBACK = /^(?:outcome|solution|proposal|proposedsolution|conclusion|summary|tldr)$/;
const RATIONALE = /^(?:rationale|reasons?|reasoning|justification|why)$/;
const CONTEXT = /^(?:context|background|problem|motivation|issue)/;
const RECORD_FOLDER = /^(?:adrs?|.*decisions?(?:[-_ ]?(?:records?|log))?)$/i;
const NUMBERED = /^(?:adr[-_ #]{0,3}(\d{1,5})\b[-–—.:) ]{0,4}|(\d{1,5})(?:[.:)] | [-–—] )|(0\d{1,4}) )/i;
const NOTICE =
  /^[^\p{L}]{0,12}(?:(?:note|warning|update)\W{1,6})?(?:this (?:adr|decision|record|document) (?:is |was |has been )?(?:now )?)?(?:super[sc]e+de[ds]|replaced by)\b/iu;
const DATE_FIELDS = [
  'decisiondate',
  'datedecided',
  'decided',
  'decidedon',
  'dateaccepted',
  'date',
  'accepted',
  'created',
  'createdon',
  'createdat',
  'datecreated',
];

export interface DecisionRecord extends Standing {
  readonly title: string;
  readonly number?: number;
  readonly date?: WrittenDate;
  /** What its date field says, if that is no date. */
  readonly unreadDate?: string;
  /** A date that the status gives for its end. */
  readonly endDate?: WrittenDate;
  readonly author?: string;
  /** With the decision as a fact, whatever the status. */
  readonly content: Content;
}

export function isRecord(outline: Outline, path: string): boolean {
  const name = basename(path, extname(path));
  if (/^(?:readme|index)$|^(?:(?:adr|madr|decision|record|[\dx]+)[-_ ]){0,3}template$/i.test(name)) return false;
  const fields = fieldsOf(outline);
  const decisions = outline.parts.filter((part) => DECISION.test(nameOf(part))).length;
  const looksFiled =
    RECORD_FOLDER.test(basename(dirname(path))) ||
    /^adr[-_ ]?\d/i.test(`${name}`) ||
    /^adr\W{0,3}\d/i.test(titleOf(outline, name));
  const signs = [
    decisions > 0 || fields.has('decision'),
    fields.has('status') && standingOf(fields, []).status !== 'unknown',
    outline.parts.some((part) => CONTEXT.test(nameOf(part))),
    looksFiled,
  ];
  const [decides, hasStatus, hasContext] = signs;
  // Many kinds of page have a status and a background; a numbered, dated one that has both is a record.
  if (!decides && !looksFiled) return Boolean(hasStatus && hasContext && /^\d/.test(name));
  if (!decides && !hasStatus) return false;
  return signs.filter(Boolean).length >= 2 || fields.has('status') || (/^\d/.test(name) && fields.has('date'));
}

export function readRecord(outline: Outline, path: string): DecisionRecord {
  const name = basename(path, extname(path));
  const fields = fieldsOf(outline);
  const notices = outline.parts.flatMap(({ lines }) =>
    lines.filter(({ type, text }) => type === 'prose' && NOTICE.test(text)),
  );
  const standing = standingOf(
    fields,
    notices.map(({ text }) => text),
  );
  const heading = titleOf(outline, name);
  const title = shortened(heading.replace(NUMBERED, '') || heading, REASON_CHARACTERS);
  const written = DATE_FIELDS.flatMap((field) => fields.get(field) ?? []);
  const ends = standing.status === 'superseded' || standing.status === 'deprecated';
  const accepted = fields
    .get('status')
    ?.split('\n')
    .find((line) => /accepted|approved|decided/i.test(line) && !/super|deprec/i.test(line));
  const filed = /^(?:adr[-_]?)?(?:\d{1,4}[-_])?(?:\d{4}-\d\d-\d\d|20\d{6})/i.test(name)
    ? name.replace(/^(?:adr[-_]?)?\d{1,4}[-_](?=\d{4})/i, '')
    : '';
  const updated = ['lastupdated', 'updated', 'lastmodified'].flatMap((field) => fields.get(field) ?? []);
  const [date] = [...written, plain(accepted ?? ''), filed, ...updated].flatMap((text) => findDate(text) ?? []);
  return {
    ...standing,
    title,
    number: numberOf(name, heading),
    date,
    unreadDate: date ? undefined : fields.get('date'),
    endDate: ends ? findDate(standing.words.replace(/\S*\d-[a-z]{2}\S*/gi, '')) : undefined,
    author: authorIn(fields),
    content: contentOf(outline, title, fields.get('decision')),
  };
}

function titleOf({ fields, parts }: Outline, name: string): string {
  const first = parts.find(({ level }) => level > 0);
  const isSection = first && [DECISION, /^(?:status|context|date)$/].some((pattern) => pattern.test(nameOf(first)));
  return plain(fields.get('title') ?? '') || (!isSection && first?.heading) || name.replace(/[-_]+/g, ' ');
}

function numberOf(name: string, heading: string): number | undefined {
  const inName = /^(?:[a-z]{1,8}[-_ ]?)?(\d{1,5})(?!\d)/i.exec(
    name.replace(/^(?:\d{4}-\d\d-\d\d|\d{8})[-_]?/, ''),
  )?.[1];
  const digits = inName ?? NUMBERED.exec(heading)?.slice(1).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

function authorIn(fields: ReadonlyMap<string, string>): string | undefined {
  const names = ['author', 'authors', 'deciders', 'decisionmakers'].map((field) => fields.get(field)).find(Boolean);
  const first = plain(names ?? '')
    .split(/[,;(<]| and /)[0]
    ?.replace(/^@/, '')
    .trim();
  return first && /^\p{L}[\p{L}\p{N} .'_-]{0,59}$/u.test(first) && !/^(?:tbd|none)$/i.test(first) ? first : undefined;
}

function contentOf(outline: Outline, title: string, inline: string | undefined): Content {
  const { parts } = outline;
  const { sections, sectionOf } = sectionsOf(outline);
  const named = (pattern: RegExp): Part | undefined => parts.find((part) => pattern.test(nameOf(part)));
  const part = named(DECISION) ?? (inline ? undefined : named(FALLBACK));
  const decision = part
    ? proseUnder(parts, part, DECISION_CHARACTERS)
    : shortened(plain(inline ?? ''), DECISION_CHARACTERS);
  const because = /\bbecause:? (.+)/.exec(decision)?.[1];
  const reason =
    proseUnder(parts, named(RATIONALE), REASON_CHARACTERS) ||
    because ||
    proseUnder(parts, named(CONTEXT), REASON_CHARACTERS);
  const text = decision ? `${title.replace(/[.:]$/, '')}: ${decision}` : title;
  const section = sectionOf(part ?? (parts[0] as Part));
  const facts =
    sections.length > 0 && text.trim()
      ? [{ text, section, kind: 'decision' as const, reason: reason || undefined }]
      : [];
  return { sections, facts };
}

/** The opening of a section on one line. It goes on into subsections only if it says too little itself. */
function proseUnder(parts: readonly Part[], top: Part | undefined, limit: number): string {
  if (!top) return '';
  let text = '';
  for (const part of parts.slice(parts.indexOf(top))) {
    const isEnough = text !== '' && !text.endsWith(':');
    if (part !== top && (part.level <= top.level || isEnough)) break;
    for (const { type, lines } of blocksOf(part.lines)) {
      if (text.length > limit) break;
      const words =
        type !== 'code' ? plain(lines.join(' ')) : lines.length === 1 && text.endsWith(':') ? `\`${lines[0]}\`` : '';
      if (words) text += text === '' ? words : `${/(?:[.:;,!?]|because)$/.test(text) ? '' : ';'} ${words}`;
    }
  }
  return shortened(text, limit);
}
