import { randomUUID } from 'node:crypto';
import { openStore } from '../../src/store/open.ts';
import { NEO4J } from './neo4j.ts';
import { scratch } from './scratch.ts';

/**
 * The real stores that suites run on. `place()` gives the options of a place to keep data; opening them again finds
 * the same data. Places may be shared, so every test takes a dataset of its own.
 */
export const STORES = [
  { name: 'SQLite', place: () => ({ data: scratch() }) },
  ...(NEO4J ? [{ name: 'Neo4j', place: () => ({ ...NEO4J }), propertyRuns: 100 }] : []),
];

export const newDataset = () => `t${randomUUID().slice(0, 13)}`;

export { openStore };
