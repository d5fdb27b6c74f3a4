import { describe, expect, it } from 'vitest';
import { foldName, foldPredicate, isKnownTool } from '../../src/language/names.ts';

describe('foldName', () => {
  it.each([
    ['Postgres', 'PostgreSQL'],
    ['k8s', 'Kubernetes'],
    ['the main db', 'Main  Database'],
    ['Node.js', 'nodejs'],
    ['v2.1.0', '2.1.0'],
    ['10 s', '10s'],
    ['10 seconds', '10s'],
    ['`api`', '"API"'],
    ['ＡＰＩ', 'api'],
    ['Кэш', 'кэш'],
    ['PostgreSQL 16', 'postgres 16'],
    ['the `api`', 'api'],
  ])('joins %s and %s', (a, b) => expect(foldName(a)).toBe(foldName(b)));

  it.each([
    ['worker-01', 'worker-02'],
    ['react', 'preact'],
    ['C', 'C++'],
    ['C++', 'C#'],
    ['^1.2.0', '~1.2.0'],
    ['^1.2.0', '1.2.0'],
    ['1.10', '1.1'],
    ['-1', '1'],
    ['缓存', '队列'],
    ['A record', 'record'],
    ['10 ms', '10 s'],
  ])('keeps %s and %s apart', (a, b) => expect(foldName(a)).not.toBe(foldName(b)));

  it.each(['the', 'a', '""', '" "', '`', '++', '🙂', 'constructor'])('is not empty for %s', (name) => {
    expect(foldName(name)).toMatch(/\S/);
  });
});

describe('foldPredicate', () => {
  it.each([
    ['depends_on', 'dependsOn'],
    ['depends-on', 'Depends  On'],
    ['use', 'uses'],
    ['has cache', 'Cache'],
    ['caches', 'cache'],
    ['relies on', 'rely on'],
    ['publishes', 'publish'],
    ['has_db', 'database'],
    ['depends_on:Jest', 'dependsOn:jest'],
  ])('joins %s and %s', (a, b) => expect(foldPredicate(a)).toBe(foldPredicate(b)));

  it.each([
    ['depends_on:jest', 'depends_on:acorn'],
    ['depends_on:color', 'depends_on:colors'],
    ['reads from', 'reads to'],
    ['depends_on:left-pad', 'depends_on:left_pad'],
    ['owns', 'owned by'],
    ['http port', 'https port'],
  ])('keeps %s and %s apart', (a, b) => expect(foldPredicate(a)).not.toBe(foldPredicate(b)));

  it.each(['has', '_', ':'])('is not empty for %s', (predicate) => expect(foldPredicate(predicate)).toMatch(/\S/));
});

describe('isKnownTool', () => {
  it.each(['pnpm', 'PostgreSQL', '`Vitest`', 'GitHub Actions'])('knows %s', (word) =>
    expect(isKnownTool(word)).toBe(true),
  );
  it.each(['tabs', 'Monday', 'flamingo', ''])('does not know "%s"', (word) => expect(isKnownTool(word)).toBe(false));
});
