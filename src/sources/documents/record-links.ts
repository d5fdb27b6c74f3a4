import { basename, extname } from 'node:path';
import type { DecisionRecord } from './record.ts';

export interface FiledRecord {
  readonly path: string;
  readonly record: DecisionRecord;
}

const LINK = /\[([^[\]]*)\]\(<?([^()<>]*)>?\)/g;
const DATE =
  /\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|\b\d\d?(?:st|nd|rd|th)? [A-Z][a-z]{2,8},? \d{4}|\b[A-Z][a-z]{2,8} \d\d?, \d{4}/g;
/** A number is a record's where it is marked as one, or opens the text: not in "version 2" or "PR #12". */
const NUMBER =
  /(?:\b(?:adrs?|dec|d|decision|record)[-_ #/:]{0,3}|^[\s:*[#]{0,8}|(?:,|\band|&) [[#]?|\b(?=0\d))(\d{1,5})(?!\d)/gim;

/** The records of a folder that a text names: by link, file name, number or title. */
export function recordsNamedIn<Filed extends FiledRecord>(text: string, folder: readonly Filed[]): Filed[] {
  const named = [...text.matchAll(LINK)].flatMap(([, label = '', target = '']) => {
    const file = stemOf(target.replace(/[#?].*/, '').replaceAll('%20', ' '));
    const linked = folder.filter(({ path }) => file !== '' && stemOf(path) === file);
    if (linked.length > 0) return linked;
    // A link to another site may be about another repository's record of that number.
    if (/^https?:/.test(target) && /\.md\b/.test(target)) return [];
    const labelled = mentionedIn(label, folder);
    return labelled.length > 0 ? labelled : mentionedIn(file, folder);
  });
  return [...new Set([...named, ...mentionedIn(text.replace(LINK, '…'), folder)])];
}

/** Empty for an entry of a log, which has no file of its own. */
function stemOf(path: string): string {
  return /#(?:no|entry)-/.test(path) ? '' : basename(path, extname(path)).toLowerCase();
}

function mentionedIn<Filed extends FiledRecord>(text: string, folder: readonly Filed[]): Filed[] {
  const lower = text.toLowerCase();
  if (lower.trim() === '') return [];
  const words = wordsOf(lower);
  const byName = folder.filter(({ path }) => /\p{L}/u.test(stemOf(path)) && words.has(stemOf(path)));
  if (byName.length > 0) return byName;
  const numbers = new Set([...text.replace(DATE, '…').matchAll(NUMBER)].map((match) => Number(match[1])));
  const byNumber = [...numbers]
    .map((number) => folder.filter(({ record }) => record.number === number))
    .flatMap((same) =>
      same.length > 1 ? same.filter(({ record }) => lower.includes(record.title.toLowerCase())) : same,
    );
  if (byNumber.length > 0) return byNumber;
  const titles = lower.split('\n').map((line) => line.replace(/["“”*]|\.$/g, '').trim());
  return folder.filter(({ record }) => record.title !== '' && titles.includes(record.title.toLowerCase()));
}

function wordsOf(text: string): Set<string> {
  return new Set(text.split(/[^\p{L}\p{N}_-]+/u));
}
