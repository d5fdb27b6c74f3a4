import { expect, test } from 'vitest';
import { importsOf, scriptsIn } from './imports.ts';

/** From the bottom up. A folder imports only from itself and from the folders before it. */
const LAYERS = `
  shared timeline language store models analysis
  core/call core/view core/search core/write core/jobs
  features/sessions features/usage features/branches features/facts features/documents features/code
  features/erasure features/curation features/reading features/jobs features/history features/recall
  features/briefing features/review features/notifications features/transfer features/check features/admin
  features/oauth
  service sources hook setup client readers importer server demo cli dashboard index.ts
`
  .trim()
  .split(/\s+/);

const layerOf = (file) => LAYERS.findIndex((layer) => `${file}/`.startsWith(`src/${layer}/`));
const sources = scriptsIn('src');

test('every source file is in a layer', () => {
  expect(sources.filter((file) => layerOf(file) < 0)).toEqual([]);
});

test('no layer imports upward', () => {
  const upward = sources.flatMap((file) =>
    importsOf(file)
      .filter((imported) => layerOf(imported) > layerOf(file))
      .map((imported) => `${file} imports ${imported}`),
  );
  expect(upward).toEqual([]);
});

test('the timeline imports nothing but itself', () => {
  const imported = scriptsIn('src/timeline').flatMap(importsOf);
  expect(imported.filter((file) => !file.startsWith('src/timeline/'))).toEqual([]);
});
