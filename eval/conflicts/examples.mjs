import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { examine } from '../../dist/analysis/compare/rules/compare.js';
import { outlineOf } from '../../dist/sources/documents/markdown.js';
import { readRules } from '../../dist/sources/documents/rules.js';
import { fitLogistic } from '../regression.mjs';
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

function writtenPairs() {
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
  for (const repository of repositories.sort()) {
    for (const file of readdirSync(join(root, repository)).sort()) {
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

const OPTIONS = { penalty: 1.5, steps: 300 };
/** A file has far more pairs of lines than edits. Each counts for little, and no one repository for much. */
const COEXISTING_WEIGHT = 0.3;
const MOST_PER_REPOSITORY = 300;

function withEvidence(pair) {
  const found = examine(pair.earlier, pair.later);
  return { ...pair, found, evidence: found?.features && found };
}

function sampled(pairs) {
  const bySource = new Map(pairs.map(({ source }) => [source, []]));
  for (const pair of pairs) bySource.get(pair.source).push(pair);
  return [...bySource.values()].flatMap((own) => {
    const stride = Math.ceil(own.length / MOST_PER_REPOSITORY);
    return own.filter((_, index) => index % stride === 0).map((pair) => ({ ...pair, weight: COEXISTING_WEIGHT }));
  });
}

/** What to learn from: the labelled edits, the written pairs, and a sample of the lookalikes within one file. */
export function examplesOf(folder) {
  const edits = editedPairs(folder).map((pair) => ({ ...pair, isEdit: true }));
  const lookalikes = coexistingPairs(folder)
    .map(withEvidence)
    .filter(({ evidence }) => evidence?.reason);
  return [...[...edits, ...writtenPairs()].map(withEvidence), ...sampled(lookalikes)];
}

export function fit(examples) {
  const usable = examples.filter(({ evidence }) => evidence?.reason);
  return fitLogistic(
    usable.map((example) => ({ ...example, features: example.evidence.features })),
    OPTIONS,
  );
}
