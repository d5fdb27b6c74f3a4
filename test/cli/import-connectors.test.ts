import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { importAll } from '../../src/importer/files.ts';
import { startRun } from '../../src/importer/run.ts';
import { project, useLoopback, useMemories, write } from '../support/repository.ts';
import { scratch } from '../support/scratch.ts';
import { STORES } from '../support/stores.ts';

const newMemory = useMemories(STORES[0]);
afterEach(() => vi.unstubAllEnvs());

async function imported(memory, path, options) {
  const run = startRun({ url: memory.url, timezone: 'UTC', ...options });
  await importAll([path], run);
  return run.report.totals;
}

function saved(name, content) {
  const folder = scratch();
  write(folder, { [name]: content });
  return join(folder, name);
}

const day = (number) => `2025-03-${String(number).padStart(2, '0')}T10:00:00Z`;
const page = (number, type = 'pull') => `https://${project}/${type}/${number}`;

describe('GitHub', () => {
  const by = (login) => login && { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
  const written = (id, login, body, more) => ({
    node_id: id,
    user: by(login),
    body,
    html_url: `${page(1)}#${id}`,
    created_at: day(2),
    ...more,
  });
  const issue = (number, more) => ({
    ...written(`I${number}`, 'ines', 'Exports time out.<!-- template -->', { created_at: day(1) }),
    ...{
      number,
      title: 'Exports',
      state: 'open',
      updated_at: day(2 + number),
      comments: 0,
      html_url: page(number, 'issues'),
      ...more,
    },
  });
  const repo = { id: 1, default_branch: 'main' };
  const ROUTES = {
    issues: [
      issue(1, { pull_request: {}, html_url: page(1), comments: 3, state: 'closed' }),
      issue(2),
      issue(3),
      issue(4),
    ],
    'pulls/1': { merged_at: day(3), head: { ref: 'stream', repo }, base: { ref: 'main', repo } },
    'issues/1/comments': [
      written('C1', 'omar', 'Stream them.'),
      written('C2', 'ci[bot]', 'Use tabs.'),
      written('C3', null, 'Agreed.'),
    ],
    'pulls/1/comments': [written('C4', 'omar', 'Keep the cursor.', { path: 'src/export.ts' })],
    'pulls/1/reviews': [
      written('R1', 'omar', 'Good.', { created_at: undefined, submitted_at: day(3) }),
      written('R2', 'omar', ''),
    ],
  };
  /** `faults` has what to answer in place of the request of each number. Pages hold two items. */
  const mock = { requests: [], faults: {} };
  const api = useLoopback(({ url, headers }) => {
    const fault = mock.faults[mock.requests.push(url)];
    const address = new URL(url, api());
    const found = ROUTES[address.pathname.replace('/repos/acme/shop/', '')];
    if (headers.authorization !== 'Bearer made-up') return { status: 401, body: { message: 'Bad credentials' } };
    if (fault || !found) return { status: 404, body: { message: 'Not Found' }, ...fault };
    if (!Array.isArray(found)) return { body: found };
    const all = found.filter(({ updated_at = '9' }) => updated_at >= (address.searchParams.get('since') ?? ''));
    const number = Number(address.searchParams.get('page') ?? 1);
    address.searchParams.set('page', number + 1);
    return {
      body: all.slice(number * 2 - 2, number * 2),
      headers: all.length > number * 2 && { link: `<${address}>; rel="next"` },
    };
  });
  function fromApi(memory, faults = {}, token = 'made-up') {
    Object.assign(mock, { requests: [], faults });
    vi.stubEnv('GITHUB_API_URL', api());
    vi.stubEnv('GITHUB_TOKEN', token);
    return imported(memory, 'github:acme/shop', { project });
  }

  test('the API is paged through limits and failures, and read on from the last change', async () => {
    const memory = newMemory();
    const limited = { status: 403, headers: { 'retry-after': '0' } };
    expect(await fromApi(memory, { 1: limited, 3: { ...limited, status: 429 }, 5: { status: 502 } })).toMatchObject({
      messages: 9,
    });
    const thread = (await memory.messages()).filter(({ sessionId }) => sessionId === 'github:acme/shop#1');
    expect(thread.map(({ author, role, text }) => `${author} ${role} ${text}`)).toEqual([
      'ines user Pull request #1: Exports\n\nExports time out.',
      'omar user Stream them.',
      'ci[bot] tool Use tabs.',
      'ghost user Agreed.',
      'omar user On src/export.ts: Keep the cursor.',
      'omar user Good.',
    ]);
    expect(thread[4]).toMatchObject({
      url: `${page(1)}#C4`,
      files: ['src/export.ts'],
      branch: 'stream',
      at: Date.parse(day(2)),
    });
    expect(await memory.note('Exports are streamed.', day(2), { branch: 'stream' })).toMatchObject({
      mergedFrom: 'stream',
    });
    expect(await fromApi(memory)).toMatchObject({ messages: 0 });
    expect(mock.requests).toHaveLength(1);
  });

  test('a spent limit or a bad token stops it with advice, and what was read is kept', async () => {
    const memory = newMemory();
    const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': Math.floor(Date.now() / 1000) + 3000 };
    expect(await fromApi(memory, { 7: { status: 403, headers } })).toMatchObject({ messages: 7, failedFiles: 1 });
    await fromApi(memory, {}, 'wrong');
    expect(memory.said()).toMatch(/rate limit is used up.* \d+ minutes.*refused the token/s);
    expect(await fromApi(memory)).toMatchObject({ messages: 2, failedFiles: 0 });
  });

  test("gh's JSON gives the same messages as the API, and an edit is one more", async () => {
    const memory = newMemory();
    await fromApi(memory);
    const comments = [{ id: 'C1', author: { login: 'omar' }, body: 'Stream them.', createdAt: day(2) }];
    const item = {
      author: { login: 'ines' },
      body: 'Exports time out.',
      comments,
      createdAt: day(1),
      title: 'Exports',
      url: page(1),
    };
    const read = (...items) => imported(memory, saved('prs.json', `\uFEFF${JSON.stringify(items)}`));
    expect(await read(item)).toMatchObject({ messages: 0, alreadyStored: 2 });
    for (const messages of [1, 0]) expect(await read({ ...item, body: 'They are slow.' })).toMatchObject({ messages });
    expect(await read({ ...item, createdAt: undefined })).toMatchObject({ failedFiles: 1 });
    expect(memory.said()).toMatch(/item 1 has no usable createdAt/);
  });

  test("a pull request's talk is on its branch until it ends, and a stacked one does not reach the default", async () => {
    const memory = newMemory();
    await memory.call('settle_branches', { project, default: 'stable' });
    const pull = (number, headRefName, more) => ({
      ...{ url: page(number), title: 'Exports', createdAt: '2025-03-01 11:00:00+0100', baseRefName: 'stable' },
      ...{ headRefName, comments: [{ id: 'C1', body: 'Enough.', createdAt: day(5) }], ...more },
    });
    const pulls = [
      pull(1, 'merged', { mergedAt: day(6) }),
      pull(2, 'closed', { state: 'CLOSED', closedAt: day(5) }),
      pull(3, 'stacked', { mergedAt: day(6), baseRefName: 'closed' }),
      pull(4, 'merged', { state: 'OPEN', isCrossRepository: true }),
    ];
    await imported(memory, saved('prs.jsonl', pulls.map((one) => `${JSON.stringify(one)}\r\n`).join('')));
    const messages = await memory.messages();
    expect(messages[0].at).toBe(Date.parse(day(1)));
    expect(messages.map(({ branch = '-' }) => branch).join(' ')).toBe(
      'merged merged closed - stacked stacked pull/4 pull/4',
    );
    for (const branch of ['merged', 'closed', 'stacked']) await memory.note(`${branch} is tried.`, day(2), { branch });
    const { branches } = await memory.call('branches', { project });
    expect(branches.map(({ name, state }) => `${name} ${state}`).sort()).toEqual([
      'closed abandoned',
      'merged merged',
      'stacked open',
    ]);
  });
});

/** A ZIP that stores its files uncompressed. */
function zipOf(files) {
  const numbers = (...pairs) =>
    Buffer.concat(pairs.map(([size, value]) => Buffer.from(new Uint32Array([value]).buffer, 0, size)));
  const [stored, directory] = [[], []];
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const header = numbers(
      [2, 20],
      [4, 0],
      [4, 0],
      [4, crc32(data)],
      [4, data.length],
      [4, data.length],
      [2, name.length],
      [2, 0],
    );
    const place = numbers([2, 0], [4, 0], [4, 0], [4, Buffer.concat(stored).length]);
    directory.push(numbers([4, 0x02014b50], [2, 20]), header, place, name);
    stored.push(numbers([4, 0x04034b50]), header, name, data);
  }
  const [body, list, count] = [Buffer.concat(stored), Buffer.concat(directory), Object.keys(files).length];
  return Buffer.concat([
    body,
    list,
    numbers([4, 0x06054b50], [4, 0], [2, count], [2, count], [4, list.length], [4, body.length], [2, 0]),
  ]);
}

