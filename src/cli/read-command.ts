import { text as readText } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { Client, type ClientOptions } from '../client/client.ts';
import { DAILY_TOKENS } from '../readers/allowance.ts';
import { programFor } from '../readers/programs.ts';
import { readAll, readWhenQuiet } from '../readers/read.ts';
import { HithertoError } from '../shared/errors.ts';
import { addClientSettings, setting, wholeNumber } from './settings.ts';

interface ReadOptions extends ClientOptions {
  readonly next?: boolean;
  readonly submit?: string;
  readonly dropInvalid?: boolean;
  readonly with?: string;
  readonly model?: string;
  readonly project?: string;
  readonly size?: string;
  readonly tasks?: string;
  readonly dailyTokens: string;
  readonly whenQuiet?: string;
  readonly json?: boolean;
}

export function addReadCommand(program: Command): void {
  const command = program
    .command('read')
    .summary("Turn stored sessions into the team's decisions")
    .description('Have a model read the unread sessions. With no option, it says how much is unread.')
    .addOption(
      new Option('--with <reader>', 'claude, codex, or a command that takes a prompt on stdin').conflicts([
        'next',
        'submit',
      ]),
    )
    .addOption(new Option('--next', 'print the next task, for the agent that you are working with').conflicts('submit'))
    .option('--submit <id>', "take a task's reply from stdin")
    .option('--drop-invalid', 'with --submit: store the valid items of a reply, and name the rest')
    .option('--project <name>', 'only this project')
    .option('--size <characters>', 'how much of the turns a task holds (default: 76000)')
    .option('--model <name>', 'for claude or codex')
    .option('--tasks <number>', 'stop after this many')
    .addOption(setting('--daily-tokens <number>', "this machine's cap on input tokens", String(DAILY_TOKENS)))
    .option('--when-quiet <seconds>', 'wait, and read your own sessions once they have been quiet for this long')
    .option('--json', 'print the result of --next or --submit, or the status, as JSON');
  addClientSettings(command).action(read);
}

async function read(options: ReadOptions): Promise<void> {
  const server = new Client(options);
  const print = async (operation: string, input: object): Promise<void> =>
    console.log(
      options.json ? JSON.stringify(await server.json(operation, input), null, 2) : await server.text(operation, input),
    );
  const { project, submit: id, dropInvalid } = options;
  const request = {
    project,
    size: options.size === undefined ? undefined : wholeNumber('--size', options.size, 400_000),
  };
  if (options.next) return print('reading_next', request);
  if (id !== undefined) return print('reading_submit', { id, reply: await readText(process.stdin), dropInvalid });
  if (options.with === undefined) return print('reading_status', { project });

  if (process.env.HITHERTO_READER) throw new HithertoError('invalid', 'A reader may not start another reader.');
  server.paced = true;
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interruption.abort());
  const run = {
    server,
    request,
    program: programFor(options.with, options.model),
    dailyTokens: wholeNumber('--daily-tokens', options.dailyTokens, 1e10),
    maxTasks: options.tasks === undefined ? Infinity : wholeNumber('--tasks', options.tasks, 1e6),
    signal: interruption.signal,
    say: console.log,
  };
  if (options.whenQuiet === undefined) await readAll(run);
  else await readWhenQuiet(run, wholeNumber('--when-quiet', options.whenQuiet, 86_400));
}
