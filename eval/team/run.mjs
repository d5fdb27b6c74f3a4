// The main measure: decisions, changes and answers on six weeks of a real team's sessions.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Client } from '../../dist/client/client.js';
import { score } from './score.mjs';

const USAGE = `Usage: node eval/team/run.mjs --url http://127.0.0.1:7411/mcp/DATASET [CLONE]
With CLONE, a clone of github.com/entireio/cli, it first imports the sessions that the key covers.
Run it again without CLONE after \`hitherto read\`, for the figures with a reader.`;
const COMMIT = '394f81fab87f';
const PROGRAM = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const { values, positionals } = parseArgs({ allowPositionals: true, options: { url: { type: 'string' } } });
if (!values.url) {
  console.error(USAGE);
  process.exit(2);
}

/** Through a bare repository that has only the sessions' branch, so that the clone's documents stay out. */
function importSessions(clone) {
  const bare = mkdtempSync(join(tmpdir(), 'hitherto-team-'));
  const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 'inherit', 'inherit'] });
  try {
    run('git', 'clone', '--quiet', '--bare', '--shared', clone, bare);
    run('git', '-C', bare, 'update-ref', 'refs/heads/entire/checkpoints/v1', COMMIT);
    run(process.execPath, PROGRAM, 'import', bare, '--project', 'team', '--url', values.url);
  } finally {
    rmSync(bare, { recursive: true });
  }
}

if (positionals[0]) importSessions(resolve(positionals[0]));
const server = new Client(values);
server.paced = true;
for (const [measure, [right, all]] of Object.entries(await score(server)))
  console.log(`${measure}: ${right} of ${all}`);
