import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { detectDocument } from '../../../src/sources/documents/detect.ts';
import { outlineOf } from '../../../src/sources/documents/markdown.ts';
import { readRecords, recordOutlineOf } from '../../../src/sources/documents/record.ts';
import { readRules } from '../../../src/sources/documents/rules.ts';

function factsIn(path: string, text: string) {
  const kind = detectDocument(text, path);
  if (kind === 'rules') return readRules(outlineOf(text, path)).facts;
  const records = kind === 'record' ? readRecords(recordOutlineOf(text, path), path).records : [];
  return records.flatMap(({ status, content }) => (status === 'accepted' ? content.facts : []));
}

const files = readFileSync(new URL('forms.txt', import.meta.url), 'utf8')
  .split(/^==> /m)
  .slice(1);

test.each(files.map((file, index) => [index, file.split('\n', 1)[0], file]))('%i: %s', (_, heading, file) => {
  const [path, ...checks] = heading.split(' | ');
  const facts = factsIn(`/r/${path}`, file.slice(heading.length + 1)).map(({ text }) => text);
  const failed = checks.filter(
    (check) => facts.some((fact) => new RegExp(check.slice(1), 'i').test(fact)) !== check.startsWith('+'),
  );
  expect(failed, `${file}gave ${JSON.stringify(facts)}`).toEqual([]);
});
