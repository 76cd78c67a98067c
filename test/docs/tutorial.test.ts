// Follows the tutorial from top to bottom, in a shell. test/package/install.test.ts covers `npm install`.
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder, writeTree } from "../support/files.js";
import { BIN, run } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { PAGES, patternOf } from "./pages.js";

const { blocks, text } = PAGES.find(({ page }) => page === "docs/tutorial.md");
const SHELL = `exec 2>&1; npx() { shift; "$NODE" "$BIN" "$@"; }; npm() { :; }; git() { command git -c user.name=Test -c user.email=test@example.com "$@"; }`;

it.skipIf(missing("helm"))("the tutorial does what it shows", { timeout: 300_000 }, async () => {
  expect(text.split("\n").length).toBeLessThan(200);
  let cwd = join(folder(), "fleetc");
  mkdirSync(cwd);
  for (const { language, code, path, body } of blocks) {
    const [heading, appended] = /^# (\S+), at the end\n/.exec(code) ?? [];
    if (appended) appendFileSync(join(cwd, appended), code.slice(heading.length));
    if (path) writeTree(cwd, { [path]: body });
    if (language !== "console") continue;
    for (const [, command, shown] of code.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      const env = { NODE: process.execPath, BIN };
      const { code: exit, stdout } = await run("bash", ["-c", `${SHELL}; ${command}`], { cwd, env });
      expect(stdout.trim(), command).toMatch(new RegExp(`^${patternOf(shown)}$`));
      expect(exit, command).toBe(/^\S+:\d+:\d+: /m.test(shown) ? 1 : 0);
      if (command.startsWith("cd ")) cwd = join(cwd, command.slice(3));
    }
  }
});
