import { defineConfig } from 'vitest/config';

// Real installs need the npm registry and take minutes, so `npm test` leaves them to `npm run test:install`.
export default defineConfig({
  test: { include: ['test/packaging/*.slow.ts'], testTimeout: 900_000, hookTimeout: 900_000 },
});
