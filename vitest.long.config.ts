import { defineConfig } from 'vitest/config';

// The checks that are too slow for every commit. `npm test` has a quick case of each behaviour.
export default defineConfig({
  test: {
    include: ['test/long/**/*.test.ts'],
    setupFiles: ['fake-indexeddb/auto'],
    testTimeout: 600_000,
    hookTimeout: 900_000,
    maxWorkers: 2,
  },
});
