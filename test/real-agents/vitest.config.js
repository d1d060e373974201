import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/real-agents/*.test.ts'],
    globalSetup: ['test/real-agents/support/install.ts'],
    setupFiles: ['test/support/isolate.ts'],
    // Each agent takes hundreds of megabytes.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 50 } },
  },
});
