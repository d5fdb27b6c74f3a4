import { expect, test } from 'vitest';
import { findDate, orderShownBy } from '../../../src/sources/documents/dates.ts';
import { detectDocument } from '../../../src/sources/documents/detect.ts';
import { outlineOf } from '../../../src/sources/documents/markdown.ts';
import { readRecord } from '../../../src/sources/documents/record.ts';
import { recordsNamedIn } from '../../../src/sources/documents/record-links.ts';
import { decodeText } from '../../../src/sources/documents/text.ts';

const BODY = '## Context\n\nTide tables change daily.\n\n## Decision\n\nWe cache them\nfor **one hour**.\n';
const read = (text, path = '/x/0007-cache.md') => readRecord(outlineOf(text), path);
const withStatus = (status) => read(`# 7. Cache tides\n\nDate: 2024-03-14\n\n## Status\n\n${status}\n\n${BODY}`);

test.each([
  ['Nygard', '# 7. Cache tides\n\nDate: 2024-03-14\n\n## Status\n\nRejected\n'],
  ['MADR', '# Cache tides\n\n* Status: rejected <!-- optional -->\n* Date: 14 March 2024\n'],
  ['bold labels', '# ADR-007: Cache tides\n\n**Status**: ❌ Rejected  \n**Date:** March 14th, 2024\n'],
  ['one line', '# ADR 7 - Cache tides\n\n**Status:** REJECTED | **Date:** 14/03/24\n'],
  ['YAML', '---\ntitle: |\n  7. Cache tides\nstatus: "rejected"\ndate: 2024-03-14T10:00:00Z\n---\n'],
  ['TOML', '+++\ntitle = "Cache tides"\nstatus = "rejected"\ndate = 2024/3/14\n+++\n'],
  ['a table of rows', '# Cache tides\n\n| | |\n|---|---|\n| **Status** | Rejected |\n| Date | 14-Mar-2024 |\n'],
  ['a table of columns', '# Cache tides\n\n| Date | Status |\n|:--|:--|\n| 14.03.2024 | Rejected |\n'],
  ['underlined headings', 'Cache tides\n===\n\nStatus\n---\nRejected\n\nDate\n---\n20240314\n'],
])('a record is read with its header as %s', (_, header) => {
  const text = `${header}\n${BODY}`;
  expect(detectDocument(text, '/x/cache.md')).toBe('record');
  const { content, ...record } = read(text);
  expect(record).toMatchObject({ status: 'rejected', date: { dmy: '2024-03-14' }, number: 7 });
  expect(content.facts).toMatchObject([
    { text: 'Cache tides: We cache them for one hour.', reason: 'Tide tables change daily.' },
  ]);
  expect(content.sections[content.facts[0].section]).toMatch(/^## Decision/);
});

test.each([
  ['Accepted\n\nSupersedes [2. Old](0002-old.md)', 'accepted'],
  ['Accepted\n\nSuperceded by [9. Open the draft api](0009-new.md)', 'superseded'],
  ['Accepted, partly superseded by ADR 9', 'accepted'],
  ['Partially superseded by ADR 9', 'accepted'],
  ['~~Accepted~~ Deprecated', 'deprecated'],
  ['- Proposed 2024-01-02\n- Accepted 2024-03-14', 'accepted'],
  ['Proposed → Rejected', 'rejected'],
  ['Not accepted', 'rejected'],
  ['Proposed. To be accepted in May.', 'proposed'],
  ['- [x] Draft\n- [ ] Accepted', 'proposed'],
  ['{proposed | rejected | accepted | superseded by ADR-0123}', 'unknown'],
  ['Proposed | **Accepted** | Deprecated', 'accepted'],
  ['Accepted / **Rejected**', 'rejected'],
  ['- Proposed\n- Accepted\n- Rejected', 'unknown'],
  ['Accepted | Superseded by ADR 9', 'superseded'],
  ['Accepted. To be superseded by ADR 9 once the gauges arrive.', 'accepted'],
  ['Accepted\n\nSuperseded by ADR 9 if the trial succeeds', 'accepted'],
  ['Accepted. The cron job is replaced by 2 workers.', 'accepted'],
  ['Accepted. Buoy 4 is moved and not\nsuperseded by buoy 9.', 'accepted'],
  ['Accepted\n\nOpen questions are listed below.', 'accepted'],
  ['Accepted\n\nSuperseded by: N/A', 'accepted'],
  ['[ ] Proposed [x] Accepted [ ] Rejected', 'accepted'],
  ['Proposed, Accepted, Deprecated, Superseded', 'unknown'],
  ['Accepted on 2024-03-14, then reverted', 'deprecated'],
  ['| Day | State |\n|-|-|\n| 2024-01-01 | Proposed |\n| 2024-02-01 | Accepted |', 'accepted'],
  ['To be approved', 'unknown'],
  ['', 'unknown'],
  ['![](https://img.example.com/badge/status-rejected-red)', 'rejected'],
  ['Angenommen', 'accepted'],
  ['Nicht akzeptiert', 'rejected'],
  ['Ersetzt durch ADR-9', 'superseded'],
  ['Akzeptiert. Ersetzt ADR-2', 'accepted'],
  ['Remplacée par l’ADR 9', 'superseded'],
  ['Proposé', 'proposed'],
  ['Aceita', 'accepted'],
  ['Rejeitado', 'rejected'],
  ['Simmering', 'unknown'],
])('the status %j is %s', (status, expected) => {
  expect(withStatus(status).status).toBe(expected);
});

test.each([
  ['Superseded by [the new one](../adr/0009-new.md#decision)', [9]],
  ['Superseded (never built) by [ADR 9](/adr/9) and ADR-0012', [9, 12]],
  ['Superseded by 0009-new', [9]],
  ['Superseded on 2024-12-09 by Harbour feeds', [12]],
  ['Superseded by version 9 of the api', []],
])('%j names %j', (status, numbers) => {
  const folder = Object.entries({ '0009-new.md': '# 9. New', '0012-feeds.md': '# Harbour feeds' }).map(
    ([path, text]) => ({ path, record: read(text, path) }),
  );
  expect(recordsNamedIn(withStatus(status).successors, folder).map(({ record }) => record.number)).toEqual(numbers);
});

test('other pages with a status are not records', () => {
  expect(detectDocument('---\nstatus: done\ndate: 2024-03-14\n---\n# Fix it\n', '/tasks/12-fix.md')).toBe('text');
  expect(detectDocument(`# Title\n\nStatus: accepted\n\n${BODY}`, '/adr/template.md')).toBe('text');
});

test.each([
  [['03/04/2024', '25/04/2024'], 'dmy'],
  [['03/04/2024', '04/25/2024'], 'mdy'],
  [['2024-03-30', '03/04/2024', '2024-04-20'], 'dmy'],
  [['03/04/2024', '05/06/2024'], undefined],
  [['03/04/2024', '25/04/2024', '04/26/2024'], undefined],
])('the dates %j show the order %s', (dates, order) => {
  expect(orderShownBy(dates.map(findDate))).toBe(order);
});

test('a day that does not exist is not rolled over', () => {
  expect(findDate('2023-02-30')).toEqual({ text: '2023-02-30' });
});

test('text reads the same however it was saved', () => {
  const text = '# Café\n“tides”\n';
  const saved = [
    Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
    Buffer.from(`\uFEFF${text}`, 'utf16le'),
    Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
    Buffer.from(`\x1b[32m${text}\x1b[0m`),
  ];
  expect(saved.map(decodeText)).toEqual(saved.map(() => text));
  expect(() => decodeText(Buffer.from('Tides\r\nCaf\xe9', 'latin1'))).toThrow(/line 2 is not UTF-8/);
  expect(() => decodeText(Buffer.from([0x89, 0x50, 0, 0, 0, 1]))).toThrow(/not a text file/);
});
