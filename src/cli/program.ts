import { Command, CommanderError } from 'commander';
import { HithertoError } from '../shared/errors.ts';
import { VERSION } from '../shared/version.ts';

const USAGE_ERROR = 2;

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

const program = new Command('hitherto')
  .description("A team's memory for coding agents.")
  .version(VERSION)
  .showHelpAfterError('Add --help to see the options.')
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .exitOverride();

// The server's memory and the time of an import or a sync count, so those load no other command's code.
const [, , asked] = process.argv;
if (asked === 'serve') (await import('./serve-command.ts')).addServeCommand(program);
else if (asked === 'import') (await import('./import-command.ts')).addImportCommand(program);
else if (asked === 'sync') (await import('./sync-command.ts')).addSyncCommand(program);
else (await import('./commands.ts')).addCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : USAGE_ERROR;
  else if (error instanceof HithertoError) {
    console.error(`hitherto: ${error.message}`);
    process.exitCode = error.exitCode;
  } else throw error;
}
