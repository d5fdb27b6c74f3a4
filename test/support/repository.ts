import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { LOCAL_USER } from '../../src/core/call/caller.ts';
import { sync } from '../../src/importer/sync/sync.ts';
import { Service } from '../../src/service/service.ts';
import { scratch } from './scratch.ts';
import { newDataset, openStore } from './stores.ts';

export const project = 'github.com/acme/shop';

/** An HTTP server on loopback for the enclosing suite. `answer` gives `{ status, headers, body }`. */
export function useLoopback(answer) {
  const server = createServer(async (request, response) => {
    const { status = 200, headers, body } = await answer(request, await text(request));
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });
  return () => `http://127.0.0.1:${server.address().port}`;
}

/** Each call of the result gives an empty dataset of a real service, whose calls can be made to fail. */
export function useMemories({ place }) {
  const [shared, memories] = [{ said: '' }, new Map()];
  beforeAll(async () => {
    shared.service = new Service(await openStore(place()));
  });
  afterAll(() => shared.service?.close());
  beforeEach(() => {
    shared.said = '';
    const spy = vi.spyOn(process.stderr, 'write').mockImplementation((line) => {
      shared.said += line;
    });
    return () => spy.mockRestore();
  });
  const origin = useLoopback(async ({ url }, body) => {
    const [dataset, name] = url.split('/').slice(-2);
    const memory = memories.get(dataset);
    memory.calls.push(name);
    if (memory.calls.length === memory.failsAt) return { status: 502 };
    return memory.call(name, JSON.parse(body), memory.caller).then(
      (data) => ({ body: data }),
      ({ code, message }) => ({ status: 400, body: { error: { code, message } } }),
    );
  });
  return () => {
    const dataset = newDataset();
    const run = (name, input, caller) => shared.service.run(name, input, { ...LOCAL_USER, dataset, ...caller });
    const call = async (name, input = {}, caller = {}) => (await run(name, input, caller)).data;
    const all = (include, input) => call('recall', { include, limit: 200, ...input });
    const memory = {
      url: `${origin()}/mcp/${dataset}`,
      calls: [],
      call,
      said: () => shared.said,
      text: async (name, input) => (await run(name, input)).text(),
      sync: (repo, options) => sync(repo.folder, { url: memory.url, ...options }),
      note: async (words, learnedAt, more) =>
        (await call('remember', { text: words, learnedAt, project, ...more })).fact,
      facts: async (input) => (await all('facts', input)).facts,
      /** As stored, bots' included. */
      messages: () =>
        shared.service.store.read(dataset, async (store) =>
          (await store.scan('messages', 0, 1000)).map(({ record }) => record),
        ),
      async periods() {
        return (await memory.facts({ after: '1990' }))
          .map(
            ({ text, validFrom, validTo = '', authors }) =>
              `${validFrom.slice(5, 10)}..${validTo.slice(5, 10)} ${text} (${authors})`,
          )
          .sort();
      },
    };
    memories.set(dataset, memory);
    return memory;
  };
}

export function write(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (content === null) rmSync(join(folder, path));
    else writeFileSync(join(folder, path), content);
  }
}

/** A real git repository. Days are of 2025, as MM-DD. */
export function repository(branch = 'main') {
  const folder = scratch();
  const git = (day, ...args) => {
    const at = `2025-${day}T12:00:00Z`;
    const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1', GIT_AUTHOR_DATE: at, GIT_COMMITTER_DATE: at };
    const identity = ['-c', 'user.name=Ines', '-c', 'user.email=ines@example.com'];
    return execFileSync('git', ['-C', folder, ...identity, ...args], { env, stdio: 'pipe' })
      .toString()
      .trim();
  };
  git('01-01', 'init', '-b', branch);
  git('01-01', 'remote', 'add', 'origin', `https://${project}`);
  return {
    folder,
    git,
    /** A file whose content is null is deleted. */
    commit(day, message, files, author = 'Ines') {
      write(folder, files);
      git(day, 'add', '-A');
      git(day, 'commit', '--allow-empty', '-m', message, `--author=${author} <a@example.com>`);
      return git(day, 'rev-parse', 'HEAD');
    },
  };
}
