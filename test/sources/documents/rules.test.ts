import { expect, test } from 'vitest';
import { detectDocument, folderRuledBy } from '../../../src/sources/documents/detect.ts';
import { readGraph } from '../../../src/sources/documents/graph.ts';
import { importsIn } from '../../../src/sources/documents/imports.ts';
import { outlineOf } from '../../../src/sources/documents/markdown.ts';
import { readNotes } from '../../../src/sources/documents/notes.ts';
import { readRules } from '../../../src/sources/documents/rules.ts';

const rulesIn = (lines, folder) => readRules(outlineOf(lines.join('\n')), folder).facts.map(({ text }) => text);

test('rules stand alone, and code, comments and contents are none', () => {
  const file = [
    ...['# CLAUDE.md', 'This file provides guidance to agents.', '## Contents', '- [Tests](#tests)', '## Tests'],
    ...['<!-- - An old rule', '-->', 'Never mock the clock. It hides bugs. Keep fixtures', 'small.', ''],
    ...['Run them with:', '```sh', 'make test', '```', '```sh', '# not a heading', '- not a rule', '```', ''],
    ...['**Avoid:**', '', '* Snapshots', '* In the api:', '\t1. Shared state', '', '@docs/more.md', '## Ports'],
    ...['| Service | Port |', '|---|---|', '| api | 8080 |'],
  ];
  expect(rulesIn(file)).toEqual([
    'Tests: Never mock the clock. It hides bugs.',
    'Tests: Keep fixtures small.',
    'Tests: Run them with: `make test`',
    'Tests > Avoid: Snapshots',
    'Tests > Avoid > In the api: Shared state',
    'Ports: Service: api; Port: 8080',
  ]);
});

test('a rule says which files it is limited to', () => {
  const file = ['---', 'globs: ["*.py"]', 'alwaysApply: false', '---', 'Use type hints', 'Prefer pathlib'];
  expect(rulesIn(file, folderRuledBy('tools/.cursor/rules/python.mdc'))).toEqual([
    'In tools/ > For *.py: Use type hints',
    'In tools/ > For *.py: Prefer pathlib',
  ]);
  expect(folderRuledBy('.github/copilot-instructions.md')).toBeUndefined();
});

test('each rule of a long section points to the part that says it', () => {
  const text = Array.from({ length: 900 }, (_, index) => `- Keep buoy ${index} lit.`).join('\n');
  const { sections, facts } = readRules(outlineOf(text));
  expect(sections.length).toBeGreaterThan(2);
  expect(facts.filter(({ text, section }) => !sections[section].includes(text))).toEqual([]);
});

test('imports are found outside code only', () => {
  const text = 'See @docs/a.md, and `@b.md`. Mail ana@c.md.\n```\n@d.md\n```\n- @~/my\\ e.md#top';
  expect(importsIn(outlineOf(text))).toEqual(['docs/a.md', '~/my e.md']);
});

test.each([
  ['/r/.windsurfrules', 'Use tabs', 'rules'],
  ['/r/Agents.MD', 'Use tabs', 'rules'],
  ['/r/copy.md', '# CLAUDE.md\n\nUse tabs', 'rules'],
  ['/r/docs/agents.md', '# Agents', 'text'],
  ['/h/.claude/projects/-r/memory/MEMORY.md', '- Use tabs', 'notes'],
  ['/r/memory.json', '{"type":"entity","name":"api","entityType":"service","observations":[]}', 'graph'],
  ['/r/package.json', '{"name":"api"}', undefined],
])('%s is detected', (path, text, kind) => {
  expect(detectDocument(text, path)).toBe(kind);
});

test('an auto memory is one fact with its reason, and its index is none', () => {
  const note =
    '---\nname: db\ndescription: Real db\ntype: feedback\n---\nTests use a real database.\n**Why:** Mocks hid a bug.';
  expect(readNotes(outlineOf(note)).facts).toEqual([
    { text: 'Tests use a real database.', reason: 'Mocks hid a bug.', kind: 'rule', section: 0 },
  ]);
  expect(readNotes(outlineOf('- [Db](db.md) — real db')).facts).toEqual([]);
});

test('a memory graph gives facts about its entities, and names damaged lines', () => {
  const { facts, damage } = readGraph(
    [
      '{"type":"entity","name":"api","entityType":"service","observations":["Listens on 8080"]},',
      '{"type":"entity","na',
      '{"type":"relation","from":"api","to":"Valkey","relationType":"depends_on"}',
    ].join('\n'),
  );
  expect(facts).toMatchObject([
    { text: 'api (service): Listens on 8080', subject: 'api' },
    { text: 'api depends on Valkey', subject: 'api' },
  ]);
  expect(damage).toEqual([{ line: 2, problem: 'the record is cut off' }]);
});

