import { NEO4J } from './neo4j.ts';

const SKIPPED = 'test/store/neo4j/*, and the Neo4j half of every suite that runs on both stores';
const FIX = 'Start it with `npm run neo4j` and export the settings that it prints.';

/** A run without Neo4j must not pass for a whole one. */
export default function setup() {
  if (NEO4J) return undefined;
  if (process.env.CI === 'true') throw new Error(`HITHERTO_STORE is not set, and CI may not skip ${SKIPPED}. ${FIX}`);
  return () => console.warn(`Skipped for want of Neo4j: ${SKIPPED}.\n${FIX}`);
}
