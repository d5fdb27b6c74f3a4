import { join, resolve } from 'node:path';
import { HithertoError } from '../../shared/errors.ts';
import { homeFolder } from '../../shared/home.ts';
import type { LocalModels } from '../ports.ts';
import { versionOf } from './catalogue.ts';
import { has } from './folder.ts';
import { Runner } from './runner.ts';

export interface LocalModelOptions {
  /** Runs at a lower priority, for work that nobody waits for. */
  readonly background?: boolean;
}

export function defaultModelsFolder(): string {
  return join(homeFolder(), 'models');
}

/** Whether the folder holds what `openLocalModels` needs: the runtime and the embedder. */
export function isInstalled(folder: string): boolean {
  return has(folder, 'runtime') && has(folder, 'embedder');
}

/** Nothing is started or loaded before the first call. */
export function openLocalModels(folder: string, { background = false }: LocalModelOptions = {}): LocalModels {
  if (!isInstalled(folder)) {
    const lacking = has(folder, 'runtime') ? 'embedding model' : 'model runtime';
    throw new HithertoError(
      'invalid',
      `${folder} lacks the ${lacking} that this version uses. Run: hitherto models install --models ${folder}`,
    );
  }
  const runner = new Runner(resolve(folder), background);
  return {
    embedder: versionOf('embedder'),
    embed: async (texts) => (await runner.run(texts)).map(normalised),
    close: () => runner.close(),
  };
}

function normalised(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}
