import { describe, expect, it } from 'vitest';
import { announcesChange, isCorrection } from '../../src/language/change-words.ts';

describe('announcesChange', () => {
  it.each([
    'We moved to Valkey.',
    'We moved the job queue to RabbitMQ.',
    'Switched from Jest to Vitest.',
    'We no longer use Jest.',
    'From now on, squash commits.',
    'We now use pnpm.',
    'We replaced Moment with Luxon.',
    'The limit was raised to 20.',
    "We don't use Redis anymore.",
    'We stopped using Jest.',
    'The cache is now Valkey.',
    'Billing now runs on AWS.',
    'We decided to switch to pnpm.',
    'We’re moving to GitLab.',
    'We use pnpm now.',
    'We dropped Lodash.',
  ])('hears a change in "%s"', (text) => expect(announcesChange(text)).toBe(true));

  it.each([
    'Never switch branches.',
    'Move files with git mv.',
    'We use pnpm.',
    'Old logs are moved to S3.',
    'If we moved to Valkey, it would be cheaper.',
    'Have we switched to pnpm?',
    'We have not migrated to Postgres.',
    'Keep lines no longer than 80 characters.',
    'Delete branches that are no longer needed.',
    'We use npm for now.',
    'Add changed files to the commit.',
    'Send the updated schema to Ana.',
    'We use Jest because Ana moved to Berlin.',
  ])('hears none in "%s"', (text) => expect(announcesChange(text)).toBe(false));
});

describe('isCorrection', () => {
  it.each([
    'Correction: the cache is Valkey.',
    'I was wrong, it is Valkey.',
    'Sorry, I was wrong about the port.',
    'Scratch that, use pnpm.',
    'Use npm. No, scratch that: use pnpm.',
    '**Correction:** it is 20 s.',
    'My mistake, it is 8080.',
  ])('hears one in "%s"', (text) => expect(isCorrection(text)).toBe(true));

  it.each([
    'Error correction: Reed-Solomon.',
    'Tell me if I was wrong.',
    'The config was wrong.',
    'Actually, we use pnpm.',
    'Scratch that disk before reuse.',
    'I was wrong, was I?',
  ])('hears none in "%s"', (text) => expect(isCorrection(text)).toBe(false));
});
