import { text as readAll } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import type { Runner } from '../client/client.ts';
import { type JsonSchema, jsonSchemaOf } from '../core/call/json-schema.ts';
import type { Operation } from '../core/call/operation.ts';
import { OPERATIONS } from '../service/registry.ts';

/** Lends `work` something to run an operation on, as the command's settings say. */
export type WithRunner = (command: Command, work: (runner: Runner) => Promise<void>) => Promise<void>;

/** Makes `command` run an operation, with a flag for each argument. The operation checks the values. */
export function serveOperation(command: Command, name: string, withRunner: WithRunner): Command {
  const { title, description, input, positional } = OPERATIONS.get(name) as Operation;
  const properties = jsonSchemaOf(input).properties ?? {};
  command.summary(title).description(description);
  if (positional) command.argument(`[${positional}...]`);
  for (const [key, schema] of Object.entries(properties)) {
    for (const option of optionsFor(key, schema)) command.addOption(option);
  }
  const switches = Object.keys(properties).flatMap((key) => (properties[key]?.type === 'boolean' ? flagOf(key) : []));
  const parse = command.parseOptions.bind(command);
  command.parseOptions = (args) => parse(withSwitchValues(args, switches));

  return command.option('--json', 'print the result as JSON').action(async () => {
    const options = command.opts();
    const given = Object.fromEntries(Object.keys(properties).map((key) => [key, options[key]]));
    if (positional && command.args.length > 0) {
      if (given[positional] !== undefined) command.error(`error: ${positional} is given twice`);
      given[positional] = command.args.join(' ');
    }
    for (const [key, value] of Object.entries(given)) {
      if (value === '-') given[key] = await readAll(process.stdin);
      else if (Array.isArray(value) && value.length === 1) given[key] = listIn(value[0]);
    }
    await withRunner(command, async (runner) => {
      console.log(
        options.json ? JSON.stringify(await runner.json(name, given), null, 2) : await runner.text(name, given),
      );
    });
  });
}

function flagOf(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** `--exclusive false` means `--no-exclusive`. Left alone, it would switch it on and add "false" to the text. */
function withSwitchValues(args: readonly string[], switches: readonly string[]): string[] {
  const rest = [...args];
  const words: string[] = [];
  while (rest.length > 0 && rest[0] !== '--') {
    const word = rest.shift() as string;
    const [, flag = '', joined] = /^--([\w-]+)(?:=(.*))?$/.exec(word) ?? [];
    const value = switches.includes(flag) ? (joined ?? rest[0])?.toLowerCase() : undefined;
    if (value === 'true' || value === 'false') {
      words.push(value === 'true' ? `--${flag}` : `--no-${flag}`);
      if (joined === undefined) rest.shift();
    } else words.push(word);
  }
  return [...words, ...rest];
}

function optionsFor(key: string, { type, description, enum: values, items }: JsonSchema): Option[] {
  const flag = flagOf(key);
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
