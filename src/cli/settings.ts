import { type Command, Option } from 'commander';
import { HithertoError } from '../shared/errors.ts';

/** A flag that the matching `HITHERTO_*` variable can set too. */
export function setting(flags: string, description: string, fallback?: string): Option {
  const option = new Option(flags, description);
  option.env(`HITHERTO_${option.name().toUpperCase().replaceAll('-', '_')}`);
  return fallback === undefined ? option : option.default(fallback);
}

/** The settings of every command that calls a running server. */
export function addClientSettings(command: Command): Command {
  return command
    .addOption(
      setting(
        '--url <url>',
        'the MCP endpoint; /mcp/NAME picks a dataset (default: as saved by connect, or this machine)',
      ),
    )
    .addOption(setting('--token <token>', 'prefer the variable, since others can see a flag'));
}

/** The settings of every command that opens the store itself. */
export function addStoreSettings(command: Command): Command {
  return command
    .addOption(setting('--data <folder>', 'where the embedded store is kept (default: ~/.hitherto)'))
    .addOption(setting('--store <url>', 'keep the memory in Neo4j instead: neo4j://host:7687, bolt://, or +s for TLS'))
    .addOption(setting('--neo4j-user <name>', 'the Neo4j login (default: neo4j)'))
    .addOption(setting('--neo4j-password <password>', 'prefer the variable, since others can see a flag'))
    .addOption(setting('--neo4j-database <name>', "the Neo4j database (default: the user's home database)"));
}

export function wholeNumber(flag: string, text: string, max: number): number {
  if (/^\d+$/.test(text) && Number(text) <= max) return Number(text);
  throw new HithertoError('invalid', `${flag} must be a number from 0 to ${max}, not "${text}".`);
}
