#!/usr/bin/env node
// A hook runs before every prompt, so it loads none of the rest.
if (process.argv[2] === 'hook') await (await import('../hook/run.ts')).runHook(process.argv.slice(3));
else await import('./program.ts');
