import type { Finding, Ruling, TopicLog, Triple } from '../../timeline/log.ts';
import type { Viewer } from '../../timeline/scope.ts';
import type { FactSelector, MessageFilter, Page } from '../queries.ts';
import type { Entity, StoredFact, StoredMessage } from '../records.ts';
import type { LogReader } from '../store.ts';
import type { Parameters } from './connection.ts';
import {
  CLAIM_COLUMNS,
  type ClaimColumns,
  inList,
  inView,
  MESSAGE_COLUMNS,
  mergePages,
  messageConditions,
  OWN_TIME,
  paged,
  type Session,
  toClaim,
  toMessage,
} from './sql.ts';

export function logReader({ db, dataset }: Session): LogReader {
  const bodies = <Record>(sql: string, parameters: Parameters): Record[] =>
    db.column<string>(sql, { dataset, ...parameters }).map((body) => JSON.parse(body));
  const selectMessages = (rest: string, parameters: Parameters): StoredMessage[] =>
    db
      .all<{ body: string; terms: string }>(`SELECT ${MESSAGE_COLUMNS} FROM ${rest}`, { dataset, ...parameters })
      .map(toMessage);
  const factsWhere = (condition: string, value: string): StoredFact[] =>
    bodies(`SELECT body FROM facts WHERE dataset = :dataset AND ${condition}`, { value });

  function facts(selector: FactSelector): StoredFact[] {
    if ('ids' in selector) return factsWhere(`id ${inList('value')}`, JSON.stringify(selector.ids));
    if ('sources' in selector) return factsWhere(`source ${inList('value')}`, JSON.stringify(selector.sources));
    if ('sessionId' in selector) return factsWhere('session_id = :value', selector.sessionId);
    const view = selector.viewer ? inView('f', selector.viewer) : { sql: '1', parameters: {} };
    if ('kind' in selector) {
      return bodies(
        `SELECT f.body FROM facts f INDEXED BY facts_by_kind
         WHERE f.dataset = :dataset AND f.kind = :kind AND ${view.sql} ORDER BY f.seq DESC LIMIT +:limit`,
        { ...view.parameters, kind: selector.kind, limit: selector.limit },
      );
    }
    return selector.mentions.flatMap((entity) =>
      bodies<StoredFact>(
        `SELECT f.body FROM mentions m CROSS JOIN facts f ON f.seq = m.fact
         WHERE m.dataset = :dataset AND m.entity = :entity AND ${view.sql} ORDER BY m.fact DESC LIMIT +:limit`,
        { ...view.parameters, entity, limit: selector.each },
      ),
    );
  }

  function listMessages(filter: MessageFilter, page: Page): StoredMessage[] {
    const [conditions, order] = [messageConditions(filter), paged('m.at', 'm.key', page)];
    const select = (from: string): StoredMessage[] =>
      selectMessages(`${from} AND m.role != 'tool' AND ${conditions.sql} ${order.sql}`, {
        ...conditions.parameters,
        ...order.parameters,
      });
    const byTime = 'messages m INDEXED BY messages_by_time WHERE m.dataset = :dataset';
    if (!filter.window) return select(byTime);
    const byMention = `messages m WHERE m.seq IN (SELECT message FROM message_periods
      WHERE dataset = :dataset AND period_to > :from AND period_from < :to)`;
    return mergePages([select(`${byTime} AND ${OWN_TIME}`), select(byMention)], (message) => message, page);
  }

  function messagesOn(entity: string, limit: number, viewer?: Viewer): StoredMessage[] {
    const view = viewer ? inView('m', viewer) : { sql: '1', parameters: {} };
    return selectMessages(
      `touches t INDEXED BY touches_by_time CROSS JOIN messages m ON m.seq = t.message
       WHERE t.dataset = :dataset AND t.entity = :entity AND ${view.sql} ORDER BY t.at DESC LIMIT +:limit`,
      { ...view.parameters, entity, limit },
    );
  }

  function topicsOf({ question, answer, exclusive }: Triple): string[] {
    const claims = 'SELECT topic FROM claims';
    const asking = 'WHERE dataset = :dataset AND question = :question';
    const parameters = { dataset, question, answer };
    // Once a question has an exclusive claim, all its claims share that one's topic.
    const shared = db.column<string>(
      `${claims} INDEXED BY exclusive_claims ${asking} AND exclusive = 1 LIMIT 1`,
      parameters,
    );
    if (shared.length > 0) return shared;
    return [
      ...new Set(db.column<string>(`${claims} ${asking} ${exclusive ? '' : 'AND answer = :answer'}`, parameters)),
    ];
  }

  function logOf(topic: string): TopicLog<StoredFact> {
    const filed = <Record>(table: string): Record[] =>
      bodies(`SELECT body FROM ${table} WHERE dataset = :dataset AND topic = :topic`, { topic });
    return {
      facts: filed<StoredFact>('facts'),
      findings: filed<Finding>('verdicts'),
      rulings: filed<Ruling>('rulings'),
    };
  }

  const withKeys = `dataset = :dataset AND key ${inList('keys')}`;
  return {
    facts: async (selector) => facts(selector),
    messages: async (keys) => selectMessages(`messages m WHERE ${withKeys}`, { keys: JSON.stringify(keys) }),
    lastMessages: async (sessionId, limit) =>
      selectMessages(
        'messages m WHERE m.dataset = :dataset AND m.session_id = :sessionId ORDER BY m.place DESC LIMIT +:limit',
        { sessionId, limit },
      ),
    turns: async (spans) =>
      selectMessages(
        `messages m WHERE m.seq IN (SELECT t.seq FROM json_each(:spans) s CROSS JOIN messages t INDEXED BY messages_by_session
           WHERE t.dataset = :dataset AND t.session_id = s.value ->> 'sessionId'
             AND t.place BETWEEN s.value ->> 'first' AND s.value ->> 'last')`,
        { spans: JSON.stringify(spans) },
      ),
    listMessages: async (filter, page) => listMessages(filter, page),
    messagesOn: async (files, each, viewer) => files.flatMap((file) => messagesOn(file, each, viewer)),
    rulings: async (ids) =>
      bodies(`SELECT body FROM rulings WHERE dataset = :dataset AND id ${inList('ids')}`, { ids: JSON.stringify(ids) }),
    entities: async (keys) =>
      db.all<Entity>(`SELECT key, name FROM entities WHERE ${withKeys}`, { dataset, keys: JSON.stringify(keys) }),
    claims: async (keys) =>
      db
        .all<ClaimColumns>(`SELECT ${CLAIM_COLUMNS} FROM claims c WHERE ${withKeys}`, {
          dataset,
          keys: JSON.stringify(keys),
        })
        .map(toClaim),
    topicsOf: async (triples) => triples.map(topicsOf),
    logs: async (topics) => new Map(topics.map((topic) => [topic, logOf(topic)])),
  };
}
