// <release>/project is a project as that release took and compiled it. It is never edited.
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join, matchesGlob } from "node:path";
import { diffLines } from "diff";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { folder, readTree } from "../support/files.js";
import { run } from "../support/processes.js";
import { ROOT } from "../support/programs.js";

export const frozen = (release, ...path) => join(import.meta.dirname, release, "project", ...path);

/** A copy of a release's project with today's fleetc installed. */
export function installed(release) {
  const cwd = folder();
  cpSync(frozen(release), cwd, { recursive: true });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/fleetc"));
  for (const name of ["@types", "cdk8s", "cdk8s-plus-28", "constructs"])
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name));
  return cwd;
}

export function itTypeChecks(release) {
  it("the project type-checks", async () => {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const cwd = installed(release);
    expect(await run(process.execPath, [tsc], { cwd })).toMatchObject({ code: 0, stdout: "" });
  });
}

const DIFFERENCES = Object.entries(readTree(join(import.meta.dirname, "differences")))
  .filter(([name]) => name.endsWith(".yaml"))
  .map(([name, text]) => ({ name, after: "0.1", ...parse(text) }));

/** Compares a release's dist/ with what `today()` gives for the same project. */
export function itDiffersAsListed(release, today) {
  const before = readTree(frozen(release, "dist"));
  const listed = DIFFERENCES.filter(({ after }) => String(after) >= release);
  const changes = () =>
    Object.entries(today())
      .filter(([path, text]) => text !== before[path])
      .map(([path, text]) => ({ path, lines: changedLines(before[path] ?? "", text) }));

  it("keeps every path", () => {
    expect(Object.keys(before).filter((path) => !(path in today()))).toEqual([]);
  });

  it("differs only as differences/ lists (see its README.md)", () => {
    const unexplained = changes().flatMap(({ path, lines }) =>
      lines
        .filter((line) => !listed.some((entry) => explains(entry, path, line)))
        .slice(0, 5)
        .map((line) => `${path}: ${line}`),
    );
    expect(unexplained).toEqual([]);
  });

  it("has each difference that is listed for it, for a reason", () => {
    const found = changes();
    const applies = (entry) =>
      found.some(({ path, lines }) => lines.some((line) => explains(entry, path, line)));
    const own = listed.filter(({ after }) => String(after) === release);
    expect(own.filter((entry) => !entry.reason || !applies(entry)).map(({ name }) => name)).toEqual([]);
  });
}

/** Each line that was added or removed, after a + or a -. */
function changedLines(old, text) {
  return diffLines(old, text)
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => (added ? "+" : "-") + line),
    );
}

function explains({ paths, lines = "" }, path, line) {
  return paths.some((glob) => matchesGlob(path, glob)) && new RegExp(lines).test(line.slice(1));
}
