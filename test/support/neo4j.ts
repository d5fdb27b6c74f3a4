/** Store options for `HITHERTO_*` settings. */
export const optionsFrom = (settings) => ({
  store: settings.HITHERTO_STORE,
  neo4jUser: settings.HITHERTO_NEO4J_USER,
  neo4jPassword: settings.HITHERTO_NEO4J_PASSWORD,
  neo4jDatabase: settings.HITHERTO_NEO4J_DATABASE,
});

/** The `HITHERTO_*` settings for store options, for a child process. */
export const settingsFor = ({ store, neo4jUser, neo4jPassword, neo4jDatabase }) => ({
  HITHERTO_STORE: store,
  HITHERTO_NEO4J_USER: neo4jUser,
  HITHERTO_NEO4J_PASSWORD: neo4jPassword,
  HITHERTO_NEO4J_DATABASE: neo4jDatabase,
});

/** The server that `npm run neo4j` started, if its settings are in the environment. */
export const NEO4J = process.env.HITHERTO_STORE ? optionsFrom(process.env) : undefined;

/** Runs `work` with the plain driver, as somebody who queries the graph themselves would. */
export async function withDriver({ store, neo4jUser = 'neo4j', neo4jPassword, neo4jDatabase }, work) {
  const { default: neo4j } = await import('neo4j-driver');
  const config = { disableLosslessIntegers: true, telemetryDisabled: true };
  const driver = neo4j.driver(store, neo4j.auth.basic(neo4jUser, neo4jPassword), config);
  const each = { database: neo4jDatabase, bookmarkManager: null };
  try {
    return await work((text, parameters) => driver.executeQuery(text, parameters, each));
  } finally {
    await driver.close();
  }
}

export const cypher = (options, text, parameters = {}) =>
  withDriver(options, async (query) => (await query(text, parameters)).records.map((record) => record.toObject()));
