import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files in a folder whose bytes hold this text, in any case. */
export const filesHolding = (folder, text) =>
  readdirSync(folder).filter((name) =>
    readFileSync(join(folder, name), 'latin1').toLowerCase().includes(text.toLowerCase()),
  );
