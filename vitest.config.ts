import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    // Generous: a test waits for signals, so only a broken one ever gets this far.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
    maxWorkers: 2,
    // The simulation imports the build, which runs quicker when Node loads it than after Vite has rewritten its imports.
    server: { deps: { external: [/\/dist\/.+\.js$/] } },
  },
});
