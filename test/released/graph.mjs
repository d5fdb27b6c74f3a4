import neo4j from 'neo4j-driver';

// A whole Neo4j database as JSON, and back. Neo4j tells integers from floats, so integers are marked.

async function withQuery(settings, work) {
  const auth = neo4j.auth.basic(settings.HITHERTO_NEO4J_USER ?? 'neo4j', settings.HITHERTO_NEO4J_PASSWORD);
  const driver = neo4j.driver(settings.HITHERTO_STORE, auth, { telemetryDisabled: true });
  const query = async (text, values) => (await driver.executeQuery(text, values)).records.map((row) => row.toObject());
  return work(query).finally(() => driver.close());
}

export function dumpGraph(settings) {
  return withQuery(settings, async (query) => {
    const graph = {
      schema: [
        ...(await query('SHOW CONSTRAINTS YIELD createStatement')),
        ...(await query(
          "SHOW INDEXES YIELD * WHERE owningConstraint IS NULL AND type <> 'LOOKUP' RETURN createStatement",
        )),
      ].map(({ createStatement }) => createStatement),
      nodes: await query('MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS properties'),
      edges: await query(
        'MATCH (a)-[r]->(b) RETURN elementId(a) AS from, elementId(b) AS to, type(r) AS type, properties(r) AS properties',
      ),
    };
    return JSON.stringify(graph, (_, value) => (neo4j.isInt(value) ? { integer: value.toString() } : value));
  });
}

export function loadGraph(settings, dump) {
  const { schema, nodes, edges } = JSON.parse(dump, (_, value) => (value?.integer ? neo4j.int(value.integer) : value));
  return withQuery(settings, async (query) => {
    for (const statement of schema) await query(statement);
    await query('CALL db.awaitIndexes()');
    const made = await query(
      'UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties RETURN node.id AS old, elementId(n) AS id',
      { nodes },
    );
    await query(
      `UNWIND $edges AS edge MATCH (a), (b) WHERE elementId(a) = $ids[edge.from] AND elementId(b) = $ids[edge.to]
       CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.properties`,
      { edges, ids: Object.fromEntries(made.map(({ old, id }) => [old, id])) },
    );
  });
}
