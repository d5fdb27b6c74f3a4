import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readPairs } from '../../dist/analysis/compare/local/readings.js';
import { outlineOf } from '../../dist/sources/documents/markdown.js';
import { readRules } from '../../dist/sources/documents/rules.js';
import { readLines } from '../scoring.mjs';

// Every pair is { earlier, later, label, source }, and its label says whether the two conflict.

/** Lines of rule files before and after an edit. */
export function editedPairs(folder) {
  return readLines(join(folder, 'rules/pairs.jsonl')).map((row) => ({
    earlier: row.old,
    later: row.new,
    label: row.label === 'conflict',
    source: row.repo,
  }));
}

export function writtenPairs() {
  const pairs = [];
  let label;
  for (const line of readFileSync(new URL('written-pairs.txt', import.meta.url), 'utf8').split('\n')) {
    const [earlier, later] = line.split(' | ');
    if (line.startsWith('[') && later === undefined) label = line.startsWith('[conflict');
    else if (later !== undefined && !line.startsWith('#')) pairs.push({ earlier, later, label, source: 'written' });
  }
  return pairs;
}

/** Every two rules of one version of one file, as the importer reads them. They hold together, so none conflicts. */
export function coexistingPairs(folder) {
  const root = join(folder, 'rules/histories');
  const repositories = existsSync(root) ? readdirSync(root).filter((name) => name.includes('__')) : [];
  const pairs = new Map();
  for (const repository of repositories) {
    for (const file of readdirSync(join(root, repository))) {
      const { facts } = readRules(outlineOf(readFileSync(join(root, repository, file), 'utf8')));
      const source = repository.replace('__', '/');
      facts.forEach(({ text: later }, index) => {
        for (const { text: earlier } of facts.slice(0, index))
          pairs.set(`${earlier}\n${later}`, { earlier, later, label: false, source });
      });
    }
  }
  return [...pairs.values()];
}

/** Of pairs in one file, those that a background job would look at: each rule with its nearest by vector. */
export async function nearestPairs(pairs, models, count = 2) {
  const readings = await readPairs(
    pairs.map(({ earlier, later }) => [earlier, later]),
    { embed: (texts) => models.embed(texts) },
  );
  const taken = new Map();
  return pairs
    .map((pair, index) => ({ pair, similarity: readings[index].similarity }))
    .sort((a, b) => b.similarity - a.similarity)
    .filter(({ pair: { later } }) => taken.set(later, (taken.get(later) ?? 0) + 1).get(later) <= count)
    .map(({ pair }) => pair);
}
