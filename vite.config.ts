import { defineConfig, type UserConfig } from 'vite';

const dashboard: UserConfig = {
  root: 'src/dashboard',
  // Relative, so that it also works under a proxy's path.
  base: './',
  logLevel: 'warn',
  build: {
    outDir: '../../dist/dashboard',
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    modulePreload: false,
    license: { fileName: 'licenses.md' },
  },
};

/** The hook starts afresh for every prompt, and loads a fifth faster as one file. That replaces the one from `tsc`. */
const hook: UserConfig = {
  logLevel: 'warn',
  build: {
    outDir: 'dist/hook',
    emptyOutDir: false,
    target: 'node20',
    rolldownOptions: { input: 'src/hook/run.ts', output: { codeSplitting: false } },
  },
};

export default defineConfig(({ isSsrBuild }): UserConfig => (isSsrBuild ? hook : dashboard));
