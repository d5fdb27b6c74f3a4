import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { parseArguments } from '../../src/core/call/arguments.ts';
import { callerFor, LOCAL_USER } from '../../src/core/call/caller.ts';
import { readJson } from '../../src/server/body.ts';
import { createLogger } from '../../src/server/log.ts';
import { Monitor } from '../../src/server/monitor.ts';
import { OPERATIONS } from '../../src/service/registry.ts';

const { input } = OPERATIONS.get('ingest_session');

/** `count` members, any of which fails the test if it is read. */
function untouchable(container, count, keyOf) {
  const get = () => expect.unreachable('a member was read');
  for (let index = 0; index < count; index++) Object.defineProperty(container, keyOf(index), { get, enumerable: true });
  return container;
}

const CASES = [
  [{ messages: untouchable([], 1001, String) }, /^messages has too many items: the limit is 1000\./],
  [{ messages: JSON.stringify(Array(1001).fill({})) }, /^messages has too many items/],
  [untouchable({}, 100, (index) => `k${index}`), /^Unknown argument "k0", "k1", "k2", "k3", "k4"\. Use: .*sessionId/],
  [{ messages: [{}, untouchable({}, 100, (index) => `k${index}`)] }, /^Unknown argument "k0".* in messages\[1\]\./],
];

test('too many items or unknown keys are refused by their count, before a write leaves this thread', async () => {
  const service = { run: () => expect.unreachable('the call was passed on') };
  const monitor = new Monitor(service, createLogger('silent'));
  for (const [given, message] of CASES) {
    expect(() => parseArguments(input, given)).toThrow(message);
    await expect(monitor.run('ingest_session', given, callerFor(LOCAL_USER))).rejects.toThrow(message);
  }
});

test("one object's keys are counted before the body is parsed", async () => {
  const read = (text) => readJson(Object.assign(Readable.from([Buffer.from(text)]), { headers: {} }));
  await expect(read(`{${'"k":{"a":1},'.repeat(10_001)} never closed`)).rejects.toThrow(
    /too many keys: the limit is 10000/,
  );
  const spread = [...Array(20_000).fill({ k: 1 }), ':'.repeat(20_000)];
  expect(await read(JSON.stringify(spread))).toEqual(spread);
});
