import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

const folders = [];
afterAll(() => {
  for (const folder of folders.splice(0)) rmSync(folder, { recursive: true, force: true });
});

/** An empty folder that lasts until the test file is done. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'hitherto-test-'));
  folders.push(folder);
  return folder;
}
