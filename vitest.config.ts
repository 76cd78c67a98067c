import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { listFiles } from "./src/base/files.js";

const source = (file) => fileURLToPath(new URL(`src/${file}`, import.meta.url));

/** These need only Node too, but are too long for the quick run. */
const SLOW = ["config/errors.test.ts", "diff/property.test.ts", "rules/robustness.test.ts"];

/** The tests that need only Node: those whose file asks for no other program, and not for the built command. */
function quickTests() {
  const NEEDS_MORE =
    /\b(?:missing|noArgoCd)\(|support\/(?:processes|git)\.js|\blib\/|\.\/(?:record|frozen)\.js/;
  return listFiles("test")
    .filter((path) => path.endsWith(".test.ts") && !SLOW.includes(path))
    .map((path) => `test/${path}`)
    .filter((path) => !NEEDS_MORE.test(readFileSync(path, "utf8")));
}

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: [
      { find: /^fleetc$/, replacement: source("index.ts") },
      { find: /^fleetc\/testing$/, replacement: source("testing.ts") },
    ],
  },
  test: {
    ...(mode === "quick"
      ? { include: quickTests(), globalSetup: "test/support/scratch.ts", isolate: false }
      : {
          include: ["test/**/*.test.ts"],
          globalSetup: ["test/support/setup.ts", "test/support/scratch.ts"],
        }),
    // Generous because many tests start real servers. No test asserts on speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Removing the temporary files blocks the main process while the last worker ends.
    teardownTimeout: 180_000,
    maxWorkers: 2,
  },
}));
