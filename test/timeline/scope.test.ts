import { expect, test } from 'vitest';
import { areNested, isInView, isNarrower, lanesInView, personScope, projectScope } from '../../src/timeline/scope.ts';

const [web, cli, ana, dan] = [projectScope('Web'), projectScope('cli'), personScope('Ana'), personScope('dan')];
const ALL = ['dataset', web, cli, ana, dan];

test('a project lies in the dataset and a person in every project, and nothing else is nested', () => {
  const around = (scope) => ALL.filter((other) => isNarrower(scope, other));
  expect(['dataset', web, ana].map(around)).toEqual([[], ['dataset'], ['dataset', web, cli]]);
  expect([areNested(web, cli), areNested(ana, dan), areNested(web, web)]).toEqual([false, false, true]);
});

test.each([
  [{}, ['dataset', web, cli, ana], undefined],
  [{ project: web }, ['dataset', web, ana], ['dataset', 'person', web]],
  [{ allowed: [cli] }, ['dataset', cli, ana], ['dataset', 'person', cli]],
  [{ allowed: [] }, ['dataset', ana], ['dataset', 'person']],
  [{ seesEveryPerson: true }, ALL, undefined],
])('a viewer with %o sees %j', (more, seen, lanes) => {
  const viewer = { person: ana, seesEveryPerson: false, ...more };
  expect(ALL.filter((scope) => isInView(scope, viewer))).toEqual(seen);
  expect(lanesInView(viewer)).toEqual(lanes);
});
