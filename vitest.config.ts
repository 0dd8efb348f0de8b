import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          include: ['{shared,extension,relay,scripts,test}/**/*.test.{ts,tsx}'],
          exclude: ['test/{e2e,long}/**'],
          setupFiles: ['test/browser-apis.ts'],
          testTimeout: 60_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: 'e2e',
          include: ['test/e2e/**/*.test.ts'],
          testTimeout: 180_000,
          hookTimeout: 300_000,
        },
      },
    ],
    // Browser tests spend much of their time waiting, so three workers keep two cores busy.
    maxWorkers: 3,
  },
});
