import { createRequire } from 'node:module';

// Importing a built-in runs all its lazy getters, which for node:fs alone loads streams and promises. Requiring does not.

export const builtin: NodeJS.Require = createRequire(import.meta.url);

export const fs: typeof import('node:fs') = builtin('node:fs');
export const os: typeof import('node:os') = builtin('node:os');
export const path: typeof import('node:path') = builtin('node:path');
