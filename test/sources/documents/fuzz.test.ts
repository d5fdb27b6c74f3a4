import fc from 'fast-check';
import { expect, test } from 'vitest';
import { version } from '../../../src/features/documents/version.ts';
import { HithertoError } from '../../../src/shared/errors.ts';
import { detectDocument } from '../../../src/sources/documents/detect.ts';
import { readGraph } from '../../../src/sources/documents/graph.ts';
import { importsIn } from '../../../src/sources/documents/imports.ts';
import { outlineOf } from '../../../src/sources/documents/markdown.ts';
import { readNotes } from '../../../src/sources/documents/notes.ts';
import { readRecord, readRecords } from '../../../src/sources/documents/record.ts';
import { recordsNamedIn } from '../../../src/sources/documents/record-links.ts';
import { readRules } from '../../../src/sources/documents/rules.ts';
import { decodeText } from '../../../src/sources/documents/text.ts';

const PIECES = [
  ...['\n', '\n\n', '\r', ' ', '\t', '# ', '---\n', '===\n', '```', '<!--', '-->', '- ', '1. ', '> ', '|', '|---|\n'],
  ...['**', '_', '~~', '[', '](', ')', '`', ':', '@', '\\', '.', 'a', 'Use tabs. ', '😀', '1', '1-', '03/04/2025'],
  ...['## Status\n', '## Decision\n', 'Status: ', 'Date: ', 'description: ', 'type: constructor', 'Superseded by '],
  ...['{"type":"entity","name":"a","observations":["', '"]}\n', '{"type":"relation","from":{}}\n'],
];

/** Every reader either refuses the bytes, or gives what the server accepts. */
function readAll(bytes) {
  let text = '';
  try {
    text = decodeText(bytes);
  } catch (error) {
    expect(error).toBeInstanceOf(HithertoError);
  }
  detectDocument(text, '/adr/1.md');
  for (const path of ['a.rst', 'a.adoc', 'decisions.md']) readRecords(outlineOf(text, path), path);
  const outline = outlineOf(text);
  importsIn(outline);
  const record = readRecord(outline, '1.md');
  recordsNamedIn(record.successors, [{ path: '1.md', record }]);
  for (const { sections, facts } of [record.content, readRules(outline), readNotes(outline), readGraph(text)]) {
    version.parse({ path: '1.md', sections: sections.slice(0, 100), facts: facts.slice(0, 100) });
    expect(facts.every(({ section }) => section < sections.length)).toBe(true);
  }
}

test('the readers survive random input', () => {
  const markup = fc
    .array(fc.constantFrom(...PIECES), { maxLength: 60, size: 'max' })
    .map((all) => Buffer.from(all.join('')));
  fc.assert(fc.property(fc.oneof(markup, markup, fc.uint8Array()), readAll), { seed: 7, numRuns: 1500 });
});

test('the readers get through long runs of one thing', () => {
  for (const opening of ['', '# A\n## Status\nSuperseded by ', '---\ntitle: ']) {
    for (const piece of PIECES) readAll(Buffer.from(`${opening}${piece.repeat(20_000 / piece.length)}x\n---\n`));
  }
}, 60_000);