test.each([
  ['1 example', ['<bad-example>', '## Depth', '', '- Use feet.', '</bad-example>']],
  ['1 example', ['<example type="invalid">Use feet.</example>']],
  ['1 example', ['<example>', 'Use feet.']],
  ['1 example', ['**Bad example:**', '- Use feet.']],
  ['2 withdrawn rules', ['## Old rules', '- Use feet.', '### Charts', '- Use fathoms.']],
  ['1 withdrawn rule', ['## Units (deprecated)', '- Use feet.']],
  ['1 withdrawn rule', ['## ~~Units~~', '- Use feet.']],
  ['2 withdrawn rules', ['## Units', 'These rules no longer apply.', '', '- Use feet.']],
  ['1 withdrawn rule', ['- ~~Use feet.~~ (dropped in May)']],
  ['2 to-do items', ['## Tasks', '- [ ] Add fathoms', '- [x] Add feet']],
  ['1 example', ['Wrong:', '', '> Use feet.']],
  ['1 withdrawn rule', ['<details>', '<summary>Old rules</summary>', '', '- Use feet.', '</details>']],
  ['1 to-do item', ['## Roadmap', '- Add fathoms']],
  ['2 template lines', ['## PR template', '[Describe the change]', '- [ ] Tested']],
])('%s is left out of %j', (leftOut, lines) => {
  const read = readRules(outlineOf([...lines, '', '## Depth', '- Use metres.'].join('\n')));
  expect(read).toMatchObject({ facts: [{ text: 'Depth: Use metres.' }], leftOut: [leftOut] });
});

test.each([
  [['## Deprecated APIs', '- Never call `feet()`.'], ['Deprecated APIs: Never call `feet()`.']],
  [['## Before a release', '- [ ] Run the tests'], ['Before a release: Run the tests']],
  [['- Methods: [get, post]'], ['Methods: [get, post]']],
  [['<rules>', '- Use metres.', '</rules>'], ['Use metres.']],
  [
    ['Use metres.', '---', '• Round down'],
    ['Use metres.', 'Round down'],
  ],
  [['Units:', '', '      - Metres'], ['Units: Metres']],
  [['- Use metres.', '> Charts do.'], ['Use metres. Charts do.']],
  [['- Run it:', '        ```sh', '        make', '        ```'], ['Run it: `make`']],
  [
    ['- Build it', '  ```sh', 'make', '```', '- Ship it'],
    ['Build it', 'Ship it'],
  ],
  [['**Radar**', 'Poll each minute.'], ['Radar: Poll each minute.']],
  [
    ['**Radar**', '- Exact', '**Floats**', '- Cheap'],
    ['Radar: Exact', 'Floats: Cheap'],
  ],
  [
    ['**Radar** (`radar.go`)', '- Exact', '', '**Floats** - the default', '- Cheap', '', 'Log both.'],
    ['Radar (`radar.go`)', 'Radar: Exact', 'Floats - the default', 'Floats: Cheap', 'Log both.'],
  ],
  [
    ['**Note**: Tides vary.', '- Use metres.'],
    ['Note: Tides vary.', 'Use metres.'],
  ],
])('%j gives %j', (lines, rules) => expect(rulesIn(lines)).toEqual(rules));

const ENTITY = { name: 'api', entityType: 'service', observations: ['Listens on 8080'] };
const RELATION = { from: 'api', to: 'Valkey', relationType: 'uses' };

test.each([
  [
    'an array',
    [
      { type: 'entity', ...ENTITY },
      { type: 'relation', ...RELATION },
    ],
  ],
  ['the reply of read_graph', { entities: [ENTITY], relations: [RELATION] }],
])('a memory graph is read as %s', (_, graph) => {
  for (const text of [
    JSON.stringify(graph),
    JSON.stringify(graph, null, 2),
    `\`\`\`json\n${JSON.stringify(graph)}\n\`\`\``,
  ]) {
    expect(detectDocument(text, '/r/memory.json')).toBe('graph');
    const facts = [{ text: 'api (service): Listens on 8080' }, { text: 'api uses Valkey' }];
    expect(readGraph(text)).toMatchObject({ facts, damage: [] });
    expect(readGraph(text.slice(0, text.indexOf('Valkey')))).toMatchObject({ facts: [facts[0]], damage: [{}] });
  }
});
