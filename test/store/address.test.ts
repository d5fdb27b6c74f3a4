import { describe, expect, test } from 'vitest';
import { addressOf } from '../../src/store/neo4j/address.ts';
import { cli } from '../support/processes.ts';

describe('a Neo4j URL', () => {
  test.each(['neo4j', 'neo4j+s', 'neo4j+ssc', 'bolt', 'bolt+s', 'bolt+ssc'])('may start with %s', (scheme) => {
    expect(addressOf({ store: `${scheme}://db.example` })).toEqual({
      name: `${scheme}://db.example`,
      url: `${scheme}://db.example`,
      user: 'neo4j',
    });
  });

  test('may hold the login and the database, which the settings override', () => {
    const store = 'neo4j://ana:p%40ss@[::1]:7000/team?policy=eu';
    const url = 'neo4j://[::1]:7000?policy=eu';
    expect(addressOf({ store })).toEqual({
      name: 'neo4j://[::1]:7000/team',
      url,
      user: 'ana',
      password: 'p@ss',
      database: 'team',
    });
    const settings = { neo4jUser: 'bo', neo4jPassword: 'other', neo4jDatabase: 'ops' };
    expect(addressOf({ store, ...settings })).toMatchObject({ user: 'bo', password: 'other', database: 'ops' });
  });

  test.each([
    ['http://ana:hunter2@127.0.0.1:7474', /must start with neo4j:\/\//],
    ['ana:hunter2@127.0.0.1', /must start with neo4j:\/\//],
    ['neo4j://', /must look like/],
    ['neo4j://ana:hunter2@127.0.0.1:port', /must look like/],
    ['neo4j://localhost:1/hunter2@127.0.0.1', /must look like/],
    ['neo4j://localhost:1?hunter2@127.0.0.1', /must look like/],
    ['neo4j://localhost:1#hunter2@127.0.0.1', /must look like/],
    ['neo4j://ana:hunter2%@127.0.0.1:1', /stray %/],
    ['bolt://127.0.0.1:1?policy=eu', /query string only/],
  ])('%s is refused without repeating the password', (store, problem) => {
    expect(() => addressOf({ store })).toThrow(problem);
    expect(() => addressOf({ store })).not.toThrow('hunter2');
  });

  test('that is wrong is a usage error of one line', async () => {
    const { code, stderr } = await cli(['serve', '--port', '0', '--store', 'postgres://127.0.0.1:1']);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^hitherto: --store \(HITHERTO_STORE\) must start with [^\n]+\n$/);
  });
});
