import { basename, dirname, extname } from 'node:path';
import { keyOf } from '../../shared/ids.ts';
import { findDate, type WrittenDate } from './dates.ts';
import type { Content } from './document.ts';
import { frontMatterOf } from './front-matter.ts';
import { type Outline, outlineOf, sectionsOf } from './markdown.ts';
import { CONTEXT, contentOf, DECISION, TITLED_DECISION, yStatementsIn } from './record-decision.ts';
import { type Fields, fieldsOf } from './record-fields.ts';
import { nameOf, statusInEnglish } from './record-languages.ts';
import { ENTRY_NUMBER, isOnlyDate, type LogEntry, logOf, withoutDate } from './record-log.ts';
import { type Standing, type Status, standingOf, statusNamed } from './record-status.ts';
import { plain, shortened } from './text.ts';

const TITLE_CHARACTERS = 300;

const RECORD_FOLDER = /^(?:adrs?|.*decisions?(?:[-_ ]?(?:records?|log))?|entscheidungen|decis[oõ]es)$/i;
/** Folders of proposals, such as rfcs, keps and oeps. */
const PROPOSAL_FOLDER = /^(?:(?:.*\W|.*_)?rfcs?|[a-z]{1,2}eps|enhancements|proposals)$/i;
const PROPOSAL_NUMBER = /^(?:rfc|[a-z]{1,2}ep)[-_ #]{0,3}\d{1,5}\b[-–—.:) ]{0,4}/i;
const VERDICT = /\b(?:accepted|approved|adopted|proposed|rejected|super[sc]eded|deprecated)\b/i;
const TEMPLATE_NAME =
  /(?:^[_.]?|\d[-_])(?:(?:adr|madr|rfc|kep|oep|decision|record|[\dxn]+)[-_ .]){0,3}(?:template|vorlage|mod[eè]l[eo])(?:[-_ ](?:\w\w|bare|minimal|short|full))*$/i;
/** A title or a decision that only says what to write there. */
const PLACEHOLDER =
  /^(?:\w{1,4}[- ])?(?:N{3,}|X{3,})\b|^(?:[[{<][^\]}>]*[\]}>]|(?:short |decision )?title(?: of .*)?|tbd|todo)\.?$|^(?:describe|explain|state) (?:here |the (?:decision|change)|what (?:was|we))/i;
const DATE_FIELDS = (
  'decisiondate datedecided decided decidedon dateaccepted date accepted created createdon createdat datecreated ' +
  'creationdate startdate'
).split(' ');

export interface DecisionRecord extends Standing {
  readonly title: string;
  readonly number?: number;
  /** Tells an entry of a log from the others, and stays the same as the log grows. */
  readonly key?: string;
  readonly date?: WrittenDate;
  /** What its date field says, if that is no date. */
  readonly unreadDate?: string;
  /** A date that the status gives for its end. */
  readonly endDate?: WrittenDate;
  readonly author?: string;
  /** With the decision as a fact, whatever the status. It has no facts if no decision was found. */
  readonly content: Content;
}

export interface RecordFile {
  readonly records: readonly DecisionRecord[];
  /** Set for a log of several: the sections that belong to no entry. */
  readonly rest?: readonly string[];
}

/** `sidecar` is the YAML that some proposals keep in a file beside them, in place of front matter. */
export function recordOutlineOf(text: string, path: string, sidecar?: string): Outline {
  const outline = outlineOf(text, path);
  if (sidecar === undefined) return outline;
  const { fields } = frontMatterOf(['---', ...sidecar.split('\n').filter((line) => line.trim() !== '---'), '---']);
  return { ...outline, fields: new Map([...fields, ...outline.fields]) };
}

