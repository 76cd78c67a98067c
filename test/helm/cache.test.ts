import { chmodSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { unpackChart } from "../../src/helm/archive.js";
import { packageChart } from "../support/chart-repository.js";
import { folder, writeTree } from "../support/files.js";
import { HELMS } from "../support/helm.js";
import { output } from "../support/processes.js";
import { missing, PATH, program } from "../support/programs.js";
import { project } from "../support/project.js";
import { appOf, demoChart, errorsOf, fleet, under, valuesSeen, vendored } from "../sources/fleet.js";

/** Puts real Helm behind a script that logs each call. Gives the number of renders since it was last asked. */
function countRenders(helm = "helm") {
  const dir = folder({ log: "" });
  const log = join(dir, "log");
  writeTree(dir, { helm: `#!/bin/sh\necho "$1" >> '${log}'\nexec '${program(helm)}' "$@"\n` });
  chmodSync(join(dir, "helm"), 0o755);
  vi.stubEnv("PATH", [dir, PATH].join(delimiter));
  return () => {
    const calls = readFileSync(log, "utf8").split("\n");
    writeFileSync(log, "");
    return calls.filter((command) => command === "template").length;
  };
}

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(missing(...HELMS))("the cache", () => {
  test("has each distinct input rendered once, and then never again", async () => {
    const renders = countRenders();
    const clusters = { a: {}, b: {}, c: {}, d: { apps: { app: { values: { greeting: "hi" } } } } };
    const dir = project(vendored(demoChart(), "", { clusters }));
    const { files } = await compile(dir);
    expect(renders()).toBe(2);
    utimesSync(join(dir, "vendor/demo/values.yaml"), 1, 1);
    expect([...(await compile(dir)).files]).toEqual([...files]);
    expect(renders()).toBe(0);
  });

  test("misses when the chart or Helm changes", async () => {
    countRenders();
    const dir = project(vendored(demoChart()));
    await compile(dir);
    writeTree(dir, { "vendor/demo/values.yaml": "greeting: howdy\n" });
    expect(valuesSeen(await appOf(dir))).toEqual({ greeting: "howdy" });
    const renders = countRenders("helm3");
    await compile(dir);
    expect(renders()).toBe(1);
  });

  test("serves runs at the same time, and repairs an entry that was cut short", async () => {
    const renders = countRenders();
    const dir = project(vendored(demoChart()));
    const [first, second] = await Promise.all([compile(dir), compile(dir)]);
    expect([...second.files]).toEqual([...first.files]);

    const cache = join(dir, ".fleetc");
    const entries = readdirSync(cache, { recursive: true }).filter((name) => /[\da-f]{64}$/.test(name));
    for (const length of [40, 0]) {
      for (const name of entries) truncateSync(join(cache, name), length);
      renders();
      expect([...(await compile(dir)).files]).toEqual([...first.files]);
      expect(renders()).toBe(1);
    }
  });

  test("is done without where it cannot be written", async () => {
    countRenders();
    expect(valuesSeen(await appOf({ ...vendored(demoChart()), ".fleetc": "a file" }))).toEqual({
      greeting: "hello",
    });
  });
});

describe.skipIf(missing("helm", "tar"))("an archive", () => {
  test.each(["gnu", "pax", "ustar"])("from tar --format=%s keeps its long paths", async (format) => {
    const chart = demoChart({ [`files/${"deep/".repeat(25)}é.txt`]: "far" });
    const dir = folder(under("demo", chart));
    await output("tar", ["-czf", "demo.tgz", `--format=${format}`, "demo"], { cwd: dir });
    const files = [...unpackChart(readFileSync(join(dir, "demo.tgz")))];
    expect(Object.fromEntries(files.map(([path, content]) => [path, content.toString()]))).toEqual(chart);
  });

  test("that is cut short, or is something else, is refused at its line", async () => {
    countRenders();
    const { archive } = await packageChart(demoChart());
    for (const content of [archive.subarray(0, 100), "<html>Not found</html>", ""]) {
      expect(await errorsOf({ ...fleet({ app: { chart: { helm: "a.tgz" } } }), "a.tgz": content })).toEqual([
        expect.stringContaining("config/defaults.yaml:3:5: a.tgz is not a Helm chart"),
      ]);
    }
  });
});
