import type { Command } from 'commander';
import { feature as branches } from '../features/branches/feature.ts';
import { feature as curation } from '../features/curation/feature.ts';
import { feature as reading } from '../features/reading/feature.ts';
import { TOOLS } from '../service/registry.ts';
import { addAdminCommands } from './admin-commands.ts';
import { addCheckCommand } from './check-command.ts';
import { addDigestCommand, addJobCommands, addOperationCommands, addSubcommands } from './client-commands.ts';
import { addDemoCommand } from './demo-command.ts';
import { addExportCommand } from './export-command.ts';
import { addImportCommand } from './import-command.ts';
import { addMigrateCommand } from './migrate-command.ts';
import { addModelsCommand } from './models-command.ts';
import { addReadCommand } from './read-command.ts';
import { addServeCommand } from './serve-command.ts';
import { addServiceCommand } from './service-command.ts';
import { addSetupCommands } from './setup-commands.ts';
import { addSyncCommand } from './sync-command.ts';

export function addCommands(program: Command): void {
  program.commandsGroup('Start:');
  addServeCommand(program);
  addServiceCommand(program);
  addDemoCommand(program);
  addImportCommand(program);
  addReadCommand(program);
  addSyncCommand(program);
  addModelsCommand(program);

  program.commandsGroup('Agents:');
  addSetupCommands(program);
  // Listed for --help. main.ts runs it without loading this file.
  program
    .command('hook')
    .summary("Handle an agent's hook event")
    .description("Handle one of an agent's hook events, read from stdin. connect sets this up.")
    .option('--client <name>', 'claude-code, codex, gemini or cursor')
    .option('--url <url>', 'the MCP endpoint, for a client with a dataset of its own');

  program.commandsGroup('Tools:');
  addOperationCommands(
    program,
    [...TOOLS.keys()].filter((name) => !(name in reading.tools)),
  );

  program.commandsGroup('Curate:');
  addOperationCommands(program, Object.keys({ ...curation.operations, ...branches.operations }));
  addSubcommands(program.command('alias').description("Add, list and remove the team's own names for things"));

  program.commandsGroup('Operate:');
  addAdminCommands(program);
  addSubcommands(
    program.command('grant').description('List and revoke the applications that people have signed in to'),
  );
  addSubcommands(
    program.command('webhook').description('Send disputes, automatic wins and stale rules to Slack or a URL'),
  );
  addDigestCommand(program);
  addOperationCommands(program, ['audit']);
  addExportCommand(program);
  addCheckCommand(program);
  addMigrateCommand(program);
  addJobCommands(program);
  program.helpCommand(true);
}
