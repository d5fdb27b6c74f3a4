import type { Command } from 'commander';
import { serveOperation } from './operation-command.ts';
import { addClientSettings } from './settings.ts';
import { onServer } from './tool-commands.ts';

export function addGrantCommand(program: Command): void {
  const grant = program.command('grant').description('List and revoke the applications that people have signed in to');
  for (const act of ['list', 'revoke']) addClientSettings(serveOperation(grant.command(act), `grant_${act}`, onServer));
}
