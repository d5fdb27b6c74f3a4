import { fileURLToPath } from 'node:url';
import { installModels } from '../../src/models/local/install/install.ts';
import { isInstalled } from '../../src/models/local/open.ts';

const FOLDER = fileURLToPath(new URL('../../.cache/models', import.meta.url));

/**
 * The folder of the real local models, installed on first use. If they cannot be had, that is an error in CI and
 * otherwise undefined: `const folder = await modelsFolder(); describe.skipIf(!folder)(...)`.
 */
export async function modelsFolder() {
  if (isInstalled(FOLDER)) return FOLDER;
  try {
    await installModels(FOLDER);
    return FOLDER;
  } catch (error) {
    if (process.env.CI === 'true') throw error;
    console.warn(`Skipping the tests that need local models. ${error.message}`);
    return undefined;
  }
}
