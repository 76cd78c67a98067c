// Compiles src/ into lib/.
import { execFileSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");

rmSync("lib", { recursive: true, force: true });
execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { stdio: "inherit" });
chmodSync("lib/cli/main.js", 0o755);
