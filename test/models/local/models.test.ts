import { spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { constants, getPriority } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { isInstalled, openLocalModels } from '../../../src/models/local/open.ts';
import { modelsFolder } from '../../support/models.ts';
import { scratch } from '../../support/scratch.ts';

const folder = await modelsFolder();
const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);

const children = [];
subscribe('child_process', ({ process: child }) => children.push(child));

function open(where = folder, options = {}) {
  const models = openLocalModels(where, options);
  onTestFinished(() => models.close());
  return models;
}

it('names the command that mends an empty folder', () => {
  const empty = scratch();
  expect(isInstalled(empty)).toBe(false);
  expect(() => openLocalModels(empty)).toThrow(`hitherto models install --models ${empty}`);
});

describe.skipIf(!folder)('the local models', () => {
  const models = folder && openLocalModels(folder);
  afterAll(() => models.close());

  it('put a paraphrase with no shared word nearest, in vectors of length 1', async () => {
    const [query, near, far] = await models.embed([
      'How do people sign in?',
      'Users authenticate with OAuth.',
      'Indent with tabs.',
    ]);
    expect(query).toBeInstanceOf(Float32Array);
    expect([query.length, dot(query, query)]).toEqual([384, expect.closeTo(1, 5)]);
    expect(dot(query, near)).toBeGreaterThan(dot(query, far) + 0.2);
  });

  it('give the same result whatever else is asked with it', async () => {
    const [text, other] = [
      'Logs are kept for a month.',
      'A much longer text about NUMBERS 123456 and more. '.repeat(4),
    ];
    const [alone, together] = await Promise.all([models.embed([text]), models.embed([other, text])]);
    expect(together[1]).toEqual(alone[0]);
  });

  it('take any text, and cut a long one', async () => {
    const odd = ['', '\0', '\ud83d', '日本語 😀', 'constructor __proto__', 'x'.repeat(1_000_000)];
    for (const vector of await models.embed(odd)) expect(dot(vector, vector)).toBeCloseTo(1, 5);
    const [long, longer] = await models.embed(['word '.repeat(300), `${'word '.repeat(300)} tail`]);
    expect(long).toEqual(longer);
  });

  it('read a marker in the text as text', async () => {
    const [marker, spaced] = await models.embed(['a [SEP] b', 'a [ sep ] b']);
    expect(marker).toEqual(spaced);
  });

  it('answer a short request before a long one that came first', async () => {
    const long = models.embed(Array(50).fill('a text')).then(() => 'long');
    expect(await Promise.race([long, models.embed(['query']).then(() => 'short')])).toBe('short');
    await long;
  });
});

describe.skipIf(!folder)("the models' process", () => {
  it('starts at first use, at low priority if asked, and ends on close', async () => {
    const started = children.length;
    const models = open(folder, { background: true });
    expect(await models.embed([])).toEqual([]);
    expect(children).toHaveLength(started);
    await models.embed(['text']);
    expect(getPriority(children.at(-1).pid)).toBeGreaterThanOrEqual(constants.priority.PRIORITY_BELOW_NORMAL);
    const cut = expect(models.embed(['text'])).rejects.toThrow('closed');
    await models.close();
    await cut;
    expect(children.at(-1).signalCode).toBe('SIGKILL');
    await expect(models.embed(['text'])).rejects.toThrow('closed');
  });

  it('repeats work lost in one crash, reports a second, and then works again', async () => {
    const models = open();
    const crash = () => {
      const child = children.at(-1);
      child.kill('SIGKILL');
      return once(child, 'exit');
    };
    const failed = expect(models.embed(['text'])).rejects.toThrow('ended twice');
    await crash();
    await crash();
    await failed;
    const repeated = models.embed(['text']);
    await crash();
    expect(await repeated).toHaveLength(1);
  });

  it.each([
    ['lets its idle parent end', ''],
    ['ends when its parent is killed', "process.kill(process.pid, 'SIGKILL');"],
  ])('%s', async (_, ending) => {
    const script = `
      import { subscribe } from 'node:diagnostics_channel';
      import { openLocalModels } from '${new URL('../../../dist/models/local/open.js', import.meta.url)}';
      let child;
      subscribe('child_process', (started) => { child = started.process; });
      await openLocalModels(process.argv[1]).embed(['text']);
      process.stdout.write(String(child.pid), () => { ${ending} });`;
    const parent = spawn(process.execPath, ['--input-type=module', '-e', script, folder]);
    const pid = (await parent.stdout.toArray()).join('');
    expect(pid).toMatch(/^\d+$/);
    // Where nothing reaps orphans, an ended one stays as a zombie.
    const state = async () => (await spawn('ps', ['-o', 'stat=', '-p', pid]).stdout.toArray()).join('').trim();
    await expect.poll(state, { timeout: 60_000 }).toMatch(/^(Z|$)/);
  });

  it('names the repair for a broken model', async () => {
    const broken = scratch();
    symlinkSync(join(folder, 'runtime'), join(broken, 'runtime'));
    cpSync(join(folder, 'embedder'), join(broken, 'embedder'), { recursive: true });
    writeFileSync(join(broken, 'embedder/model.onnx'), 'nonsense');
    const models = open(broken);
    await expect(models.embed(['text'])).rejects.toThrow('hitherto models install');
  });
});
