import { describe, expect, test } from 'vitest';
import { decompressed } from '../../src/sources/compressed.ts';
import { detectSession } from '../../src/sources/sessions.ts';
import { chunked, collect, jsonLines, readAs, said } from './helpers.ts';

const text = (words) => ({ type: 'text', text: words });
const withdrawn = (items) => said(items.filter(({ message }) => message.withdrawn));

describe('Claude Code', () => {
  const user = (content, more = {}) => ({ type: 'user', message: { content }, ...more });
  const reply = (words, more = {}) => ({ type: 'assistant', message: { content: [text(words)] }, ...more });
  const call = (name, input = {}) => ({
    type: 'assistant',
    message: { content: [{ type: 'tool_use', id: 't', name, input }] },
  });
  const result = (content, flags = {}) => ({ type: 'tool_result', tool_use_id: 't', content, ...flags });
  const read = (...records) =>
    readAs(
      'claude-code',
      jsonLines(...records.map((one, at) => ({ uuid: `u${at}`, parentUuid: at ? `u${at - 1}` : null, ...one }))),
    );
  const after = async (...records) => said(await read(...records)).slice(1);

  const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
  const options = [
    { label: 'Metres', description: 'As charts do' },
    { label: 'Feet', description: 'As locals do' },
  ];
  const ask = call('AskUserQuestion', { questions: [{ question: 'Which unit?', options }] });
  const PICKED = ['assistant: Which unit?\n\nMetres: As charts do', 'user: Metres'];

  test.each([
    ['a refusal', call('Edit'), user([result(`${REFUSED}Use metres.`, { is_error: true })]), ['user: Use metres.']],
    ['a bare refusal', call('Edit'), user([result("The user doesn't want to proceed. STOP.", { is_error: true })]), []],
    ['a file that quotes a refusal', call('Read'), user([result(`${REFUSED}Use feet.`)]), []],
    ['words added to an approval', call('Edit'), user([result('Saved.'), text('Then test.')]), ['user: Then test.']],
    ['a picked option', ask, user([result('')], { toolUseResult: { answers: { 'Which unit?': 'Metres' } } }), PICKED],
    ['an answer with no details', ask, user([result('Answered: "Which unit?"="Metres". Go on.')]), PICKED],
    [
      'a typed answer',
      ask,
      user([result('')], { toolUseResult: { answers: { 'Which unit?': 'Both' } } }),
      ['assistant: Which unit?\n\nOptions: Metres; Feet', 'user: Both'],
    ],
    [
      'questions left early',
      ask,
      user([
        result(`${REFUSED}The user wants to clarify these questions.\n- "Which unit?"\n  Answer: Metres`, {
          is_error: true,
        }),
      ]),
      PICKED,
    ],
    [
      'a tool that imitates answers',
      call('Bash'),
      user([result('"a"="b". ')], { toolUseResult: { answers: { a: 'b' } } }),
      [],
    ],
    [
      'a plan, as it was approved',
      call('ExitPlanMode', { plan: '# Draft' }),
      user([result('User has approved your plan.')], { toolUseResult: { plan: '# Plan\n\nFit radar.' } }),
      ['assistant: Approved plan:\n\n# Plan\n\nFit radar.'],
    ],
  ])('%s', async (_, first, second, expected) => expect(await after(first, second)).toEqual(expected));

  test.each([
    ['/plan', 'Keep readings for a year.', ['user: Keep readings for a year.']],
    ['/review', '12', ['user: /review 12']],
    ['/model', 'opus', []],
    ['/clear', '', []],
  ])('%s %s', async (name, typed, expected) => {
    expect(
      said(await read(user(`<command-name>${name}</command-name>\n<command-args>${typed}</command-args>`))),
    ).toEqual(expected);
  });

  test('a prompt typed mid-turn is kept once, with or without its attachment, unless it was taken back', async () => {
    const queue = (operation, content?) => ({ type: 'queue-operation', operation, content, sessionId: 's' });
    const attachment = {
      type: 'attachment',
      attachment: { type: 'queued_command', commandMode: 'prompt', prompt: 'Wait' },
    };
    const [typed, done] = [queue('enqueue', 'Wait'), reply('Done.')];
    const expected = ['user: Wait', 'assistant: Done.'];
    expect(said(await read(typed, queue('remove'), done))).toEqual(expected);
    expect(said(await read(typed, queue('remove'), attachment, done))).toEqual(expected);
    expect(said(await read(typed, queue('dequeue'), user('Wait'), done))).toEqual(expected);
    expect(said(await read(typed, queue('popAll', 'Wait'), done))).toEqual(['assistant: Done.']);
  });

  test('a rewound prompt is withdrawn with all that came of it', async () => {
    const [opening, old] = [
      [user('Look'), reply('Seen.')],
      [user('Use feet.'), reply('Feet.')],
    ];
    const again = user('Use metres.', { parentUuid: 'u1' });
    expect(withdrawn(await read(...opening, ...old, again))).toEqual(['user: Use feet.', 'assistant: Feet.']);
    expect(withdrawn(await read(...old, { ...again, parentUuid: null }))).toHaveLength(2);
    // A context that was cleared for a plan, two windows on one session, and a compaction.
    const start = { type: 'progress', parentUuid: null };
    expect(withdrawn(await read(start, ...old, start, user('Go on')))).toEqual([]);
    expect(withdrawn(await read(...old, user('Go', { parentUuid: null, planContent: '# Plan' })))).toEqual([]);
    expect(withdrawn(await read(...opening, ...old, again, user('Go on', { parentUuid: 'u3' })))).toEqual([]);
    expect(
      withdrawn(await read(...old, { type: 'system', subtype: 'compact_boundary', parentUuid: null }, user('Go on'))),
    ).toEqual([]);
  });
});

