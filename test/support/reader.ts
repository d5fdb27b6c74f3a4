// A scripted reader. It knows a task only by its prompt, as a model does.

export function recordsIn(prompt) {
  const lines = prompt.slice(prompt.lastIndexOf('STORED FACTS\n')).split('\n');
  return lines.filter((line) => line.startsWith('{')).map((line) => JSON.parse(line));
}

const textOf = (record) => record.person ?? record.agent ?? record['approved plan'] ?? record.document;

/** In each fact, `decided` and `proposed` are quotes, and a link such as `changes` is some words of a stored fact. */
export function replyTo(prompt, ...facts) {
  const records = recordsIn(prompt);
  const cite = (quote) =>
    quote && { turn: records.findLast((one) => one.turn && textOf(one).includes(quote))?.turn ?? 1, quote };
  const idOf = (words) => records.find(({ id, text }) => id && text.includes(words))?.id ?? words;
  return {
    facts: facts.map(({ decided, proposed, changes, corrects, contradicts, repeats, ...fact }, index) => ({
      id: `n${index + 1}`,
      kind: 'decision',
      certain: true,
      decided: cite(decided),
      proposed: cite(proposed),
      links: Object.entries({ changes, corrects, contradicts, repeats }).flatMap(([type, words]) =>
        words ? { type, fact: idOf(words), why: 'Only one can be so.' } : [],
      ),
      ...fact,
    })),
    sessions: records.flatMap(({ session }) => (session ? { session, title: 'Uploads', done: 'Talked it over.' } : [])),
  };
}

/** Takes the team's next task and answers it with these facts. */
export async function read(team, facts = [], caller = {}) {
  const { task } = await team.call('reading_next', {}, caller);
  return team.call('reading_submit', { id: task.id, reply: JSON.stringify(replyTo(task.prompt, ...facts)) }, caller);
}

/** Stores a session in which a person and the agent take turns, the person first unless the first turn is empty. */
export function talk(team, sessionId, day, turns, { author = 'ana', project, branch, caller } = {}) {
  const messages = turns.flatMap((text, index) => {
    const at = new Date(Date.parse(`${day}T10:00:00Z`) + index * 1000).toISOString();
    return text ? { role: index % 2 ? 'assistant' : 'user', text, author, at } : [];
  });
  return team.call('ingest_session', { sessionId, project, branch, messages }, caller);
}

export const PROPOSAL = ['', 'Uploads time out. 1) Raise the limit. 2) Render thumbnails on first view.', 'the second'];
export const LAZY = {
  text: 'Thumbnails are rendered on first view.',
  reason: 'Uploads time out.',
  proposed: 'Render thumbnails on first view',
  decided: 'the second',
};
