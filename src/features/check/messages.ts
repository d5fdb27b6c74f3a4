import { searchTerms } from '../../language/terms.ts';
import { FOREVER } from '../../timeline/intervals.ts';
import type { Viewer } from '../../timeline/scope.ts';
import { amendIndex, flaw, logPage, missedBySearch, type Pass } from './pass.ts';

const EVERYTHING: Viewer = { person: 'dataset', seesEveryPerson: true };

/** Each message's search terms, and the files that it touches. */
export const checkMessages: Pass = async (store, after) => {
  const { records: messages, next } = await logPage(store, 'messages', after);
  const keysOf = (records: readonly { key: string }[]): string[] => records.map(({ key }) => key);
  const stale = messages.flatMap(({ key, text, terms: stored }) => {
    const terms = searchTerms(text);
    return terms.join() === stored.join() ? [] : [{ key, terms }];
  });
  const files = new Set(messages.flatMap((message) => message.files ?? []));
  for (const { key } of await store.entities([...files])) files.delete(key);
  const missed = await missedBySearch(messages, (query) =>
    store.searchMessages(query, { knownAt: FOREVER, viewer: EVERYTHING }),
  );

  return {
    next,
    flaws: [
      ...flaw('index', 'messages whose search terms differ from their text', keysOf(stale)),
      ...flaw('index', 'messages that search does not find', keysOf(missed)),
      ...flaw(
        'index',
        'actions on a file whose entity is missing',
        keysOf(messages.filter((message) => message.files?.some((file) => files.has(file)))),
      ),
    ],
    async mend(repairer) {
      await repairer.setTerms(stale);
      await amendIndex(repairer, { entities: [...files].map((key) => ({ key, name: key })) });
    },
  };
};