export function isRecord(outline: Outline, path: string): boolean {
  const [name, fields] = [fileNameOf(path), fieldsOf(outline)];
  const title = titleOf(outline, fields, name);
  const folders = dirname(path).split(/[\\/]/).slice(-4);
  const isTemplate = TEMPLATE_NAME.test(name) || /^templates?$/i.test(folders.at(-1) ?? '');
  if (isTemplate || PLACEHOLDER.test(title.replace(ENTRY_NUMBER, '')) || /^(?:readme|index)$/i.test(name)) return false;
  if (logOf(outline, path)) return true;

  const has = (heading: RegExp): boolean => outline.parts.some((part) => heading.test(nameOf(part.heading)));
  const filedIn = folders.at(statusOfFolder(path) || name === folders.at(-1) ? -2 : -1) ?? '';
  const isFiled =
    RECORD_FOLDER.test(filedIn) ||
    [name, title].some((text) => /\badr[\W_]{0,3}(?:\w{1,12}-)?\d/i.test(text.slice(0, 30)));
  const isNumbered = /^\d/.test(name);
  const hasTitled = outline.parts.some(({ heading, level }) => level > 1 && TITLED_DECISION.test(heading));
  if (has(DECISION) || fields.has('decision')) {
    if (isFiled || fields.has('status') || has(CONTEXT) || (isNumbered && fields.has('date'))) return true;
  }
  if (yStatementsIn(outline.parts).some(({ words }) => isFiled || isNumbered || /\bto achieve\b/.test(words)))
    return true;
  const isProposal =
    folders.some((folder) => PROPOSAL_FOLDER.test(folder)) || [name, title].some((text) => PROPOSAL_NUMBER.test(text));
  if (isProposal && (fields.has('status') || (isNumbered && has(/^motivation$/)))) return true;
  // Tasks and posts have a status too, but in other words.
  if (isFiled) return fields.has('status') || hasTitled;
  return (
    VERDICT.test(statusInEnglish(fields.get('status') ?? '')) && (isNumbered || (has(CONTEXT) && fields.has('date')))
  );
}

/** The one record in a file, or each entry of a log. */
export function readRecords(outline: Outline, path: string): RecordFile {
  const log = logOf(outline, path);
  if (!log) return { records: [readRecord(outline, path)] };
  const taken = new Map<string, number>();
  const records = log.entries.map((entry) => {
    const record = readEntry(entry);
    const said = record.title || record.content.facts?.[0]?.text;
    // Bare numbers shift when an entry is put above the others.
    const hasId = record.number !== undefined && !/^[1-9]/.test(entry.heading);
    const key = hasId ? `no-${record.number}` : `entry-${keyOf([said], 8)}`;
    taken.set(key, (taken.get(key) ?? 0) + 1);
    return { ...record, key: taken.get(key) === 1 ? key : `${key}-${taken.get(key)}` };
  });
  return { records, rest: sectionsOf(log.rest).sections };
}

export function readRecord(outline: Outline, path: string): DecisionRecord {
  const [name, fields] = [fileNameOf(path), fieldsOf(outline)];
  const heading = titleOf(outline, fields, name);
  const title = heading.replace(ENTRY_NUMBER, '') || heading;
  const filedAs = statusOfFile(name) ?? statusOfFolder(path) ?? statusOfProposal(outline, path);
  return recordOf(outline, fields, { name, heading, title, filedAs });
}

function readEntry(entry: LogEntry): DecisionRecord {
  const fields = new Map(fieldsOf(entry));
  const heading = withoutDate(entry.heading);
  const title = withoutDate(heading.replace(ENTRY_NUMBER, ''));
  const blocks = entry.parts[1]?.blocks ?? [];
  const dateLine = blocks.map(({ lines }) => lines.join(' ')).find(isOnlyDate);
  const written = findDate(entry.heading) ? entry.heading : dateLine;
  if (!fields.has('date') && written) fields.set('date', written);
  // In a log, the prose under a heading is the decision, and a heading alone may say it all.
  const prose = blocks.find(
    ({ type, lines }) =>
      type !== 'code' && lines.join(' ') !== dateLine && !/^\W*[\p{L} ]{2,20}\W{0,2}:/u.test(lines[0] ?? ''),
  );
  if (!fields.has('decision')) fields.set('decision', prose?.lines.join(' ') ?? title);
  return recordOf(entry, fields, { name: '', heading, title, filedAs: entry.filedAs });
}

interface Naming {
  readonly name: string;
  readonly heading: string;
  readonly title: string;
  readonly filedAs?: Status;
}

function recordOf(outline: Outline, fields: Fields, { name, heading, filedAs, ...naming }: Naming): DecisionRecord {
  const title = shortened(naming.title, TITLE_CHARACTERS);
  const standing = standingOf(outline, fields, title, filedAs);
  const ends = standing.status === 'superseded' || standing.status === 'deprecated';
  const date = dateIn(fields, name);
  const { sections, facts } = contentOf(outline, title, fields);
  const isFilledIn = ({ text }: { text: string }): boolean =>
    !/^[^.]*\?$/.test(text) && !PLACEHOLDER.test(text.replace(`${title}: `, '')) && !PLACEHOLDER.test(title);
  return {
    ...standing,
    title,
    number: numberOf(name, heading),
    date,
    unreadDate: date ? undefined : fields.get('date'),
    endDate: ends ? findDate(standing.words.replace(/\S*\d-[a-z]{2}\S*/gi, '')) : undefined,
    author: authorIn(fields),
    content: { sections, facts: facts.filter(isFilledIn) },
  };
}

