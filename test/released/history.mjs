// A small team's history that touches every kind of stored record, and the questions that are asked of it.
// `call(operation, input)` gives an operation's result.

const queue = { subject: 'worker', predicate: 'queue', exclusive: true };

/** Their claim keys are stored, so saying one again must find the stored fact. */
export const STATEMENTS = [
  { text: 'Never edit a **merged** migration.', kind: 'rule', learnedAt: '2025-01-03' },
  { text: 'Die Größe von `UPLOAD_LIMIT` ist 25 MB!', project: 'Depot', learnedAt: '2025-01-04' },
  { text: '- Builds use “frozen” lock files', learnedAt: '2025-01-05' },
  { text: 'I read diffs side by side.', personal: true, learnedAt: '2025-01-06' },
  {
    text: 'The depot runs on K8s.',
    subject: 'The Depot',
    predicate: 'runs on',
    object: 'K8s',
    learnedAt: '2025-01-07',
  },
  { text: 'Reports use no Postgres.', subject: 'reports', predicate: 'uses', object: 'PostgreSQL', negated: true },
  { text: 'Uploads stop at 2 GB.', subject: 'uploads', predicate: 'size_limit', object: '2 GB', exclusive: true },
  { text: 'Labels are printed in A6 since 2 February 2025.', learnedAt: '2025-02-10' },
];

export async function writeHistory(call) {
  const remember = async (input) => (await call('remember', input)).fact;
  const [migrations] = await Promise.all(STATEMENTS.map(remember));
  await call('pin', { id: migrations.id });
  await call('feedback', { id: migrations.id, useful: true });
  await remember({ text: 'The worker queue is SQS.', ...queue, object: 'SQS', author: 'kim', learnedAt: '2025-01-15' });
  const nats = { text: 'The worker queue is NATS.', ...queue, object: 'NATS', reason: 'it runs on a laptop' };
  await remember({ ...nats, author: 'lee', learnedAt: '2025-05-20', validFrom: '2025-04-01' });
  for (const [author, amount] of Object.entries({ kim: 3, lee: 5 })) {
    const said = { author, learnedAt: `2025-02-0${amount}` };
    await remember({ text: `A failed label is retried ${amount} times.`, project: 'depot', ...said });
    await remember({ text: `Backups are kept for ${amount} weeks.`, ...said });
  }
  const [dispute] = (await call('contradictions', { status: 'open' })).contradictions;
  await call('resolve', { id: dispute.id, verdict: 'wrong', keep: dispute.first.id, note: 'misheard' });
  const freeze = await remember({ text: 'Releases are cut on Mondays.', learnedAt: '2025-01-20' });
  await call('retire', { id: freeze.id, how: 'ended', at: '2025-03-01' });
  const shared = await remember({ text: 'Parcel weights are in grams.', project: 'depot', learnedAt: '2025-01-21' });
  await call('promote', { id: shared.id });
  await call('ingest_session', {
    sessionId: 'planning',
    project: 'depot',
    messages: [
      { role: 'user', author: 'kim', at: '2025-03-03T09:00:00Z', text: 'We decided to use Zod for all input checks.' },
      { role: 'assistant', at: '2025-03-03T09:01:00Z', text: 'The scanner endpoint checks its input now.' },
      { role: 'tool', at: '2025-03-03T09:02:00Z', text: 'Edit src/scanner.ts' },
      { role: 'user', author: 'kim', at: '2025-03-03T09:03:00Z', text: 'The side door code is written on the heron.' },
    ],
  });
  await call('forget', { containing: 'heron', confirm: true });
  await call('alias_add', { alias: 'wk', name: 'worker' });
}

const QUESTIONS = [
  {},
  { after: '2000' },
  { at: '2025-02' },
  { at: '2025-04-15', knownAt: '2025-05-01' },
  { project: 'depot' },
];

export async function answersFrom(call) {
  const lines = (items, fields) => items.map((item) => JSON.stringify(fields.map((field) => item[field]))).sort();
  const fact = ['id', 'text', 'reason', 'project', 'validFrom', 'validTo', 'learnedAt', 'authors', 'disputed'];
  const recall = (input) => call('recall', { limit: 200, ...input });
  const facts = [];
  for (const question of QUESTIONS) facts.push(lines((await recall({ ...question, include: 'facts' })).facts, fact));
  const { contradictions } = await call('contradictions', { status: 'all' });
  return {
    facts,
    messages: lines((await recall({ after: '2000', include: 'messages' })).messages, ['id', 'text', 'at', 'author']),
    contradictions: lines(contradictions, ['id', 'status', 'winner', 'reason']),
    byAlias: (await recall({ query: 'wk', include: 'facts' })).facts[0]?.text,
    pins: JSON.stringify(await call('pins', {})).match(/f_\w+/g),
  };
}
