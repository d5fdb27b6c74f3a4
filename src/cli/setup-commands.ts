import { type Command, Option } from 'commander';
import type { ClientOptions } from '../client/client.ts';
import type { ConnectOptions } from '../setup/connect.ts';
import type { Scope } from '../setup/endpoint.ts';
import { HithertoError } from '../shared/errors.ts';
import { addClientSettings } from './settings.ts';

const CLIENTS = 'claude-code, codex, gemini, cursor, vscode, windsurf, devin, cline, roo, continue, zed';

export function addSetupCommands(program: Command): void {
  addClientSettings(program.command('connect'))
    .summary('Set up tools and hooks in your agents')
    .description("Add this memory's tools and hooks to your agents' settings.")
    .argument('[clients...]', `${CLIENTS} (default: those found on this machine)`)
    .option('--dataset <name>', 'give these clients a dataset of their own')
    .option('--repo', "write this repository's settings, to be committed, in place of your own")
    .option('--stdio', 'connect through `hitherto stdio`, which reads the saved token')
    .option('--no-hooks', 'only the tools: capture and inject nothing')
    .option('--read-with <reader>', 'read your sessions once they go quiet, with claude, codex or a command; or off')
    .option('--dry-run', 'show the changes and make none')
    .addOption(new Option('--undo', 'remove what connect added').conflicts(['dataset', 'stdio', 'hooks', 'readWith']))
    .action(async (clients: string[], options: ConnectOptions) => {
      const { connect } = await import('../setup/connect.ts');
      const reading = options.readWith === undefined ? undefined : await readingNotice(options.readWith, options);
      if (!(await connect(clients, options))) process.exitCode = 1;
      if (reading) console.log(`Note: ${reading}`);
    });

  addClientSettings(program.command('stdio'))
    .summary('Serve MCP on stdin and stdout')
    .description('Serve MCP on stdin and stdout, for a client that cannot call the HTTP endpoint.')
    .option('--dataset <name>', 'in place of the dataset in the URL')
    .option('--project <name>', 'the project of writes that name none')
    .action(async (options: ClientOptions & Scope) => {
      const { runBridge } = await import('../setup/stdio/bridge.ts');
      await runBridge(options);
    });

  addClientSettings(program.command('doctor'))
    .summary('Check the server, the token and each agent')
    .description('Check the server, the token, each client with its hooks, and the spool.')
    .option('--json', 'print the findings as JSON')
    .action(async (options: ClientOptions & { json?: boolean }) => {
      const { doctor } = await import('../setup/doctor/doctor.ts');
      if (!(await doctor(options))) process.exitCode = 1;
    });
}

/** Says who pays, since reading spends the user's own allowance while they are away. */
async function readingNotice(reader: string, { hooks }: ConnectOptions): Promise<string> {
  if (reader === 'off') return 'No session is read in the background.';
  if (reader.trim() === '') throw new HithertoError('invalid', '--read-with takes claude, codex, a command, or off.');
  if (!hooks) throw new HithertoError('invalid', '--read-with needs the hooks, which start it. Leave --no-hooks out.');
  const [{ programFor }, { DAILY_TOKENS }, { QUIET_SECONDS }] = await Promise.all([
    import('../readers/programs.ts'),
    import('../readers/allowance.ts'),
    import('../hook/reader.ts'),
  ]);
  const { name, payer } = programFor(reader, undefined);
  return (
    `${name} reads your sessions once they have been quiet for ${QUIET_SECONDS / 60} minutes. That is paid by ${payer}, ` +
    `up to ${DAILY_TOKENS.toLocaleString('en')} input tokens a day. \`hitherto connect --read-with off\` stops it.`
  );
}