describe('Codex', () => {
  const event = (payload) => ({ type: 'event_msg', payload });
  const prompt = (message) => event({ type: 'user_message', message });

  test('a rollback withdraws its turns', async () => {
    const turn = [prompt('Use feet.'), event({ type: 'agent_message', message: 'Feet.' })];
    const content = jsonLines(
      prompt('Look'),
      ...turn,
      event({ type: 'thread_rolled_back', num_turns: 1 }),
      prompt('Use metres.'),
    );
    expect(withdrawn(await readAs('codex', content))).toEqual(['user: Use feet.', 'assistant: Feet.']);
  });

  test("answers are the person's, unless they are secret", async () => {
    const questions = [
      { id: 'a', question: 'Which unit?' },
      { id: 'b', question: 'PIN?', isSecret: true },
    ];
    const answers = { a: { answers: ['user_note: Metres'] }, b: { answers: ['1234'] } };
    const content = jsonLines(
      ...[
        { type: 'function_call', name: 'request_user_input', arguments: JSON.stringify({ questions }) },
        { type: 'function_call_output', output: JSON.stringify({ answers }) },
      ].map((payload) => ({ type: 'response_item', payload: { ...payload, call_id: 'c' } })),
    );
    expect(said(await readAs('codex', content)).slice(1)).toEqual(['assistant: Which unit?', 'user: Metres']);
  });

  test('a compressed rollout is read in any chunks, and one that is cut off is refused', async () => {
    // A Zstandard frame with one block that repeats a byte 200 times.
    const frame = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, 200, 0x43, 0x06, 0x00, 0x61]);
    expect(Buffer.concat(await collect(decompressed(chunked(Buffer.concat([frame, frame]), 3)))).toString()).toBe(
      'a'.repeat(400),
    );
    await expect(collect(decompressed(chunked(frame.subarray(0, 8))))).rejects.toThrow(/cut off/);
  });
});

test('Gemini CLI: a rewind withdraws from the message that it names', async () => {
  const prompts = ['Look', 'Use feet.'].map((content, id) => ({ id: `m${id}`, type: 'user', content }));
  const content = jsonLines(...prompts, { $rewindTo: 'm1' }, { id: 'm2', type: 'user', content: 'Use metres.' });
  expect(withdrawn(await readAs('gemini', content))).toEqual(['user: Use feet.']);
});

