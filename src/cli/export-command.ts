import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { Client, type ClientOptions } from '../client/client.ts';
import type { Fact } from '../core/call/shapes.ts';
import { markdownOf } from '../features/transfer/markdown.ts';
import type { ResultOf } from '../service/registry.ts';
import { HithertoError } from '../shared/errors.ts';
import { LIMITS } from '../shared/limits.ts';
import { addClientSettings } from './settings.ts';

interface ExportOptions extends ClientOptions {
  readonly format: 'jsonl' | 'markdown';
  readonly project?: string;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .summary('Export a dataset')
    .description(
      'Write the whole dataset to stdout as JSON Lines, which import reads back; or what holds now as Markdown.',
    )
    .addOption(new Option('--format <format>', 'what to write').choices(['jsonl', 'markdown']).default('jsonl'))
    .option('--project <name>', "for markdown: only this project's facts and the whole dataset's");
  addClientSettings(command).action(async (options: ExportOptions) => {
    const client = new Client(options);
    client.paced = true;
    if (options.format === 'markdown') return write(markdownOf(await currentFacts(client, options.project)));
    if (options.project)
      throw new HithertoError('invalid', '--project needs --format markdown. JSON Lines is always whole.');
    return exportLog(client);
  });
}

async function exportLog(client: Client): Promise<void> {
  let [records, cursor]: [number, string | undefined] = [0, undefined];
  do {
    const page: ResultOf<'export'> = await client.json('export', { cursor });
    const lines = cursor === undefined ? [page.header, ...page.records] : page.records;
    await write(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    records += page.records.length;
    cursor = page.cursor;
  } while (cursor);
  await write(`${JSON.stringify({ end: { records } })}\n`);
  // A mistyped name must not pass for a backup.
  if (records === 0) console.error('hitherto: this dataset is empty. `hitherto dataset list` shows those that exist.');
}

async function currentFacts(client: Client, project: string | undefined): Promise<Fact[]> {
  const facts: Fact[] = [];
  let cursor: string | undefined;
  do {
    const page: ResultOf<'shared_facts'> = await client.json('shared_facts', { limit: LIMITS.page, project, cursor });
    facts.push(...page.facts);
    cursor = page.cursor;
  } while (cursor);
  return facts;
}

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}
