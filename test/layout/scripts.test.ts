import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { ROOT, scriptsIn } from './imports.ts';

// Nothing else runs most of these scripts, so a moved file or a renamed export would break them unseen.
test('every eval and bench script loads', () => {
  const scripts = [...scriptsIn('eval'), ...scriptsIn('bench')].filter((script) => script.endsWith('.mjs'));
  const linker = fileURLToPath(new URL('link.mjs', import.meta.url));
  const link = (files) =>
    execFileSync(process.execPath, ['--experimental-vm-modules', '--no-warnings', linker, ...files], {
      cwd: ROOT,
      encoding: 'utf8',
    });
  expect(link(scripts).trim().split('\n')).toEqual(scripts.map((script) => `${script}: ok`));
});
