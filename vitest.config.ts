import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (file) => fileURLToPath(new URL(`src/${file}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^fleetc$/, replacement: source("index.ts") },
      { find: /^fleetc\/testing$/, replacement: source("testing.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/setup.ts",
    // Generous because many tests start real servers. No test asserts on speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Removing the temporary files blocks the main process while the last worker ends.
    teardownTimeout: 180_000,
    maxWorkers: 2,
  },
});
