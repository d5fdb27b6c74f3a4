import { text as readAll } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { type JsonSchema, jsonSchemaOf } from '../memory/input/json-schema.ts';
import type { Operation } from '../memory/operation.ts';
import { OPERATIONS } from '../memory/operations/index.ts';
import { Client } from './client.ts';
import { urlSetting } from './settings.ts';

type Options = { url: string; json?: boolean } & Record<string, unknown>;

/** One command for each operation, with a flag for each argument. The server checks the values. */
export function addToolCommands(program: Command): void {
  for (const [name, operation] of OPERATIONS) addToolCommand(program, name, operation);
}

function addToolCommand(program: Command, name: string, { title, description, input, positional }: Operation): void {
  const command = program.command(name.replaceAll('_', '-')).summary(title).description(description);
  if (name.includes('_')) command.alias(name);
  if (positional) command.argument(`[${positional}...]`);
  const properties = jsonSchemaOf(input).properties ?? {};
  for (const [key, schema] of Object.entries(properties)) {
    for (const option of optionsFor(key, schema)) command.addOption(option);
  }
  command.addOption(urlSetting()).option('--json', 'print the result as JSON');

  command.action(async () => {
    const { url, json, ...given } = command.opts<Options>();
    if (positional && command.args.length > 0) {
      if (given[positional] !== undefined) command.error(`error: ${positional} is given twice`);
      given[positional] = command.args.join(' ');
    }
    for (const [key, value] of Object.entries(given)) {
      if (value === '-') given[key] = await readAll(process.stdin);
      else if (Array.isArray(value) && value.length === 1) given[key] = listIn(value[0]);
    }
    const client = new Client(url);
    process.stdout.write(
      json ? `${JSON.stringify(await client.json(name, given), null, 2)}\n` : await client.text(name, given),
    );
  });
}

function optionsFor(key: string, { type, description, enum: values, items }: JsonSchema): Option[] {
  const flag = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const help = [values?.join(', '), description].filter(Boolean).join('. ');
  if (type === 'boolean') return [new Option(`--${flag}`, help), new Option(`--no-${flag}`, `${key}: false`)];
  if (items?.type === 'object') return [new Option(`--${flag} <json>`, 'a JSON list, or - to read it from stdin')];
  const value = type === 'array' ? '<values...>' : '<value>';
  // The argument's own spelling works too, so that examples for MCP carry over.
  const asNamed = flag === key ? [] : [new Option(`--${key} ${value}`).hideHelp()];
  return [new Option(`--${flag} ${value}`, help), ...asNamed];
}

/** One word can hold a whole list: as JSON, which the server reads, or with commas. */
function listIn(word: string): string | string[] {
  return word.startsWith('[') ? word : word.split(/,(?! )/);
}
