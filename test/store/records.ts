import { ALWAYS, DAWN, FOREVER } from '../../src/timeline/intervals.ts';

// Records for the port, each with no more than it must have.

const recorded = { recordedAt: 1000, recordedBy: 'local' };
const known = { knownFrom: 100, knownTo: FOREVER, digest: 'd', topic: 't1', scope: 'dataset' };

export const message = (key, more = {}) => ({
  key,
  id: `id-${key}`,
  sessionId: 's1',
  place: 0,
  role: 'user',
  text: `Message ${key}`,
  at: 100,
  author: 'ana',
  scope: 'dataset',
  periods: [],
  terms: [],
  ...recorded,
  ...more,
});

export const fact = (id, more = {}) => ({
  id,
  text: `Fact ${id}`,
  kind: 'fact',
  scope: 'dataset',
  claim: `c-${id}`,
  validFrom: 100,
  validTo: FOREVER,
  startGiven: false,
  learnedAt: 100,
  place: 0,
  author: 'ana',
  basis: 'stated',
  confidence: 1,
  announces: false,
  corrects: false,
  replaces: [],
  mentions: [],
  ...recorded,
  ...more,
});

export const claim = (id, more = {}) => ({
  key: `c-${id}`,
  topic: 't1',
  scope: 'dataset',
  fact: id,
  exclusive: false,
  terms: [],
  ...more,
});

export const row = (id, more = {}) => ({
  ...known,
  key: `${id}@`,
  id,
  from: 100,
  to: FOREVER,
  claims: [`c-${id}`],
  supplements: [],
  authors: ['ana'],
  basis: 'stated',
  confidence: 1,
  disputed: [],
  overridden: [],
  followed: false,
  subjects: [],
  ...more,
});

export const edge = (first, second, more = {}) => ({
  ...known,
  key: `${first}|${second}`,
  id: `e-${first}-${second}`,
  first,
  second,
  firstText: `Fact ${first}`,
  secondText: `Fact ${second}`,
  reason: 'they differ',
  detector: 'structure',
  at: 100,
  learnedAt: 100,
  openUntil: DAWN,
  closedAs: 'superseded',
  clash: { ground: 'values' },
  confidence: 1,
  ...more,
});

export const filed = (records, topic = 't1') => records.map((record) => ({ topic, record }));

export const batch = ({ rows, edges, ...more } = {}) => ({
  clock: 1000,
  merges: [],
  messages: [],
  facts: [],
  findings: [],
  rulings: [],
  entities: [],
  claims: [],
  rows: { drop: [], retime: [], add: [], ...rows },
  edges: { drop: [], retime: [], add: [], ...edges },
  ...more,
});

/** A batch of these rows, with the facts, claims and entities that they name. */
export const withRows = (rows, more = {}) =>
  batch({
    facts: rows.flatMap(({ id, topic }) => filed([fact(id)], topic)),
    claims: rows.map(({ id, topic, scope }) => claim(id, { topic, scope, terms: ['all', id] })),
    entities: rows.flatMap(({ subjects }) => subjects.map((key) => ({ key, name: key }))),
    rows: { add: rows },
    ...more,
  });

export const EVERYONE = { person: 'person:ana', seesEveryPerson: true };
export const ANY_ROW = { knownAt: 5000, viewer: EVERYONE, window: ALWAYS, match: 'held' };
export const OLDEST = { order: 'oldest', limit: 1000 };
export const anyOf = (terms, more = {}) => ({ anyOf: terms, allOf: [], order: 'arrival', limit: 1000, ...more });
