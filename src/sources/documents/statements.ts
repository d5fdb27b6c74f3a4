import { plain } from './text.ts';

const WRAPPED_FROM = 65;
const WRAPPED_TO = 125;

const UNFINISHED = /(?:[,;(]|\b(?:a|an|the|and|or|of|in|on|to|for|with|by|from|as|is|are|use|using|than))$/i;
const SENTENCE_END = /(?<=[\p{L}\p{N})`"'][.!?]) (?=[\p{Lu}])/u;
const ABBREVIATION = /\b(?:e\.g|i\.e|vs|etc|cf|incl|Mr|Ms|Dr)\.$/i;
/** These lean on the sentence before them. */
const REFERS_BACK =
  /^(?:It|Its|This|That|They|These|Those|Then|Otherwise|Instead|However|But|So|If (?:so|not)|For example|Except|Unless)\b|\b(?:it|them|instead|there)\b[.!]?$/;

/** A paragraph's statements: its sentences, or its lines where it is a list without bullets. */
export function statementsIn(lines: readonly string[]): string[] {
  const runs: string[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index > 0 && !startsAnew(lines[index - 1] as string, line)) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  const statements: string[][] = [];
  for (const sentence of runs.flatMap((run) => plain(run.join(' ')).split(SENTENCE_END))) {
    const before = statements.at(-1)?.at(-1);
    const continues = before !== undefined && (ABBREVIATION.test(before) || before.endsWith(':'));
    if (continues || (before !== undefined && REFERS_BACK.test(sentence))) statements.at(-1)?.push(sentence);
    else statements.push([sentence]);
  }
  return statements.map((sentences) => sentences.join(' '));
}

function startsAnew(before: string, line: string): boolean {
  const mayBeWrapped = before.length >= WRAPPED_FROM && before.length <= WRAPPED_TO;
  const opens = /^(?:Always|Never|Do|Don't|Use|Avoid|Prefer|When|If)\b|^\*\*/.test(line);
  return /^(?:\*\*)?\p{Lu}/u.test(line) && !UNFINISHED.test(before.slice(-20)) && (opens || !mayBeWrapped);
}
