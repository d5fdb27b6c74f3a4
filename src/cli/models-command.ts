import { resolve } from 'node:path';
import type { Command } from 'commander';
import { MODEL_NAMES, type ModelName, versionOf } from '../models/local/catalogue.ts';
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
  const models = program.command('models').description('Install or check the optional local models');
  const subcommand = (name: string): Command =>
    models
      .command(name)
      .addOption(setting('--models <folder>', 'where the local models are kept (default: ~/.hitherto/models)'));
  subcommand('install')
    .summary('Download the models and their runtime')
    .description('Download the models and their runtime, or repair them. HF_ENDPOINT names a mirror of Hugging Face.')
    .option('--from <folder>', "copy from another models folder, or from a folder of the hub's files")
    .option('--only <names>', `some of ${MODEL_NAMES.join(',')}; the embedder is always installed`)
    .action(install);
  subcommand('status').description('Show what is installed, and check its files').action(status);
}

/** The server shares HITHERTO_MODELS, and reads these two words as settings. */
function folderOf({ models }: ModelsOptions): string {
  return resolve(!models || models === 'auto' || models === 'off' ? defaultModelsFolder() : models);
}

function modelNamed(name: string): ModelName {
  const known = MODEL_NAMES.find((model) => model === name.trim());
  if (known) return known;
  throw new HithertoError('invalid', `There is no model "${name}". --only takes some of ${MODEL_NAMES.join(',')}.`);
}

async function install(options: ModelsOptions): Promise<void> {
  const folder = folderOf(options);
  const only = options.only?.split(',').map(modelNamed);
  const missed = await installModels(folder, { from: options.from, only, report: console.log });
  await tryEach(folder);
  if (missed.length > 0) console.log(`Hitherto works without: ${missed.join(', ')}. Run this again to retry.`);
  const flag = folder === resolve(defaultModelsFolder()) ? '' : ` --models ${folder}`;
  console.log(`The models in ${folder} work. To use them, start or restart: hitherto serve${flag}`);
}

/** A runtime that cannot load on this machine should show now, and not in the server's log. */
async function tryEach(folder: string): Promise<void> {
  const models = openLocalModels(folder);
  try {
    await models.embed(['test']);
    await models.rerank?.('test', ['test']);
    await models.entail?.([['test', 'test']]);
  } finally {
    await models.close();
  }
}

async function status(options: ModelsOptions): Promise<void> {
  const folder = folderOf(options);
  console.log(`Folder: ${folder}`);
  let complete = true;
  for (const part of ['runtime', ...MODEL_NAMES] as const) {
    const { state, bytes } = await inspect(folder, part);
    const detail = bytes === undefined ? '' : `, ${Math.round(bytes / 1e6)} MB (${versionOf(part)})`;
    console.log(`  ${part}: ${state}${detail}`);
    complete &&= state === 'installed';
    if (state === 'damaged') process.exitCode = 1;
  }
  if (!complete) console.log(`To install or repair: hitherto models install --models ${folder}`);
}
