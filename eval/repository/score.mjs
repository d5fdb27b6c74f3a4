// Asks 20 questions about the git log of github.com/entireio/cli (MIT, Entire Inc.), after `hitherto sync` of a clone.
// The questions are model-written, one for each of 20 evenly spaced commits with a long message up to f446dcf.
// Only that commit's own message counts as the answer.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Client } from '../../dist/client/client.js';

/** For each question, the place of its commit among the facts and messages of the reply, from 1, or 0. */
export async function ranksAt(url) {
  const client = new Client({ url });
  const lines = readFileSync(new URL('questions.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const ranks = [];
  for (const { question, commit } of lines.map((line) => JSON.parse(line))) {
    const { facts, messages } = await client.json('recall', { query: question });
    const isAnswer = ({ id }) => id.startsWith(commit);
    ranks.push({
      question,
      rank: [...facts, ...messages].findIndex(isAnswer) + 1,
      among: messages.findIndex(isAnswer) + 1,
    });
  }
  return ranks;
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? '').href) {
  if (!process.argv[2]) {
    console.error('Usage: node eval/repository/score.mjs MCP_URL');
    process.exit(2);
  }
  const ranks = await ranksAt(process.argv[2]);
  const inFirstThree = (field) => ranks.filter((one) => one[field] > 0 && one[field] <= 3).length;
  for (const { question, rank, among } of ranks) console.log(`${rank || '-'}\t${among || '-'}\t${question}`);
  console.log(
    `In the first three of the reply: ${inFirstThree('rank')} of ${ranks.length}. Of its messages: ${inFirstThree('among')}.`,
  );
}
