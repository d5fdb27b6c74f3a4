import { os, path } from './builtins.ts';

/** Where this machine's settings, spool and models are kept. */
export function homeFolder(): string {
  return process.env.HITHERTO_HOME || path.join(os.homedir(), '.hitherto');
}