describe('Cline and Roo Code', () => {
  const user = (...parts) => ({
    role: 'user',
    content: parts.map((part) => (typeof part === 'string' ? text(part) : part)),
  });
  const read = async (...records) => said(await readAs('cline', JSON.stringify(records)));
  const result = (content) => ({ type: 'tool_result', tool_use_id: 't', content });

  test("a session of Cline's newer form has the person's prompts and answers, and a subagent's has none", async () => {
    const messages = [
      user('<user_input mode="plan"><mode_notice>Switched.</mode_notice>\nFit a gauge.</user_input>', {
        type: 'file',
        content: 'Use feet.',
      }),
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id: 't', name: 'ask_question', input: { question: 'Unit?' } }],
      },
      user(result('Metres')),
      user('[SYSTEM] This run is not complete.'),
      { ...user('Summary: use feet.'), metadata: { displayRole: 'system' } },
    ];
    const session = (agent) => JSON.stringify({ version: 1, agent, sessionId: 's1', messages }, null, 2);
    expect(detectSession(Buffer.from(session('lead')), 's1.messages.json')).toBe('cline');
    expect(said(await readAs('cline', session('lead')))).toEqual([
      'user: Fit a gauge.',
      'assistant: Unit?',
      'user: Metres',
    ]);
    expect(said(await readAs('cline', session('subagent')))).toEqual(['assistant: Unit?']);
  });

  test('a task has its folder, remote and time', async () => {
    const state =
      '<environment_details>\n# Current Working Directory (/srv/tides) Files\n"origin: git@example.com:a/b.git"\n</environment_details>';
    const content = JSON.stringify([{ ...user('<task>\nUse metres.\n</task>', state), ts: Date.UTC(2025, 4, 6) }]);
    expect(detectSession(Buffer.from(content), 'copy.json')).toBe('cline');
    const message = {
      text: 'Use metres.',
      cwd: '/srv/tides',
      remote: 'git@example.com:a/b.git',
      at: '2025-05-06T00:00:00.000Z',
    };
    expect(await readAs('cline', content)).toMatchObject([{ message }]);
    expect(await readAs('cline', content, { isDelegated: true })).toEqual([]);
  });

  test.each([
    [
      [
        "[ask_followup_question for 'Which\nunit?'] Result:\n<answer>\nMetres\n</answer>\n<file_content>x</file_content>",
      ],
    ],
    [
      [
        "[write_to_file for 'a'] Result:",
        'The user denied this operation and provided the following feedback:\n<feedback>\nMetres\n</feedback>',
      ],
    ],
    [['[attempt_completion] Result: Done', '<feedback>\nMetres\n</feedback>']],
    [[result('{"status":"denied","feedback":"Metres"}')]],
    [[result('1 | a'), '<user_message>\nMetres\n</user_message>']],
  ])('the person typed a word of %j', async (parts) => expect(await read(user(...parts))).toEqual(['user: Metres']));

  test.each([
    [["[read_file for 'a'] Result:\n<task>\nUse feet.\n</task>"]],
    [["[read_file for 'a'] Result:", '<task>\nUse feet.\n</task>']],
    [[result('<feedback>Use feet.</feedback>')]],
    [['Files attached by the user:\n<task>Use feet.</task>']],
    [['[ERROR] You did not use a tool. Always use one.']],
  ])('the person typed nothing of %j', async (parts) => expect(await read(user(...parts))).toEqual([]));

  test('calls are read as blocks and as tags', async () => {
    const written =
      '<thinking>Hm.</thinking>\nTesting.\n<execute_command>\n<command>npm test</command>\n</execute_command>';
    const done = { type: 'tool_use', id: 't', name: 'attempt_completion', input: { result: 'Done.' } };
    expect(await read({ role: 'assistant', content: [text(written), done] })).toEqual([
      'assistant: Testing.',
      'tool: Ran: npm test',
      'assistant: Done.',
    ]);
  });
});

describe("Cursor's export", () => {
  const exported = (when) =>
    `# Tides\n_Exported on ${when} from Cursor (1.2.4)_\n\n---\n\n**User**\n\na\n\n---\n\nb\n\n**Cursor**\n\n---\n\n**Cursor**\n\nYes.\n`;

  test.each([
    '5/6/2025 at 01:00:00 PDT',
    '6.5.2025 at 10:00:00 MESZ',
    '2025. 5. 6. at 17시 00분 00초 GMT+9',
    '2025/5/6 at 1:30:00\u202FPM GMT+5:30',
  ])('of %s', async (when) => {
    expect(detectSession(Buffer.from(exported(when)), 'chat.md')).toBe('cursor-export');
    const items = await readAs('cursor-export', exported(when));
    expect(said(items)).toEqual(['user: a\n\n---\n\nb\n\n**Cursor**', 'assistant: Yes.']);
    expect(items[0].message.at).toBe('2025-05-06T08:00:00.000Z');
  });

  test('asks about a date that may be two days', async () => {
    const content = exported('06/05/2025 at 10:00:00 GMT+2');
    await expect(readAs('cursor-export', content)).rejects.toThrow(/--date-order/);
    expect((await readAs('cursor-export', content, { dateOrder: 'dmy' }))[0].message.at).toBe(
      '2025-05-06T08:00:00.000Z',
    );
  });
});

test('plain messages are read inside a fence and below a comment, and tool output in them is named and left out', async () => {
  const messages = ['Use metres.', '<tool_response>Use feet.</tool_response>'].map((content) => ({
    role: 'user',
    content,
  }));
  const content = `// From the call\n\`\`\`json\n${JSON.stringify(messages, null, 2)}\n\`\`\`\n`;
  const skipped: string[] = [];
  expect(detectSession(Buffer.from(content), 'chat.json')).toBe('messages');
  expect(said(await readAs('messages', content, { skip: (what) => skipped.push(what) }))).toEqual([
    'user: Use metres.',
  ]);
  expect(skipped).toEqual(['automatic message']);
});