describe('Slack', () => {
  const ts = '1741000000.000100';
  const EXPORT = Object.entries({
    'users.json': [{ id: 'U1', name: 'ines', profile: { real_name: 'Ines Silva' } }],
    'channels.json': [{ id: 'C1', name: 'café' }],
    'groups.json': [{ id: 'G1', name: 'leads' }],
    'dms.json': [{ id: 'D1' }],
    'café/2025-03-03.json': [
      { ts, thread_ts: ts, user: 'U1', text: '<@U1> says a &lt; b, see <https://example.com|the plan>' },
      { ts: '1741000001.0', user: 'U1', subtype: 'channel_join', text: 'joined' },
      { ts: '1741000002.0', bot_id: 'B1', username: 'deploys', subtype: 'bot_message', text: 'Always deploy.' },
    ],
    'café/2025-03-04.json': [{ ts: '1741090000.000200', thread_ts: ts, user: 'U1', text: 'Done.' }],
    'leads/2025-03-03.json': [{ ts, user: 'U1', text: 'Private plans.' }],
    'D1/2025-03-03.json': [{ ts, user: 'U1', text: 'A private word.' }],
  }).map(([name, content]) => [`acme/${name}`, JSON.stringify(content)]);

  test.each(['a ZIP', 'a folder'])('%s gives its public channels, and others only by name', async (form) => {
    const [memory, folder, files] = [newMemory(), scratch(), Object.fromEntries(EXPORT)];
    write(folder, files);
    const path = form === 'a ZIP' ? saved('export.zip', zipOf(files)) : folder;
    await imported(memory, path);
    const [sessionId, url] = [`slack:café:${ts}`, 'https://slack.com/archives/C1/p1741000000000100'];
    expect(await memory.messages()).toMatchObject([
      {
        sessionId,
        url,
        author: 'Ines Silva',
        at: 1741000000000,
        text: '@Ines Silva says a < b, see the plan (https://example.com)',
      },
      { sessionId, text: 'Done.' },
      { role: 'tool', author: 'deploys' },
    ]);
    expect(await imported(memory, path, { channel: ['#leads'] })).toMatchObject({ messages: 1 });
    expect(await imported(memory, path, { channel: ['nope'] })).toMatchObject({ failedFiles: 1 });
    expect(memory.said()).toMatch(/left out 2 private conversations.*no conversation "nope"/s);
  });
});

