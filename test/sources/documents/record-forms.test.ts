import { expect, test } from 'vitest';
import { detectDocument } from '../../../src/sources/documents/detect.ts';
import { readRecords, recordOutlineOf } from '../../../src/sources/documents/record.ts';

function recordsIn(path: string, text: string, sidecar?: string) {
  if (detectDocument(text, path, sidecar) !== 'record') return [];
  return readRecords(recordOutlineOf(text, path, sidecar), path).records;
}

/** Each decision with its status and date. */
const read = (path: string, text: string, sidecar?: string) =>
  recordsIn(path, text, sidecar).flatMap(({ status, date, content }) =>
    (content.facts ?? []).map((fact) => `${status} ${date?.dmy ?? 'undated'} ${fact.text}`),
  );

const decided = (body: string) =>
  read('/r/adr/1-gauge.md', `# Gauge\n\nStatus: accepted\n\n${body}`).map((line) => line.slice(17));

test.each([
  [
    '## Decision\n### A: Float (rejected)\nFit floats.\n### B: Radar (chosen)\nFit radar.',
    ['Gauge: B: Radar (chosen): Fit radar.'],
  ],
  [
    '## Decision\n### Rejected: floats\nFit floats.\n#### Cost\nLow.\n### Radar\nFit radar.',
    ['Gauge: Radar: Fit radar.'],
  ],
  ['## Decision\n### Option 1\nFit floats.\n### Option 2\nFit radar.', []],
  ['## Decision\nFit radar.\n\n**Rejected:**\n- Floats\n\nStart in May.', ['Gauge: Fit radar. Start in May.']],
  ['## Decision\n- Floats (rejected: they ice up)\n  - Cheap\n- Radar', ['Gauge: Radar']],
  ['## Decision\n- [ ] Floats\n- [x] Radar', ['Gauge: Radar']],
  [
    '## Decision\nReadings that are rejected get the tag `[Rejected]`.',
    ['Gauge: Readings that are rejected get the tag `[Rejected]`.'],
  ],
  ['## Options\n### (rejected) Floats\nCheap.\n### (accepted) Radar\nExact.', ['Gauge: (accepted) Radar: Exact.']],
  ['## Options\n1. Floats\n2. Radar\n## Decision\nWe take Option 2.', ['Gauge: We take Option 2 (Radar).']],
  ['## Options\n### Option B – Radar\nExact.\n## Decision\nOption B', ['Gauge: Option B (Radar)']],
  ['## Options\n### Option 1\nFit radar.\n## Decision\nOption 1 won.', ['Gauge: Option 1 (Fit radar) won.']],
  [
    '## Decision 1: Radar\nOn piers.\n## Decision 2: Floats\nIn locks.',
    ['Gauge: Radar: On piers.', 'Gauge: Floats: In locks.'],
  ],
  ['**Decision:** We fit radar\non every pier.\n**Owner:** Harbour', ['Gauge: We fit radar on every pier.']],
  ['**Decision**\n\nWe fit radar.\n\n**Consequences**\n\nCosts rise.', ['Gauge: We fit radar.']],
  ['## What\nWe fit radar.\n## Parts\n**Chosen:** Steel masts', ['Gauge: We fit radar.']],
  [
    'In the context of ice,\n\nwe decided for radar\n\nto achieve uptime.\n\nMore.',
    ['Gauge: In the context of ice, we decided for radar to achieve uptime.'],
  ],
  ['## Decision\n**Floats (rejected)**\n\nFit floats.\n\n**Radar**\n\nFit radar.', ['Gauge: Radar; Fit radar.']],
  ['## Options\n- Floats\n- Radar\n## Decision\nThe second option.', ['Gauge: The second option (Radar).']],
  ['## Options\n| # | Name |\n|-|-|\n| 2 | Radar |\n## Decision\nOption 2.', ['Gauge: Option 2 (Radar).']],
  ['## Decision\nWhat did we choose?', []],
  ['## Decision\nTBD', []],
  ['## Context\nFloats ice up.', []],
])('the decision in %j', (body, expected) => expect(decided(body)).toEqual(expected));

const BODY = '\n\n## Decision\n\nFit radar.\n';

test.each([
  ['rejected', '/r/adr/rejected/1-gauge.md', '# Gauge'],
  ['superseded', '/r/adr/superseded/1-gauge.md', '# Gauge\n\nStatus: accepted'],
  ['accepted', '/r/adr/proposed/1-gauge.md', '# Gauge\n\nStatus: accepted'],
  ['unknown', '/r/adr/archive/1-gauge.md', '# Gauge'],
  ['proposed', '/r/adr/1-DRAFT-gauge.md', '# Gauge'],
  ['accepted', '/r/adr/1-draft-marks.md', '# Draft marks on hulls'],
  ['rejected', '/r/adr/1-gauge.md', '# [Rejected] Gauge'],
  ['rejected', '/r/adr/1-gauge.md', '# Gauge\n\n> This decision was withdrawn in May.\n\nStatus: accepted'],
  ['accepted', '/r/adr/1-gauge.md', '# Gauge\n\nDeprecated floats are still in use.\n\nSuperseded by: none'],
  ['rejected', '/r/adr/1-gauge.md', '# Gauge\n\n<b>Status</b> <span class="red">rejected</span>'],
  ['unknown', '/r/adr/1-gauge.md', '# Gauge\n\nStatus: 🟡'],
  ['accepted', '/r/adr/1-gauge.md', '# Gauge\n\nBuoy 4 is moved, and not\nsuperseded by buoy 9.'],
  ['accepted', '/r/adr/1-gauge.md', '# Gauge\n\nThe old mast was long ago\nSuperseded by 3 poles.'],
  ['unknown', '/r/adr/1-gauge.md', '# Gauge\n\n## ステータス\n\n却下'],
  ['accepted', '/r/adr/1-mail-template.md', '# Gauge'],
])('%s: %s with %j', (status, path, header) => {
  expect(recordsIn(path, header + BODY).map((record) => record.status)).toEqual([status]);
});

