import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Command } from 'commander';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startNeo4j } from '../../scripts/neo4j-server.mjs';
import { addCommands } from '../../src/cli/commands.ts';
import { NEO4J } from '../support/neo4j.ts';
import { cli, serve } from '../support/processes.ts';
import { read } from '../support/reader.ts';
import { scratch } from '../support/scratch.ts';
import { loadGraph } from './graph.mjs';
import { answersFrom, STATEMENTS } from './history.mjs';
import { interfacesOf } from './interfaces.mjs';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const RELEASES = join(ROOT, 'test/fixtures/released');

const callsTo = (server) => async (operation, input) => {
  const { status, body } = await server.post('main', operation, input);
  expect(status, JSON.stringify(body)).toBe(200);
  return body;
};

/** In this process, since starting one for each command takes a minute. */
const program = new Command('hitherto');
addCommands(program);
async function helpOf(words) {
  if (words.length === 0) return (await cli(['--help'])).stdout;
  const below = (parent, word) => parent.commands.find((command) => command.name() === word);
  return words.reduce(below, program).helpInformation();
}

describe.each(readdirSync(RELEASES))('release %s', (release) => {
  const file = (name) => join(RELEASES, release, name);

  async function expectWhole(server, store) {
    const call = callsTo(server);
    const answers = JSON.parse(readFileSync(file(`${store}-answers.json`), 'utf8'));
    expect(await answersFrom(call)).toEqual(answers);
    for (const { learnedAt: _, ...statement } of STATEMENTS) {
      const { fact } = await call('remember', statement);
      expect(answers.facts[0].join(), statement.text).toContain(fact.id);
    }
    // Its turns wait for a reader, whose reply replaces what its rules guessed from them.
    const zod = { text: 'Input is checked with Zod.', decided: 'use Zod for all input checks' };
    expect(await read({ call }, [zod])).toMatchObject({ withdrawn: 1, facts: [{ authors: ['kim'] }] });
    await server.stop();
  }

  test('every export, tool, route, argument, command and flag is still offered', async () => {
    const server = await serve();
    const offered = new Set(await interfacesOf(ROOT, server.url, helpOf));
    await server.stop();
    const promised = readFileSync(file('interfaces.txt'), 'utf8').trim().split('\n');
    expect(promised.filter((name) => !offered.has(name))).toEqual([]);
  });

  test('its SQLite store opens whole, and repeats find their claims', async () => {
    const data = scratch();
    for (const name of readdirSync(file('sqlite'))) {
      writeFileSync(join(data, name.replace(/\.gz$/, '')), gunzipSync(readFileSync(file(`sqlite/${name}`))));
    }
    await expectWhole(await serve({ data }), 'sqlite');
    expect(await cli(['check', '--data', data])).toMatchObject({ code: 0 });
  });

  test('its export is restored whole', async () => {
    const server = await serve();
    expect(await cli(['import', file('export.jsonl'), '--url', `${server.url}/mcp`])).toMatchObject({ code: 0 });
    await expectWhole(server, 'sqlite');
  });

  // Community Edition has one database, so a graph in an old schema needs a server of its own.
  test.skipIf(!NEO4J)(
    'its Neo4j graph opens whole, and repeats find their claims',
    async () => {
      const graph = await startNeo4j({ port: 0, folder: scratch(), shortLived: true });
      onTestFinished(() => graph.stop());
      await loadGraph(graph.settings, gunzipSync(readFileSync(file('neo4j.json.gz'))).toString());
      await expectWhole(await serve({ env: graph.settings }), 'neo4j');
      expect(await cli(['check'], { env: graph.settings })).toMatchObject({ code: 0 });
    },
    300_000,
  );
});
