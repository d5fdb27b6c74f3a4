import type { Command } from 'commander';
import { Client } from '../client/client.ts';
import { serveOperation, type WithRunner } from './operation-command.ts';
import { addClientSettings } from './settings.ts';

export const onServer: WithRunner = (command, work) => work(new Client(command.opts()));

/** A command for each of these operations. It answers to the operation's own spelling too. */
export function addOperationCommands(program: Command, names: Iterable<string>): void {
  for (const name of names) {
    const command = program.command(name.replaceAll('_', '-'));
    if (name.includes('_')) command.alias(name);
    addClientSettings(serveOperation(command, name, onServer));
  }
}

export function addAliasCommands(program: Command): void {
  const alias = program.command('alias').description("Add, list and remove the team's own names for things");
  for (const act of ['add', 'list', 'remove'])
    addClientSettings(serveOperation(alias.command(act), `alias_${act}`, onServer));
}