/** A proposal with a folder to itself, such as `12-dry-run/README.md`, goes by the folder's name. */
function fileNameOf(path: string): string {
  const [name, folder] = [basename(path, extname(path)), basename(dirname(path))];
  return /^(?:readme|index)$/i.test(name) && /^(?:[a-z]{1,4}-)?(?:\d+|n{3,})-/i.test(folder) ? folder : name;
}

/** As in `0007-cache.rejected.md` or `0007-DRAFT-cache.md`. In lower case, such a word is part of the title. */
function statusOfFile(name: string): Status | undefined {
  const word = /\.([a-z]+)$/.exec(name)?.[1] ?? /^[\d_-]*([A-Z]{3,})[-_][a-z]/.exec(name)?.[1];
  return word && word !== 'RFC' ? statusNamed(word) : undefined;
}

/** What lies in an archive may have ended or may never have held, so only its own status can tell. */
function statusOfFolder(path: string): Status | undefined {
  const folder = basename(dirname(path).replace(/[\\/]20\d\d$/, '')).replace(/^_/, '');
  if (/^(?:archived?|old)$/i.test(folder)) return 'unknown';
  return /^rfcs?$/i.test(folder) ? undefined : statusNamed(folder);
}

/** A proposal with no status has not been decided, except in `text`, into which an RFC is merged once it is accepted. */
function statusOfProposal({ parts }: Outline, path: string): Status | undefined {
  const folders = dirname(path).split(/[\\/]/).slice(-4);
  if (folders.at(-1) === 'text' || parts.some(({ heading }) => DECISION.test(nameOf(heading)))) return undefined;
  return folders.some((folder) => PROPOSAL_FOLDER.test(folder)) ? 'unknown' : undefined;
}

/** By its date field, the day that its status says it was accepted, its file's name or its last update. */
function dateIn(fields: Fields, name: string): WrittenDate | undefined {
  const valuesOf = (names: readonly string[]): string[] => names.flatMap((field) => fields.get(field) ?? []);
  const status = statusInEnglish(fields.get('status') ?? '').split('\n');
  const accepted = status.filter(
    (line) => (/accepted|approved|decided/i.test(line) || !/\p{L}/u.test(line)) && !/super|deprec|amend/i.test(line),
  );
  const filed = /(?<!\d)(?:\d{4}-\d\d-\d\d|20\d{6})(?!\d)/.exec(name) ?? [];
  // "Data" is a date in Portuguese, but a section of its own in English.
  const data = valuesOf(['data']).filter((value) => value.length < 40);
  const updated = valuesOf(['lastupdated', 'updated', 'lastmodified']);
  return [...valuesOf(DATE_FIELDS), ...data, ...accepted.map(plain), ...filed, ...updated].flatMap(
    (text) => findDate(text) ?? [],
  )[0];
}

function titleOf({ fields: front, parts }: Outline, fields: Fields, name: string): string {
  const first = parts.find(({ level }) => level > 0)?.heading ?? '';
  const isSection = [DECISION, /^(?:status|context|date|title|summary)$/].some((one) => one.test(nameOf(first)));
  const labelled = isSection || !first ? fields.get('title')?.split('\n')[0] : undefined;
  return plain(front.get('title') ?? labelled ?? '') || (!isSection && first) || name.replace(/[-_]+/g, ' ');
}

function numberOf(name: string, heading: string): number | undefined {
  const inName = /^(?:[a-z]{1,8}[-_ ]?){0,3}?(\d{1,5})(?!\d)/i.exec(
    name.replace(/^(?:\d{4}-\d\d-\d\d|\d{8})[-_]?/, ''),
  );
  const digits = inName?.[1] ?? ENTRY_NUMBER.exec(heading)?.slice(1).find(Boolean);
  return digits === undefined ? undefined : Number(digits);
}

function authorIn(fields: Fields): string | undefined {
  const names = ['author', 'authors', 'deciders', 'decisionmakers'].map((field) => fields.get(field)).find(Boolean);
  const first = plain(names?.split('\n')[0] ?? '')
    .split(/[,;(<]| and /)[0]
    ?.replace(/^[@*_]+|[*_]+$/g, '')
    .trim();
  return first && /^\p{L}[\p{L}\p{N} .'_-]{0,59}$/u.test(first) && !/^(?:tbd|none)$/i.test(first) ? first : undefined;
}
