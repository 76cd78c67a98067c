import { appendFileSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, readTree, writeTree } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { BIN, fleetc, run } from "../support/processes.js";
import { ROOT } from "../support/programs.js";
import { exampleConfig, project } from "../support/project.js";

const config = exampleConfig("integration", "production");
const DEFAULTS = "config/defaults.yaml";
const DEPLOYMENT = "clusters/integration/us-east-1/mc01/kube-applier/40_deployment_kube-applier.yaml";

/** A project that holds only config/, and has been compiled once. */
async function synthesized(files = config) {
  const dir = project(files);
  const cli = (...args) => fleetc([...args, "-C", dir]);
  expect(await cli("synth")).toMatchObject({ code: 0, stdout: "" });
  const dist = () => readTree(join(dir, "dist"));
  const edit = (file, from, to) => writeTree(dir, { [file]: files[file].replace(from, to) });
  return { dir, cli, dist, edit, before: dist() };
}

const changed = (before, after) =>
  Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);

it("the example fleet compiles to the committed dist/, with no finding", async () => {
  expect(await fleetc(["check"])).toEqual({
    code: 0,
    stdout: "",
    stderr: expect.stringMatching(/^dist\/ is current: \d+ files.\n$/),
  });
});

it("gives the same bytes in any time zone, locale and folder", async () => {
  const dir = join(folder(), "İ ü");
  for (const name of ["config", "manifests"]) writeTree(join(dir, name), readTree(join(ROOT, name)));
  const env = {
    TZ: "Pacific/Kiritimati",
    LANG: "tr_TR.UTF-8",
    LC_ALL: "tr_TR.UTF-8",
    CDK8S_DISABLE_SORT: "1",
  };
  expect((await fleetc(["synth"], { cwd: dir, env })).code).toBe(0);
  expect(readTree(join(dir, "dist"))).toEqual(readTree(join(ROOT, "dist")));
  expect(readdirSync(dir).sort()).toEqual([".fleetc", "config", "dist", "manifests"]);
});

it("check names an edited, a missing and an extra file, and synth mends them", async () => {
  const { dir, cli, dist, before } = await synthesized();
  appendFileSync(join(dir, "dist", DEPLOYMENT), "# edited\n");
  rmSync(join(dir, "dist/helm/kube-applier/Chart.yaml"));
  writeTree(dir, { "dist/clusters/integration/us-east-1/mc01/kube-applier/notes.txt": "" });

  const { code, stderr } = await cli("check");
  expect(code).toBe(1);
  expect(stderr).toMatch(`differs  dist/${DEPLOYMENT}`);
  expect(stderr).toMatch("missing  dist/helm/kube-applier/Chart.yaml");
  expect(stderr).toMatch("extra    dist/clusters/integration/us-east-1/mc01/kube-applier/notes.txt");
  expect((await cli("synth")).stderr).toMatch("1 added, 1 changed, 1 removed");
  expect(dist()).toEqual(before);
});

describe("removal", () => {
  it("of a cluster needs consent", async () => {
    const { dir, cli, dist, before } = await synthesized();
    rmSync(join(dir, "config/production"), { recursive: true });
    const refusal = await cli("synth");
    expect(refusal.code).toBe(1);
    expect(refusal.stderr).toMatch(
      /would remove 5 clusters.*production\/us-east-1\/mc02 \(\d+ files\).*--allow-removal/s,
    );
    expect(dist()).toEqual(before);

    expect((await cli("synth", "--allow-removal")).code).toBe(0);
    expect(Object.keys(dist()).filter((path) => path.includes("production"))).toEqual([]);

    rmSync(join(dir, "config/integration"), { recursive: true });
    expect((await cli("synth")).stderr).toMatch("would remove 2 clusters");
    expect((await fleetc(["synth", "-C", dir], { env: { FLEETC_ALLOW_REMOVAL: "1" } })).code).toBe(0);
    expect(Object.keys(dist())).toEqual([".fleetc"]);
  });
});

it("--only changes its part, and leaves the rest of dist/ alone", async () => {
  const { cli, dist, edit, before } = await synthesized();
  edit(DEFAULTS, "v1.4.0", "v1.5.0");
  await cli("synth", "--only", "production/us-east-1/mc01", "--only", "integration");
  const clusters = new Set(changed(before, dist()).map((path) => path.split("/").slice(1, 4).join("/")));
  expect([...clusters]).toEqual(["integration/us-east-1/mc01", "production/us-east-1/mc01"]);
  expect((await cli("check", "--only", "integration")).code).toBe(0);
  expect((await cli("check", "--only", "production/us-east-1")).code).toBe(1);
});

it("--only runs, one for each region, add up to the whole", async () => {
  const { dir, cli, before } = await synthesized();
  for (const region of ["integration/us-east-1", "production/eu-west-1", "production/us-east-1"]) {
    await cli("synth", "--only", region, "--out", "parts");
  }
  expect(readTree(join(dir, "parts"))).toEqual(before);
});

