// Asks 20 questions about the git log of github.com/entireio/cli (MIT, Entire Inc.), after `hitherto sync` of a clone.
// The questions are model-written, one for each of 20 evenly spaced commits with a long message up to f446dcf. An item
// of the reply answers one if it fits every pattern in `answer`, which was written from the commit's message alone.
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { Client } from '../../dist/client/client.js';

/** For each question, the places in the reply of its first answer and of its commit, from 1, or 0. */
export async function ranksAt(url) {
  const client = new Client({ url });
  const lines = readFileSync(new URL('questions.jsonl', import.meta.url), 'utf8').trim();
  const ranks = [];
  for (const { question, commit, answer } of lines.split('\n').map((line) => JSON.parse(line))) {
    const items = (await client.text('recall', { query: question })).split(/^- /m).slice(1);
    const answers = (item) => answer.every((pattern) => new RegExp(pattern, 'i').test(item));
    const ofCommit = items.findIndex((item) => item.includes(commit)) + 1;
    ranks.push({ question, ofAnswer: items.findIndex(answers) + 1, ofCommit });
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
  for (const { question, ofAnswer, ofCommit } of ranks)
    console.log(`${ofAnswer || '-'}\t${ofCommit || '-'}\t${question}`);
  const [answered, own] = [inFirstThree('ofAnswer'), inFirstThree('ofCommit')];
  console.log(`Answered in the first three: ${answered} of ${ranks.length}. The commit itself is there for ${own}.`);
}
