import { readdirSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ConfigFile, save } from '../../src/setup/config/config-file.ts';
import { JSONC } from '../../src/setup/config/jsonc.ts';
import { TOML } from '../../src/setup/config/toml.ts';
import { folder } from './machine.ts';

const PATH = ['servers', 'hitherto'];
const ENTRY = { url: 'http://127.0.0.1:7411/mcp?project="a\\b"', headers: { Authorization: 'Bearer $&' } };

function edited(name, text, edit) {
  const files = folder({ [name]: text });
  const file = new ConfigFile(files.path(name));
  edit(file);
  save([file]);
  return files.read(name);
}

const JSON_FILES = {
  'on one line': '{"a":1,"servers":{"other":{"url":"x"}}}',
  'with comments': '// top\n{\n  "a": 1 // why\n  /* more */\n}\n',
  'with trailing commas': '{\n  "servers": {\n    "other": [1, 2,], // kept\n  },\n}\n',
  'from Windows': '\uFEFF{\r\n\t"a": "é",\r\n\t"servers": {\r\n\t\t"other": 1.50\r\n\t}\r\n}',
  'with only a comment inside': '{\n  "servers": {\n    // none yet\n  }\n}\n',
  'with a key twice': '{\n "servers": {"a": 1},\n "servers": {"b": 12345678901234567890}\n}',
};
const TOML_FILES = {
  'with comments': '# top\nmodel = "m" # why\n\n[servers.other]\nurl = "x"\n\n# the end\n',
  'from Windows': '\uFEFFmodel = "é"\r\n[tui]\r\nbig = 9223372036854775807',
  'with mixed line ends': 'a = 1\r\nb = 2\n',
  'with a header in a string': 'note = """\n[servers.hitherto]\nurl = "no"\n"""\nlist = [\n  ["a"]\n]\n',
};

describe.each([
  ['a.json', JSONC, JSON_FILES],
  ['a.toml', TOML, TOML_FILES],
])('%s', (name, format, files) => {
  test.each(Object.entries(files))('a file %s takes an entry, and gives back its bytes', (_, text) => {
    const added = edited(name, text, (file) => file.set(PATH, { url: 'old' }));
    const updated = edited(name, added, (file) => file.set(PATH, ENTRY));
    expect(format.parse(updated.replace('\uFEFF', '')).servers.hitherto).toEqual(ENTRY);
    if (!/[^\r]\n/.test(text) && text.includes('\r\n')) expect(updated).not.toMatch(/[^\r]\n/);
    expect(edited(name, updated, (file) => file.remove(PATH))).toBe(text);
  });
});

test('new JSON follows the indentation around it', () => {
  expect(JSONC.set('{\n\t"a": 1 // why\n}', ['b', 0], 2)).toBe('{\n\t"a": 1, // why\n\t"b": [\n\t\t2\n\t]\n}');
});

test('any member can be added or removed, wherever comments and line breaks fall', () => {
  const gap = fc.array(fc.constantFrom(' ', '\n', '\r\n', '\t', '/* c, } */', '// c, }\n'), { maxLength: 3 });
  const gaps = fc.array(gap, { minLength: 8, maxLength: 8 }).map((all) => all.map((parts) => parts.join('')));
  const comments = (text) => text.split('c, }').length;
  fc.assert(
    fc.property(gaps, fc.boolean(), fc.constantFrom('a', 'b', 'c'), (g, comma, key) => {
      const text = `{${g[0]}"a":1${g[1]},${g[2]}"b":2${g[3]},${g[4]}"c":3${g[5]}${comma ? ',' : ''}${g[6]}}${g[7]}`;
      const { [key]: _, ...others } = { a: 1, b: 2, c: 3 };
      const [shorter, longer] = [JSONC.remove(text, [key]), JSONC.set(text, ['d'], 4)];
      expect(JSONC.parse(shorter)).toEqual(others);
      expect(JSONC.parse(longer)).toEqual({ a: 1, b: 2, c: 3, d: 4 });
      expect([comments(shorter), comments(longer)]).toEqual([comments(text), comments(text)]);
      expect(JSONC.remove(longer, ['d'])).toBe(text);
    }),
    { numRuns: 2000, seed: 1 },
  );
});

test("a TOML table goes with its subtables, and the next table's comment stays", () => {
  const text =
    '[servers."hitherto"]\nurl = "x"\n\n# mine\n[tui]\na = 1\n\n[servers.hitherto.tools.recall]\nok = true\n';
  expect(TOML.remove(text, PATH)).toBe('# mine\n[tui]\na = 1\n');
});

test.each([
  ['a.json', '{\n  "key": "s3cret"\n  "b": 2\n}', /a\.json: line 3: comma expected/],
  ['a.json', '["s3cret"]', /one JSON object/],
  ['a.json', '{"servers": ["s3cret"]}', /"servers" should be an object/],
  ['a.json', '{\0}\0', /UTF-8/],
  ['a.toml', 'a = 1\nkey = s3cret\n', /a\.toml: line 2/],
  ['a.toml', 'servers = { other = { key = "s3cret" } }\n', /inline/],
])('%s holding %j is refused without being quoted', (name, text, cause) => {
  const attempt = () => edited(name, text, (file) => file.set(PATH, ENTRY));
  expect(attempt).toThrow(cause);
  expect(attempt).not.toThrow(/s3cret/);
});

test('nothing is saved if another program has written to one of the files meanwhile', () => {
  const files = folder({ 'a.json': '{}', 'b.json': '{}' });
  const opened = ['a.json', 'b.json'].map((name) => new ConfigFile(files.path(name)));
  for (const file of opened) file.set(PATH, ENTRY);
  writeFileSync(files.path('b.json'), '{"theirs":1}');
  expect(() => save(opened)).toThrow(/another program/);
  expect([files.read('a.json'), files.read('b.json')]).toEqual(['{}', '{"theirs":1}']);
  expect(readdirSync(files.root)).toHaveLength(2);
});
