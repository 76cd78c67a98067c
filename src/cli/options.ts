import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../problems/refusal.js";

/** The absolute project folder. As with `git -C`, other paths on the command line are relative to it. */
export function projectFolder(command: Command): string {
  const { directory = "." } = command.optsWithGlobals<{ directory?: string }>();
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`-C ${directory}: no such folder`);
  }
  return resolve(directory);
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** The examples that end a command's help. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
