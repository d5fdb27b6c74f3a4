import { ANY, type Bounds, seek } from './cypher.ts';

// One statement with one parameter, because Neo4j plans anew for each mix of list sizes among its parameters.
// Each step is a subquery over one list of `$batch`, and sees what the steps before it did.

function step(list: string, cypher: string): string {
  return `CALL () { UNWIND $batch.${list} AS item ${cypher} }`;
}

function find(target: string, bounds: Bounds): string {
  return seek(target, bounds, '$batch.dataset');
}

function create(label: string): string {
  return `CREATE (n:${label}) SET n = item`;
}

/** Joins the step's node `n` to each `other` whose key is in `keys`. A null key finds nothing. */
function link(keys: string, other: 'Fact' | 'Message' | 'Entity' | 'Claim', pattern: string): string {
  const target = find(`other:${other}`, { [other === 'Fact' ? 'id' : 'key']: '= key' });
  return `WITH n, item CALL (n, item) { UNWIND ${keys} AS key ${target} CREATE ${pattern} }`;
}

function refile(target: string, more: Bounds = {}): string {
  return `CALL (item) { ${find(target, { topic: '= item.from', ...more })} SET n.topic = item.into }`;
}

function version(target: string): string {
  return find(target, { key: '= item.key', knownFrom: '= item.knownFrom' });
}

const FILED_BY_TOPIC = [
  ...['Fact', 'Verdict', 'Ruling', 'Claim'].map((label) => refile(`n:${label}`)),
  ...['Row', 'CONTRADICTS'].map((kind) => refile(`n:${kind}`, { knownTo: ANY })),
];

/** Rare, so it is a statement of its own. */
export const MERGE_TOPICS = step('merges', FILED_BY_TOPIC.join('\n'));

const MENTIONS = '(n)-[:MENTIONS {dataset: item.dataset, entity: key, seq: item.seq}]->(other)';
const ABOUT = '(n)-[:ABOUT {dataset: item.dataset, entity: key, validFrom: item.validFrom, key: item.key}]->(other)';

/** Returns how many CONTRADICTS it added. */
export const APPLY_BATCH = [
  step('entities', 'MERGE (n:Entity {dataset: $batch.dataset, key: item.key}) ON CREATE SET n.name = item.name'),
  step(
    'messages',
    `${create('Message')} WITH n, item UNWIND item.files AS key
     MERGE (file:Entity {dataset: $batch.dataset, key: key}) ON CREATE SET file.name = key
     CREATE (n)-[:TOUCHES {dataset: item.dataset, entity: key, at: item.at}]->(file)`,
  ),
  `CALL () {
     UNWIND $batch.claims AS item
     MERGE (n:Claim {dataset: $batch.dataset, key: item.key})
     ON CREATE SET n = item ON MATCH SET n.fact = item.fact, n.exclusive = item.exclusive, n.tokens = item.tokens
     RETURN count(CASE WHEN n.seq = item.seq THEN 1 END) AS newClaims
   }`,
  step(
    'facts',
    `${create('Fact')} ${link('[item.source]', 'Message', '(n)-[:SOURCE]->(other)')}
     ${link('[item.claim]', 'Claim', '(n)-[:STATES]->(other)')} ${link('item.mentions', 'Entity', MENTIONS)}`,
  ),
  // A step of its own, since a fact may restate one of the same batch.
  step(
    'restatements',
    `${find('n:Fact', { id: '= item.id' })} ${link('[item.restates]', 'Fact', '(n)-[:RESTATES]->(other)')}`,
  ),
  step('findings', `${create('Verdict')} ${link('[item.first, item.second]', 'Fact', '(n)-[:COMPARES]->(other)')}`),
  step(
    'rulings',
    `${create('Ruling')} ${link('[item.fact, item.first, item.second]', 'Fact', '(n)-[:RULES_ON]->(other)')}`,
  ),

  step('removals', `${find('n:Entry', { ledger: '= item.ledger', key: '= item.key' })} DELETE n`),
  step('ledgerWrites', 'MERGE (n:Entry {dataset: $batch.dataset, ledger: item.ledger, key: item.key}) SET n += item'),

  step('rows.drop', `${version('n:Row')} DETACH DELETE n`),
  step('rows.retime', `${version('n:Row')} SET n.knownTo = item.knownTo`),
  step(
    'rows.add',
    `${create('Row')} ${link('[item.id]', 'Fact', '(other)-[:HELD]->(n)')}
     ${link('item.claims', 'Claim', '(n)-[:OF]->(other)')} ${link('item.subjects', 'Entity', ABOUT)}`,
  ),
  step('edges.drop', `${version('e:CONTRADICTS')} DELETE e`),
  step('edges.retime', `${version('e:CONTRADICTS')} SET e.knownTo = item.knownTo`),
  `CALL () {
     UNWIND $batch.edges.add AS item
     ${find('first:Fact', { id: '= item.first' })} WITH item, first ${find('second:Fact', { id: '= item.second' })}
     CREATE (first)-[e:CONTRADICTS]->(second) SET e = item
     RETURN count(*) AS newEdges
   }`,

  `${find('d:Dataset', {})}
   SET d.clock = $batch.clock, d.seq = $batch.seq,
     d.claims = d.claims + newClaims, d.messages = d.messages + size($batch.messages)
   RETURN newEdges`,
].join('\n');
