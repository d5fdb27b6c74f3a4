// Writes the labelled pairs and whole rule files into a data folder, from the public commits that the labels name.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { refuse } from '../folders.mjs';
import { readLines } from '../scoring.mjs';

function fetchInto(folder, clones) {
  const cloned = new Set();
  const read = (repo, commit, file) => {
    const clone = join(clones, repo);
    if (!cloned.has(repo)) {
      console.error(`Cloning ${repo}`);
      execFileSync('git', ['clone', '--quiet', '--bare', '--filter=blob:none', `https://github.com/${repo}`, clone]);
      cloned.add(repo);
    }
    return execFileSync('git', ['-C', clone, 'show', `${commit}:${file}`]);
  };

  // Each side of a pair is a commit, and the range of bytes in the file at that commit.
  const pairs = readLines(new URL('labels.jsonl', import.meta.url)).map(({ repo, file, label, ...sides }) => {
    const textOf = ([commit, from, to]) => read(repo, commit, file).toString('utf8', from, to).replace(/\s+/g, ' ');
    return `${JSON.stringify({ repo, label, old: textOf(sides.old), new: textOf(sides.new) })}\n`;
  });
  for (const { repo, file, commit, version } of readLines(new URL('rule-files.jsonl', import.meta.url))) {
    const history = join(folder, 'rules/histories', repo.replace('/', '__'));
    mkdirSync(history, { recursive: true });
    writeFileSync(join(history, `v${version}.md`), read(repo, commit, file));
  }
  writeFileSync(join(folder, 'rules/pairs.jsonl'), pairs.join(''));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!process.argv[2]) refuse('Name the folder to write to.', 'node eval/conflicts/fetch.mjs DATA_FOLDER');
  const clones = mkdtempSync(join(tmpdir(), 'hitherto-rules-'));
  try {
    fetchInto(process.argv[2], clones);
  } finally {
    rmSync(clones, { recursive: true });
  }
}
