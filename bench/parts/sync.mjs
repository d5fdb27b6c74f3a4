// A first and a repeated `hitherto sync`, on a made-up history with the shape of github.com/edobry/minsky's.
import { execFileSync } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { corpusOf } from '../support/corpus.mjs';
import { scratchFolder } from '../support/folders.mjs';
import { ms, report } from '../support/report.mjs';
import { BIN, launch, withServer } from '../support/server.mjs';
import { check, p50 } from '../support/timing.mjs';

const SHAPE = { files: 431, rulesInEach: 12, editsOfEach: 2, commitsOfLargest: 340, rulesInLargest: 600 };
const TARGET = { timesGitLog: 10, atLeastMs: 120_000, repeatMs: 2000 };

/** The input of `git fast-import`. Each commit replaces two rules, and every fifth also renames a heading. */
function history() {
  const { files, rulesInEach, editsOfEach, commitsOfLargest, rulesInLargest } = SHAPE;
  const fresh = corpusOf(files * (rulesInEach + 2 * editsOfEach) + rulesInLargest + 2 * commitsOfLargest, 11);
  const next = () => fresh.pop().text;
  const commits = [];
  const data = (content) => `data ${Buffer.byteLength(content)}\n${content}\n`;
  const writer = (path, size) => {
    const rules = Array.from({ length: size }, next);
    const headings = rules.filter((_, index) => index % 10 === 0).map((_, index) => `Part ${index}`);
    let version = 0;
    return () => {
      if (version++ > 0) for (const step of [7, 13]) rules[(version * step) % size] = next();
      if (version % 5 === 0) headings[(version / 5) % headings.length] = `Section ${version}`;
      const lines = rules.map(
        (rule, index) => `${index % 10 === 0 ? `\n## ${headings[index / 10]}\n\n` : ''}- ${rule}`,
      );
      const who = `committer A <a@example.com> ${1_700_000_000 + commits.length * 3600} +0000`;
      commits.push(
        `commit refs/heads/main\n${who}\n${data(`Revise ${path}`)}M 644 inline ${path}\n${data(lines.join('\n'))}`,
      );
    };
  };
  const largest = writer('CLAUDE.md', rulesInLargest);
  const others = Array.from({ length: files - 1 }, (_, index) =>
    writer(`.cursor/rules/rule-${index}.mdc`, rulesInEach),
  );
  for (let round = 0; round <= editsOfEach; round++) {
    for (const [index, commit] of others.entries()) {
      commit();
      if (round * others.length + index < commitsOfLargest * 3 && index % 3 === 0) largest();
    }
  }
  return commits;
}

async function timedSync(folder, url) {
  const started = performance.now();
  const { child, exited } = launch(process.execPath, [BIN, 'sync', folder, '--json', '--url', url], {
    PATH: process.env.PATH,
  });
  const [output] = await Promise.all([text(child.stdout), exited]);
  return { time: performance.now() - started, ...JSON.parse(output) };
}

export async function measure() {
  const [folder, commits] = [scratchFolder(), history()];
  const git = (args, input) => execFileSync('git', ['-C', folder, ...args], { input, maxBuffer: 2 ** 30 });
  git(['init', '--quiet', '-b', 'main']);
  git(['fast-import', '--quiet'], commits.join(''));
  const started = performance.now();
  git(['log', '-p']);
  const gitLog = performance.now() - started;

  await withServer({ HITHERTO_DATA: scratchFolder() }, async ({ url }) => {
    const first = await timedSync(folder, url);
    check(first.commits === commits.length && first.documents === SHAPE.files, 'the first sync');
    const repeats = [];
    for (let run = 0; run < 5; run++) repeats.push(await timedSync(folder, url));
    for (const { commits: read, facts } of repeats) check(read + facts === 0, 'a repeated sync');
    const verdict = (time, limit) => `(target: ${ms(limit)}) ${time <= limit ? 'met' : 'MISSED'}`;
    const [limit, repeat] = [
      Math.max(gitLog * TARGET.timesGitLog, TARGET.atLeastMs),
      p50(repeats.map(({ time }) => time)),
    ];
    const what = `First sync of ${first.commits} commits, ${first.documents} rule files and ${first.facts} rules`;
    report(`${what}, against git log -p`, `${ms(first.time)} against ${ms(gitLog)}`, verdict(first.time, limit));
    report('A repeat with nothing new', ms(repeat), verdict(repeat, TARGET.repeatMs));
  });
}
