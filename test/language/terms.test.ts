import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { queryTerms, searchTerms } from '../../src/language/terms.ts';

function finds(query, text) {
  const wanted = queryTerms(query);
  return wanted.length > 0 && wanted.every((term) => searchTerms(text).includes(term));
}

describe('searchTerms', () => {
  test.each([
    ['The tests ran, and the test runs.', 'test run test run'],
    ["We don't use Ana's fork", 'us ana fork'],
    ['getUserById', 'getuserbyid get user id'],
    ['MAX_RETRY_COUNT', 'maxretrycount max retri count'],
    ['HTTPServer APIs', 'httpserver http server api'],
    ['IPv6', 'ipv6 ipv 6'],
    ['v2.1.0', '2p1p0 2p1'],
    ['go c r ci db id k8s s3', 'go c r ci db id k8s s3'],
    ['订单服', '订 订单 单 单服 服'],
    ['... 🎉 --', ''],
  ])('%s', (text, terms) => {
    expect(searchTerms(text).join(' ')).toBe(terms);
  });

  test.each([
    ['Call getUserById for lookups.', ['user by id', 'getuserbyid', 'get_user_by_id', 'lookup']],
    ['Import dates from @acme/time-utils.', ['@acme/time-utils', 'time-utils', 'timeUtils', 'acme']],
    ['See src/store/openStore.ts:12', ['openStore.ts', 'openstore', 'store', 'src']],
    ['The solver is in C++17, the UI in C# on ASP.NET.', ['c++', 'C#', '.NET', 'dotnet', 'csharp']],
    ['The CLI is pinned to v2.1.0.', ['2.1.0', 'V2.1.0', '2.1']],
    ['python3.11 and node-20.11.1, 30s', ['python 3.11', '20.11', 'node', '30']],
    ['Hosted on GitHub with PostgreSQL', ['github', 'postgres', 'postgresql']],
    ['We chose it', ['choose', 'chosen', 'choosing']],
    ['Änderungen brauchen zwei Prüfer, Straße', ['prufer', 'PRÜFER', 'Pru\u0308fer', 'strasse']],
    ['ＡＰＩ con\u00adfig ﬁle', ['api', 'config', 'file']],
    ['订单服务使用Redis消息队列', ['订单', '消息队列', '队', 'redis']],
    ['サーバーを再起動する', ['サーバー', '起動']],
    ['ฐานข้อมูลหลัก', ['ข้อมูล']],
    ['배포는 금요일에 하지 않는다. 값은 같다', ['금요일', '배포', '값']],
    ['Логи хранятся, ещё', ['логи', 'ЕЩЕ']],
    ['डेटाबेस बदला', ['डेटाबेस']],
  ])('%s is found by %j', (text, queries) => {
    for (const query of queries) expect(finds(query, text), query).toBe(true);
  });

  test.each([
    ['C++', 'C'],
    ['C++', 'C#'],
    ['.NET', 'net'],
    ['2.1.0', '21.0'],
    ['2.1.0', '2.1.1'],
    ['worker-01', 'worker-02'],
    ['react', 'preact'],
    ['мой', 'мои'],
  ])('%s and %s stay apart', (one, other) => {
    expect([finds(one, other), finds(other, one)]).toEqual([false, false]);
  });

  test('gives only terms that a whitespace tokeniser keeps whole, and a text finds itself', () => {
    const pieces = fc.constantFrom(..."aB3._-/+#' ßİ\u0301订ーก้값𐐀".match(/./gu), 'x'.repeat(63), 'v1.2', '.net');
    const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'grapheme' }), fc.string({ unit: pieces }));
    const property = fc.property(texts, (text) => {
      const terms = searchTerms(text);
      for (const term of terms) {
        expect(term).toMatch(/^[\p{L}\p{Nd}\p{M}]+$/u);
        expect(term).toBe(term.toLowerCase());
        expect(term.length).toBeLessThanOrEqual(64);
      }
      expect(terms).toEqual(expect.arrayContaining(queryTerms(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

describe('queryTerms', () => {
  test.each([
    ['Please tell me about the cache, and what caches we know', ['cach']],
    ['what did we do?', []],
    ['2.1.0', ['2p1p0']],
    ['订单服', ['订单', '单服']],
    ['값을', ['값', '값을']],
    ['a AND ("*', []],
  ])('%s', (query, terms) => {
    expect(queryTerms(query)).toEqual(terms);
  });
});
