import { ALWAYS, DAWN, intersect } from '../../timeline/intervals.ts';
import type { Finding, Ruling, TopicLog, Triple } from '../../timeline/log.ts';
import type { Viewer } from '../../timeline/scope.ts';
import type { FactSelector, MessageFilter, Page, TurnSpan } from '../queries.ts';
import type { Entity, Kind, StoredFact, StoredMessage } from '../records.ts';
import type { LogReader } from '../store.ts';
import { ANY, forEach, inIndexOrder, residual, type Session, seek } from './cypher.ts';
import { inView, messageConditions, NAMES_WINDOW } from './filters.ts';
import { IN_SPAN, readPage } from './pages.ts';
import {
  type ClaimNode,
  type FactNode,
  type MessageNode,
  type Stored,
  toClaim,
  toFact,
  toMessage,
  toRecord,
} from './properties.ts';

type Logged = readonly ['Fact', FactNode] | readonly ['Verdict', Stored<Finding>] | readonly ['Ruling', Stored<Ruling>];

export function logReader(session: Session): LogReader {
  const lookUp = <Node>(label: string, property: string, values: readonly string[]): Promise<Node[]> =>
    forEach(
      session,
      values,
      `${seek(`n:${label}`, { [property]: '= value' })} RETURN properties(n) ORDER BY value, n.seq`,
    );

  function facts(selector: FactSelector): Promise<FactNode[]> {
    if ('ids' in selector) return lookUp('Fact', 'id', selector.ids);
    if ('sources' in selector) return lookUp('Fact', 'source', selector.sources);
    if ('sessionId' in selector) return lookUp('Fact', 'sessionId', [selector.sessionId]);
    if ('kind' in selector) return latestOfKind(selector.kind, selector.limit, selector.viewer);
    return latestVia('MENTIONS', 'seq', selector.mentions, selector.each, selector.viewer);
  }

  /** For each entity, the nodes at the far end of its latest relationships of a type. */
  function latestVia<Node>(
    type: string,
    order: string,
    entities: readonly string[],
    each: number,
    viewer?: Viewer,
  ): Promise<Node[]> {
    const { match, sortedBy } = inIndexOrder(`e:${type}`, { entity: '= value', [order]: ANY });
    const view = viewer ? inView('origin', viewer) : { cypher: 'true', parameters: {} };
    const latest = `${match} ${residual(view.cypher)} RETURN origin ORDER BY ${sortedBy.join(' DESC, ')} DESC LIMIT $each`;
    return forEach(session, entities, `CALL (value) { ${latest} } RETURN properties(origin)`, {
      ...view.parameters,
      each,
    });
  }

  function latestOfKind(kind: Kind, limit: number, viewer: Viewer): Promise<FactNode[]> {
    const [{ match, sortedBy }, view] = [inIndexOrder('n:Fact', { kind: '= $kind', seq: ANY }), inView('n', viewer)];
    return session.run(
      `${match} ${residual(view.cypher)} WITH n ORDER BY ${sortedBy.join(' DESC, ')} DESC LIMIT $limit RETURN properties(n)`,
      { ...view.parameters, kind, limit },
    );
  }

  async function messagesOn(files: readonly string[], each: number, viewer?: Viewer): Promise<StoredMessage[]> {
    return (await latestVia<MessageNode>('TOUCHES', 'at', files, each, viewer)).map(toMessage);
  }

  async function lastMessages(sessionId: string, limit: number): Promise<StoredMessage[]> {
    const { match, sortedBy } = inIndexOrder('m:Message', { sessionId: '= $sessionId', place: ANY });
    const cypher = `${match} WITH m ORDER BY ${sortedBy.join(' DESC, ')} DESC LIMIT $limit RETURN properties(m)`;
    return (await session.run<MessageNode>(cypher, { sessionId, limit })).map(toMessage);
  }

  async function turns(spans: readonly TurnSpan[]): Promise<StoredMessage[]> {
    const match = seek('m:Message', { sessionId: '= value.sessionId', place: ['>= value.first', '<= value.last'] });
    return (await forEach<MessageNode>(session, spans, `${match} WITH DISTINCT m RETURN properties(m)`)).map(toMessage);
  }

  async function listMessages(filter: MessageFilter, page: Page): Promise<StoredMessage[]> {
    const { cypher, parameters } = messageConditions(filter);
    const byMention = { match: seek('m:Message', { periodsEnd: '> $from' }), where: NAMES_WINDOW };
    const found = await readPage<MessageNode>(session, page, {
      found: 'm',
      time: 'at',
      span: intersect(filter.window ?? ALWAYS, { from: DAWN, to: filter.knownAt + 1 }),
      ranges: [inIndexOrder('m:Message', { at: IN_SPAN, key: ANY }), ...(filter.window ? [byMention] : [])],
      wanted: { cypher: `m.role <> 'tool' AND ${cypher}`, parameters },
    });
    return found.map(toMessage);
  }

  async function topicsOf(triples: readonly Triple[]): Promise<string[][]> {
    const topics = (bounds: Record<string, string>): string =>
      `${seek('c:Claim', { question: '= value.question', ...bounds })} RETURN DISTINCT c.topic`;
    // Once a question has an exclusive claim, all its claims share that one's topic.
    const found = await forEach<[number, string[]]>(
      session,
      triples.map((triple, index) => ({ ...triple, index })),
      `WITH value, COLLECT { ${topics({ exclusive: '= true' })} LIMIT 1 } AS shared
       RETURN [value.index, CASE
         WHEN size(shared) > 0 THEN shared
         WHEN value.exclusive THEN COLLECT { ${topics({ answer: ANY })} }
         ELSE COLLECT { ${topics({ answer: '= value.answer' })} } END]`,
    );
    const byIndex = new Map(found);
    return triples.map((_, index) => byIndex.get(index) ?? []);
  }

  async function logs(topics: readonly string[]): Promise<Map<string, TopicLog<StoredFact>>> {
    const filed = ['Fact', 'Verdict', 'Ruling'].map(
      (label) => `${seek(`n:${label}`, { topic: '= value' })} RETURN '${label}' AS label, n`,
    );
    const cypher = `CALL (value) { ${filed.join(' UNION ALL ')} } RETURN [label, properties(n)] ORDER BY n.seq`;
    const found = new Map(
      topics.map((topic) => [topic, { facts: [] as StoredFact[], findings: [] as Finding[], rulings: [] as Ruling[] }]),
    );
    for (const [label, node] of await forEach<Logged>(session, topics, cypher)) {
      const log = found.get(node.topic as string);
      if (label === 'Fact') log?.facts.push(toFact(node));
      else if (label === 'Verdict') log?.findings.push(toRecord(node));
      else log?.rulings.push(toRecord<Ruling>(node));
    }
    return found;
  }

  return {
    facts: async (selector) => (await facts(selector)).map(toFact),
    messages: async (keys) => (await lookUp<MessageNode>('Message', 'key', keys)).map(toMessage),
    lastMessages,
    turns,
    listMessages,
    messagesOn,
    rulings: async (ids) => (await lookUp<Stored<Ruling>>('Ruling', 'id', ids)).map(toRecord<Ruling>),
    entities: async (keys) => (await lookUp<Stored<Entity>>('Entity', 'key', keys)).map(toRecord),
    claims: async (keys) => (await lookUp<ClaimNode>('Claim', 'key', keys)).map(toClaim),
    topicsOf,
    logs,
  };
}
