import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/neo4j-notice.ts',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
