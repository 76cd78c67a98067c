import { truncateSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Project } from "../../src/base/project.js";
import { SEED } from "../support/arbitraries.js";
import { folder } from "../support/files.js";
import { output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";

const PATHS = ["a.txt", "b.bin", "é.txt", "d/a.txt", "d/e/b.bin", "e/d", "e/x y", "x+y/a.txt", "d.bak/a"];
const CERTAIN = [
  "a.txt",
  "*.bin",
  "?.txt",
  "[a-c].txt",
  "d",
  "d/",
  "/d",
  "e/",
  "/e/d",
  "d/*",
  "*/a.txt",
  "d/*/b.bin",
  " x+y ",
  "x y",
  "# d",
  "",
  "./d",
  "*.bak/",
  "d.ba?",
];
const IN_DOUBT = ["[^a].txt", "\\a.txt", "[c-a].txt", "!*"];

const chartWith = (lines) =>
  folder({
    "Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n",
    "templates/list.yaml": "# {{ range $path, $_ := .Files }}|{{ $path }}{{ end }}|\nkind: List",
    ".helmignore": lines,
    ...Object.fromEntries(PATHS.map((path) => [path, ""])),
  });

describe.skipIf(missing("helm", "helm3"))("what .helmignore hides", () => {
  const lists = fc.tuple(
    fc.array(fc.constantFrom(...CERTAIN), { maxLength: 3 }),
    fc.constantFrom("\n", "\r\n"),
  );
  const samples = fc.sample(lists, { seed: SEED, numRuns: 20 }).map(([lines, end]) => lines.join(end));

  async function keptBy(helm, chart) {
    const printed = await output(program(helm), ["template", chart]);
    return PATHS.filter((path) => printed.includes(`|${path}|`));
  }
  const readIn = (chart) => PATHS.filter((path) => new Project(chart).tree(".").has(path));

  test.each(["helm", "helm3"])("is what %s hides", async (helm) => {
    for (const lines of [...CERTAIN, ...samples]) {
      const chart = chartWith(lines);
      expect(readIn(chart), JSON.stringify(lines)).toEqual(await keptBy(helm, chart));
    }
  });

  test.each(IN_DOUBT)("is left to Helm for %s", (line) => expect(readIn(chartWith(line))).toEqual(PATHS));

  test("is not read, however large", () => {
    const chart = chartWith("*.bin");
    truncateSync(join(chart, "b.bin"), 3 * 2 ** 30);
    expect(readIn(chart)).not.toContain("b.bin");
  });
});
