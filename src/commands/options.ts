import { statSync } from "node:fs";
import { resolve } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { UsageError } from "../base/errors.js";
import { Project } from "../base/project.js";
import { parseSelection, type Selection } from "../model/selection.js";

/** The absolute project folder. As with `git -C`, other paths on the command line are relative to it. */
export function projectFolder(command: Command): string {
  const { directory = "." } = command.optsWithGlobals<{ directory?: string }>();
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UsageError(`-C ${directory}: no such folder`);
  }
  return resolve(directory);
}

/** The project, for one run of a command. */
export function projectOf(command: Command): Project {
  return new Project(projectFolder(command));
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function onlyOption(): Option {
  return new Option("--only <env[/region[/cluster]]>", "just this part of the fleet (repeatable)").argParser(
    (value, earlier: readonly Selection[] | undefined) => [...(earlier ?? []), parseSelection(value)],
  );
}

export function overlayOption(): Option {
  return new Option("--overlay <file>", "a last layer of config, for every cluster (repeatable)").argParser(
    collect,
  );
}

export function warningsOption(): Option {
  return new Option("--warnings <how>", "a line for each rule, or every warning with its remedy")
    .choices(["folded", "all"])
    .default("folded")
    .env("FLEETC_WARNINGS");
}

export function allowRemovalOption(): Option {
  return new Option("--allow-removal", "let whole clusters leave the output (or set FLEETC_ALLOW_REMOVAL=1)");
}

export function isRemovalAllowed({ allowRemoval }: { allowRemoval?: boolean }): boolean {
  return allowRemoval ?? /^(?:1|true|yes)$/i.test(process.env.FLEETC_ALLOW_REMOVAL ?? "");
}

export function remoteOption(): Option {
  return new Option("--remote <name>", "the remote to push to (default: the branch's own, or origin)");
}

export function branchOption(): Option {
  return new Option("--branch <name>", "the branch to push to (default: the current one)");
}

/** The first format is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option("--format <format>", "how to print the result").choices(formats).default(formats[0]);
}

/** The examples that end a command's help. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

const UNITS = new Map([
  ["ms", 1],
  ["s", 1000],
  ["m", 60_000],
  ["h", 3_600_000],
]);
const PART = /(\d+(?:\.\d+)?)(ms|s|m|h|$)/g;

/** Milliseconds from `500ms`, `90s` or `1m30s`. A bare number is seconds. */
export function parseDuration(text: string): number {
  const parts = [...text.matchAll(PART)].map(
    ([, amount, unit = ""]) => Number(amount) * (UNITS.get(unit) ?? 1000),
  );
  const total = parts.reduce((sum, part) => sum + part, 0);
  if (total > 0 && text.replace(PART, "") === "") return total;
  throw new InvalidArgumentError("Give a time above zero, such as 30s or 2m.");
}

/** Bytes, from a number of mebibytes. */
export function parseMebibytes(text: string): number {
  if (/^\d+(?:\.\d+)?$/.test(text)) return Number(text) * 2 ** 20;
  throw new InvalidArgumentError("Give a number of mebibytes, such as 500.");
}
