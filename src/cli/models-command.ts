import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { PARTS, RETIRED_MODELS, versionOf } from '../models/local/catalogue.ts';
import { inspect } from '../models/local/folder.ts';
import { installModels } from '../models/local/install/install.ts';
import { defaultModelsFolder, openLocalModels } from '../models/local/open.ts';
import { HithertoError } from '../shared/errors.ts';
import { setting } from './settings.ts';

interface ModelsOptions {
  readonly models?: string;
  readonly from?: string;
  readonly only?: string;
}

export function addModelsCommand(program: Command): void {
  const models = program.command('models').description('Install or check the optional local embedding model');
  const subcommand = (name: string): Command =>
    models
      .command(name)
      .addOption(setting('--models <folder>', 'where the local models are kept (default: ~/.hitherto/models)'));
  subcommand('install')
    .summary('Download the embedder and its runtime')
    .description('Download the embedder and its runtime, or repair them. HF_ENDPOINT names a mirror of Hugging Face.')
    .option('--from <folder>', "copy from another models folder, or from a folder of the hub's files")
    .option('--only <names>', 'has no effect, as the embedder is the only model')
    .action(install);
  subcommand('status').description('Show what is installed, and check its files').action(status);
}

/** The server shares HITHERTO_MODELS, and reads these two words as settings. */
function folderOf({ models }: ModelsOptions): string {
  return resolve(!models || models === 'auto' || models === 'off' ? defaultModelsFolder() : models);
}

function checkNames(names: readonly string[]): void {
  for (const name of names) {
    if (RETIRED_MODELS.includes(name)) console.log(`${name}: no longer used, so not installed`);
    else if (name !== 'embedder') throw new HithertoError('invalid', `There is no model "${name}". Leave out --only.`);
  }
}

async function install(options: ModelsOptions): Promise<void> {
  const folder = folderOf(options);
  checkNames(options.only?.split(',').map((name) => name.trim()) ?? []);
  await installModels(folder, { from: options.from, report: console.log });
  await tryOut(folder);
  const flag = folder === resolve(defaultModelsFolder()) ? '' : ` --models ${folder}`;
  console.log(`The embedder in ${folder} works. To use it, start or restart: hitherto serve${flag}`);
}

/** A runtime that cannot load on this machine should show now, and not in the server's log. */
async function tryOut(folder: string): Promise<void> {
  const models = openLocalModels(folder);
  try {
    await models.embed(['test']);
  } finally {
    await models.close();
  }
}

async function status(options: ModelsOptions): Promise<void> {
  const folder = folderOf(options);
  console.log(`Folder: ${folder}`);
  let complete = true;
  for (const part of PARTS) {
    const { state, bytes } = await inspect(folder, part);
    const detail = bytes === undefined ? '' : `, ${Math.round(bytes / 1e6)} MB (${versionOf(part)})`;
    console.log(`  ${part}: ${state}${detail}`);
    complete &&= state === 'installed';
    if (state === 'damaged') process.exitCode = 1;
  }
  for (const name of RETIRED_MODELS.filter((model) => existsSync(join(folder, model))))
    console.log(`  ${name}: no longer used. You can delete ${join(folder, name)}`);
  if (!complete) console.log(`To install or repair: hitherto models install --models ${folder}`);
}