test.each([
  ['/r/adr/HARBOUR-ADR-0000-template.md', '# Our template'],
  ['/r/adr/0000-adr-vorlage.md', '# Vorlage'],
  ['/r/adr/0000-copy-me.md', '# ADR-NNNN: Title'],
  ['/r/adr/0000-copy-me.md', '# [Short title]'],
])('%s with %j is a template', (path, header) => expect(recordsIn(path, header + BODY)).toEqual([]));

const RST_TABLE =
  '+---------+------------+\n| Status  | Approved   |\n+---------+------------+\n| Created | 2024-03-04 |\n+---------+------------+';

test.each([
  ['/r/adr/1.md', '# Gauge\n\nDatum: 4. März 2024\n\n## Status\n\nAkzeptiert\n\n## Entscheidung\n\nFit `radar`.'],
  ['/r/adr/1.md', '# Gauge\n\nDate : 4 mars 2024\n\n## État\n\nAdoptée\n\n## Décision\n\nFit `radar`.'],
  ['/r/adr/1.md', '# Gauge\n\nData: 4 de março de 2024\n\nStatus: Aceito\n\n## Decisão\n\nFit `radar`.'],
  [
    '/r/adr/1.rst',
    '=====\nGauge\n=====\n\n:Status: Accepted\n:Date: 2024-03-04\n\nDecision\n~~~~~~~~\n\n.. a comment\n\nFit ``radar``.',
  ],
  [
    '/r/oeps/oep-1.rst',
    `Gauge\n#####\n\n${RST_TABLE}\n\nAbstract\n********\n\n\`Fit <https://example.com>\`_ \`\`radar\`\`.`,
  ],
  [
    '/r/adr/1.rst',
    'Gauge\n#####\n\n.. list-table::\n\n   * - Status\n     - Final\n   * - Date\n     - 2024-03-04\n\nDecision\n********\nFit ``radar``.',
  ],
  [
    '/r/adr/1.adoc',
    '= Gauge\n:status: accepted\n\n* Status: {status}\n* Date: 2024-03-04\n\n== Decision\n\n// Draft\nxref:a.adoc[Fit] `radar`.\n[source]\n----\n== x\n----',
  ],
  ['/r/adr/1.adoc', '= Gauge\n\n|===\n|Status |Accepted\n|Date\n|2024-03-04\n|===\n\n== Decision\n\nFit `radar`.'],
  [
    '/r/rfcs/text/0001-Gauge.md',
    '---\nstage: released\nstart-date: 2024-03-04\n---\n# Gauge\n## Summary\nFit `radar`.',
  ],
  ['/r/rfcs/text/0001-Gauge.md', '# Gauge\n- Start Date: 2024-03-04\n## Summary\nFit `radar`.\n## Motivation\nIce.'],
])('%s in the form %j', (path, text) => {
  expect(read(path, text)).toEqual(['accepted 2024-03-04 Gauge: Fit `radar`.']);
});

test('a proposal takes its status from the file beside it, and without one does not hold', () => {
  const [path, text] = ['/r/keps/12-gauge/README.md', '# Gauge\n## Summary\nFit radar.\n## Motivation\nIce.'];
  const sidecar = (status: string) => `status: ${status}\ncreation-date: 2024-03-04\nstage: alpha\n`;
  expect(read(path, text, sidecar('implementable'))).toEqual(['accepted 2024-03-04 Gauge: Fit radar.']);
  expect(read(path, text, sidecar('provisional'))).toEqual(['proposed 2024-03-04 Gauge: Fit radar.']);
  expect(read(path, text)).toEqual(['unknown undated Gauge: Fit radar.']);
});

test.each([
  '## 2024-03-04: Gauge\n**Decision:** Fit radar.\n## 2024-05-06: Mast\n**Status:** Rejected\n**Decision:** Use wood.',
  '## D-1: Gauge (2024-03-04)\nFit radar.\n## D-2: Mast (2024-05-06)\nStatus: rejected\n\nUse wood.',
  '## Gauge\n_2024-03-04_\n\nFit radar.\n## Rejected ideas\n### Mast\nDate: 2024-05-06\n\nUse wood.',
  '## 2024-03-04\n### Gauge\nFit radar.\n## 2024-05-06\n### Mast\n- Status: rejected\n- Decision: Use wood.',
  '## ADR-NNN: Topic\nDecision: What.\n## Template\nDecision: What.\n## ADR-1: Gauge\nDate: 2024-03-04\n### Decision\nFit radar.\n## ADR-2: Mast\nDate: 2024-05-06\n### Status\nRejected\n### Decision\nUse wood.',
  '| Date | Topic | Decision | Status |\n|-|-|-|-|\n| 2024-03-04 | Gauge | Fit radar. | Agreed |\n| 2024-05-06 | Mast | Use wood. | Rejected |',
])('the log %j', (entries) => {
  expect(read('/r/DECISIONS.md', `# Decisions\n\n${entries}`)).toEqual([
    'accepted 2024-03-04 Gauge: Fit radar.',
    'rejected 2024-05-06 Mast: Use wood.',
  ]);
});

test('an entry keeps its key when another is put above it', () => {
  const keys = (text: string) => recordsIn('/r/decision-log.md', text).map(({ key }) => key);
  const first = '- 2024-03-04: Fit radar.\n';
  expect(keys(first)).toHaveLength(1);
  expect(keys(`- 2024-05-06: Use steel.\n${first}`)).toEqual([expect.any(String), ...keys(first)]);
});
