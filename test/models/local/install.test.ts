import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { EMBEDDER } from '../../../src/models/local/catalogue.ts';
import { writeReceipt } from '../../../src/models/local/folder.ts';
import { installModels } from '../../../src/models/local/install/install.ts';
import { isInstalled } from '../../../src/models/local/open.ts';
import { modelsFolder } from '../../support/models.ts';
import { cli } from '../../support/processes.ts';
import { scratch } from '../../support/scratch.ts';

const real = await modelsFolder();
const { repository, revision, files } = EMBEDDER;
const contentOf = (file) => readFileSync(join(real, 'embedder', file.endsWith('.onnx') ? 'model.onnx' : file));

/** A hub that has the embedder. */
const hub = { requests: [], faults: [] };
const server = createServer(({ url }, response) => {
  hub.requests.push(url);
  const file = Object.keys(files).find((name) => url === `/${repository}/resolve/${revision}/${name}`);
  const fault = hub.faults.shift();
  if (fault) fault(response);
  else if (file) response.end(contentOf(file));
  else response.writeHead(404).end();
});
await once(server.listen(0, '127.0.0.1'), 'listening');
vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}/`);
afterAll(() => server.close().closeAllConnections());
beforeEach(() => void Object.assign(hub, { requests: [], faults: [] }));

/** The real runtime takes a while to check, and only the command loads it, so the other tests get a small stand-in. */
const standIn = scratch();
writeFileSync(join(standIn, 'package.json'), '{}');
await writeReceipt(standIn, 'runtime');

function withRuntime(folder = scratch(), runtime = standIn) {
  mkdirSync(folder, { recursive: true });
  symlinkSync(runtime, join(folder, 'runtime'));
  return folder;
}

describe.skipIf(!real)('installing models', () => {
  it('says that a model is no longer used, and finds and repairs damage', async () => {
    const env = { HITHERTO_HOME: scratch() };
    const folder = withRuntime(join(env.HITHERTO_HOME, 'models'), join(real, 'runtime'));
    const first = await cli(['models', 'install', '--only', 'embedder,reranker'], { env });
    expect(first).toMatchObject({ code: 0, stdout: expect.stringMatching(/reranker: no longer used/) });
    expect(readdirSync(folder)).toEqual(['embedder', 'runtime']);

    writeFileSync(join(folder, 'embedder/model.onnx'), 'damaged');
    mkdirSync(join(folder, 'reranker'));
    const status = await cli(['models', 'status'], { env: { HITHERTO_MODELS: folder } });
    expect(status).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/embedder: damaged\n.*reranker: no longer used. You can delete/),
    });
    await installModels(folder);
    expect(readFileSync(join(folder, 'embedder/model.onnx')).equals(contentOf('model.onnx'))).toBe(true);
  });

  it('downloads once for two installs at a time, and not at all for a third', async () => {
    const folder = withRuntime();
    await Promise.all([installModels(folder), installModels(folder)]);
    await installModels(folder);
    expect([isInstalled(folder), hub.requests.length]).toEqual([true, 2]);
  });

  it('tries a cut download again, and clears what a killed install left', async () => {
    const folder = withRuntime();
    for (const name of ['install.lock', '.installing-abc']) mkdirSync(join(folder, name));
    utimesSync(join(folder, 'install.lock'), 0, 0);
    hub.faults.push((response) =>
      response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
    );
    await installModels(folder);
    expect(readdirSync(folder)).toEqual(['embedder', 'runtime']);
  });

  it('keeps nothing of a download with the wrong checksum', async () => {
    const folder = withRuntime();
    hub.faults.push(undefined, (response) => response.end('another model'));
    await expect(installModels(folder)).rejects.toThrow(/embedder: onnx.* SHA-256/);
    expect(readdirSync(folder)).toEqual(['runtime']);
  });

  it("installs offline, from another models folder or from the hub's files", async () => {
    const [copy, fromFiles, downloads] = [scratch(), withRuntime(), scratch()];
    const { code } = await cli(['models', 'install', '--models', copy, '--from', real, '--only', 'embedder']);
    for (const file of Object.keys(files)) {
      mkdirSync(dirname(join(downloads, repository, file)), { recursive: true });
      writeFileSync(join(downloads, repository, file), contentOf(file));
    }
    await installModels(fromFiles, { from: downloads });
    expect([code, isInstalled(copy), isInstalled(fromFiles), hub.requests]).toEqual([0, true, true, []]);
  });

  it("never replaces somebody's own folder", async () => {
    const folder = withRuntime();
    mkdirSync(join(folder, 'embedder'));
    writeFileSync(join(folder, 'embedder/mine.txt'), 'mine');
    await expect(installModels(folder)).rejects.toThrow('holds other files');
    expect(readdirSync(join(folder, 'embedder'))).toEqual(['mine.txt']);
  });
});

it('refuses an unknown model, a source that is no folder and a folder that cannot be made', async () => {
  const file = join(scratch(), 'file');
  writeFileSync(file, '');
  const unknown = await cli(['models', 'install', '--only', 'embeder']);
  expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no model "embeder"') });
  await expect(installModels(scratch(), { from: file })).rejects.toThrow('--from must name a folder');
  await expect(installModels(join(file, 'models'))).rejects.toThrow('Cannot write to');
});

it.each(['auto', 'off'])("does not take the server's setting %s for a folder", async (word) => {
  const env = { HITHERTO_HOME: scratch(), HITHERTO_MODELS: word };
  expect((await cli(['models', 'status'], { env })).stdout).toContain(`Folder: ${join(env.HITHERTO_HOME, 'models')}\n`);
});