describe('tickets', () => {
  const jira = (created, separator = ',') =>
    [
      ['Summary', 'Issue key', 'Status', 'Reporter', 'Reporter Id', 'Created', 'Description', 'Comment', 'Comment'],
      [
        'Exports',
        'SHOP-1',
        'Done',
        'Ines',
        'id1',
        created,
        '"Too slow,\nsadly."',
        `"${created};id1;Stream; do not buffer."`,
        '',
      ],
    ]
      .map((cells) => cells.join(separator))
      .join('\n');

  test.each([
    ['as exported', jira('03/Oct/25 2:15 PM'), {}],
    ['from a spreadsheet', `\uFEFFsep=;\n\n${jira('2025-10-03 14:15', ';')}\n;;;\n`.replaceAll('\n', '\r\n'), {}],
    ['with numeric dates', jira('03.10.2025 16:15', '\t'), { dateOrder: 'dmy', timezone: 'Europe/Berlin' }],
  ])('Jira %s', async (_, csv, options) => {
    const memory = newMemory();
    await imported(memory, saved('jira.csv', csv), { site: 'https://acme.example.com/', ...options });
    const shared = {
      sessionId: 'jira:SHOP-1',
      author: 'Ines',
      at: Date.parse('2025-10-03T14:15Z'),
      url: 'https://acme.example.com/browse/SHOP-1',
    };
    expect(await memory.messages()).toMatchObject([
      { ...shared, text: 'SHOP-1 (Done): Exports\n\nToo slow,\nsadly.' },
      { ...shared, text: 'Stream; do not buffer.' },
    ]);
  });

  test('Linear is read, a bad row is named, and a doubtful date or a cut file stops the import', async () => {
    const memory = newMemory();
    const linear =
      "ID,Team,Title,Description,Creator,Created\nENG-1,Eng,Exports,'- stream them,Omar,2025-10-03T16:15:00.000+02:00\nENG-2,Eng,Tax,,Omar,soon\n";
    expect(await imported(memory, saved('linear.csv', linear))).toMatchObject({ messages: 1, damagedLines: 1 });
    for (const csv of [jira('03/10/2025 14:15'), jira('03/Oct/25').slice(0, -9)])
      await imported(memory, saved('jira.csv', csv));
    expect(await memory.messages()).toMatchObject([
      { text: 'ENG-1: Exports\n\n- stream them', at: Date.parse('2025-10-03T14:15Z') },
    ]);
    expect(memory.said()).toMatch(/line 3 .*"soon".*--date-order.*not whole CSV/s);
  });
});