it("--overlay tries an image without touching dist/", async () => {
  const { dir, cli, dist, before } = await synthesized();
  const image = { registry: "quay.example.com", repository: "me/applier", tag: "wip", digest: null };
  const overlay = { apps: { "kube-applier": { values: { kubeApplier: { image } } } } };
  writeTree(dir, { "mine.yaml": JSON.stringify(overlay) });
  expect((await cli("synth", "--overlay", "mine.yaml", "--out", "try")).stderr).toMatch(
    /^mine.yaml:1:\d+: .*\[image-not-allowed\]/m,
  );

  writeTree(dir, { "policy.yaml": "policy: {images: {allow: null, requireDigest: false}}" });
  expect(
    (await cli("synth", "--overlay", "mine.yaml", "--overlay", "policy.yaml", "--out", "try")).code,
  ).toBe(0);
  expect(readTree(join(dir, "try"))[DEPLOYMENT]).toContain("image: quay.example.com/me/applier:wip\n");
  expect(dist()).toEqual(before);
});

describe("cdk8s synth", () => {
  async function underCdk8s(settings = {}) {
    const fleet = await synthesized({
      ...config,
      "cdk8s.yaml": { language: "typescript", app: `node "${BIN}" synth`, output: ".cdk8s", ...settings },
    });
    const cdk8s = (...args) =>
      run(join(ROOT, "node_modules/.bin/cdk8s"), ["synth", ...args], { cwd: fleet.dir });
    return { ...fleet, cdk8s };
  }

  it("publishes to dist/ only when the run succeeds", async () => {
    const { cdk8s, cli, dist, edit, before } = await underCdk8s();
    edit(DEFAULTS, "baseDomain", "baseDomian");
    for (const { code, stderr } of [await cli("synth"), await cdk8s()]) {
      expect(code).toBe(1);
      expect(stderr).toMatch(/^config\/defaults.yaml:\d+:\d+: .*baseDomian.*\n {2}Did you mean/);
      expect(dist()).toEqual(before);
    }

    edit(DEFAULTS, "v1.4.0", "v1.5.0");
    const { code, stdout, stderr } = await cdk8s();
    expect(code).toBe(0);
    expect(stdout + stderr).not.toMatch(/No manifests|ERROR/);
    expect(dist()[DEPLOYMENT]).toContain("v1.5.0");
  });

  it("shows validation plugins the objects, and refuses --format helm", async () => {
    const validations = [{ package: "./plugin.cjs", class: "NoStatefulSets", version: "1.0.0" }];
    const { dir, cdk8s, dist, before } = await underCdk8s({ validations });
    writeTree(dir, {
      "plugin.cjs": `exports.NoStatefulSets = class {
        async validate({ manifests, report }) {
          const found = manifests.filter((path) => /^kind: StatefulSet/m.test(require("fs").readFileSync(path, "utf8")));
          console.log(found.length, "StatefulSets");
          report.submit(found.length > 0 ? "failure" : "success");
        }
      };`,
    });
    expect(await cdk8s()).toMatchObject({ code: 2, stdout: expect.stringContaining("3 StatefulSets") });

    const { code, stderr } = await cdk8s("--format=helm", "--chart-version=1.0.0");
    expect([code, stderr]).toEqual([1, expect.stringContaining("dist/helm/ has a Helm chart")]);
    expect(dist()).toEqual(before);
  });

  it("leaves dist/ alone with --stdout or another --output", async () => {
    const { dir, cdk8s, dist, edit, before } = await underCdk8s();
    edit(DEFAULTS, "v1.4.0", "v1.5.0");
    const { stdout } = await cdk8s("--stdout");
    expect(parseObjects(stdout).filter(({ kind }) => kind === "StatefulSet")).toHaveLength(3);
    expect(stdout).toContain("v1.5.0");
    await cdk8s("--output", "elsewhere");
    expect(readTree(join(dir, "elsewhere"))[DEPLOYMENT]).toContain("v1.5.0");
    expect(dist()).toEqual(before);
  });
});

it("--out refuses a folder that fleetc did not write, and follows a link to one that is empty", async () => {
  const dir = project({ ...config, "docs/notes.md": "mine" });
  for (const out of ["docs", ".", "docs/notes.md"]) {
    expect(await fleetc(["synth", "-C", dir, "--out", out])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching("fleetc did not write it"),
    });
  }
  const files = Object.entries(readTree(dir)).filter(([path]) => !path.startsWith(".fleetc/"));
  expect(Object.fromEntries(files)).toEqual({ ...config, "docs/notes.md": "mine" });

  const real = folder();
  symlinkSync(real, join(dir, "link"));
  await fleetc(["synth", "-C", dir, "--out", "link"]);
  expect(existsSync(join(real, DEPLOYMENT))).toBe(true);
});
