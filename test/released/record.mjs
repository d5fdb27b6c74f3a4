// Records a release for released.test.ts: node test/released/record.mjs BUILT_CHECKOUT NAME
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { startNeo4j } from '../../scripts/neo4j-server.mjs';
import { dumpGraph } from './graph.mjs';
import { answersFrom, writeHistory } from './history.mjs';
import { interfacesOf } from './interfaces.mjs';

const [checkout, name] = process.argv.slice(2);
if (!name) throw new Error('Usage: node test/released/record.mjs BUILT_CHECKOUT NAME');
const program = resolve(checkout, 'dist/cli/main.js');
const folder = fileURLToPath(new URL(`../fixtures/released/${name}`, import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'hitherto-release-'));
const save = (file, content) => writeFileSync(join(folder, file), file.endsWith('.gz') ? gzipSync(content) : content);

async function withHistory(store, settings, work) {
  const env = { PATH: process.env.PATH, HOME: scratch, ...settings };
  const server = spawn(process.execPath, [program, 'serve', '--port', '0'], { env });
  let url;
  for await (const text of server.stdout.iterator({ destroyOnReturn: false })) {
    url = /MCP: (\S+)\/mcp/.exec(text)?.[1];
    if (url) break;
  }
  const call = async (operation, input) => {
    const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(input) };
    const response = await fetch(`${url}/api/v1/main/${operation}`, request);
    if (!response.ok) throw new Error(`${operation}: ${await response.text()}`);
    return response.json();
  };
  try {
    await writeHistory(call);
    save(`${store}-answers.json`, `${JSON.stringify(await answersFrom(call), null, 1)}\n`);
    await work?.(url, env);
  } finally {
    server.kill();
    await once(server, 'close');
  }
}

mkdirSync(folder, { recursive: true });
const data = join(scratch, 'data');
await withHistory('sqlite', { HITHERTO_DATA: data }, async (url, env) => {
  const helpOf = (words) => execFileSync(process.execPath, [program, ...words, '--help']).toString();
  save('interfaces.txt', `${(await interfacesOf(resolve(checkout), url, helpOf)).join('\n')}\n`);
  save('export.jsonl', execFileSync(process.execPath, [program, 'export', '--url', `${url}/mcp`], { env }));
});
mkdirSync(join(folder, 'sqlite'), { recursive: true });
for (const file of readdirSync(data)) save(`sqlite/${file}.gz`, readFileSync(join(data, file)));

const graph = await startNeo4j({ port: 0, folder: join(scratch, 'graph'), shortLived: true });
await withHistory('neo4j', graph.settings);
save('neo4j.json.gz', await dumpGraph(graph.settings));
await graph.stop();
rmSync(scratch, { recursive: true });
