import { type Migration, pendingMigrations, readMigrations } from '../migrations.ts';
import { locking, type Run } from './cypher.ts';
import { codeOf, isTransient, retrying } from './failures.ts';
import type { Link } from './link.ts';

/** Building an index over a large graph takes a while, and the other replicas wait for it. */
const MIGRATION_TIMEOUT_S = 3600;

const ONE_SCHEMA_NODE = 'CREATE CONSTRAINT schema_name IF NOT EXISTS FOR (s:Schema) REQUIRE s.name IS UNIQUE';
const SCHEMA_NODE = "(s:Schema {name: 'hitherto'})";

/** Changes nothing, so a graph in a newer format is refused untouched. */
export async function stillToApply(run: Run, name: string): Promise<Migration[]> {
  const [version = 0] = await run<number>(`MATCH ${SCHEMA_NODE} RETURN s.version`);
  return pendingMigrations(readMigrations('neo4j'), version, `Neo4j at ${name}`);
}

export async function migrate(link: Link, name: string): Promise<void> {
  while ((await stillToApply(link.run, name)).length > 0) {
    // The lock rests on this constraint, so replicas that start together race for it.
    await retrying(
      () => link.run(ONE_SCHEMA_NODE),
      (error) => isTransient(error) || codeOf(error).includes('.Schema.'),
      [100, 300, 1000, 3000],
    );
    await retrying(() => applyNext(link, name));
  }
}

function applyNext(link: Link, name: string): Promise<void> {
  return link.transaction(async ({ run, commit }) => {
    await run(`MERGE ${SCHEMA_NODE} ON CREATE SET s.version = 0 ${locking('s')} RETURN 1`);
    const [next] = await stillToApply(run, name);
    if (!next) return;
    // Outside the transaction that holds the lock: one that has written may not change the schema.
    for (const statement of statementsOf(next)) await link.run(statement);
    await link.run('CALL db.awaitIndexes($seconds)', { seconds: MIGRATION_TIMEOUT_S });
    await run(`MATCH ${SCHEMA_NODE} SET s.version = $version`, { version: next.version });
    await commit();
  }, MIGRATION_TIMEOUT_S * 1000);
}

function statementsOf({ script }: Migration): string[] {
  return script
    .replace(/^\s*\/\/.*$/gm, '')
    .split(/;\s*$/m)
    .filter((statement) => statement.trim() !== '');
}
