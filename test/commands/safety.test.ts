// Runs that once ended with exit code 0 and something deleted, missing or wrong.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, it } from "vitest";
import { configMap, demoChart, fleet, HELM_DELIVERY, vendored } from "../sources/fleet.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { BIN, eventually, fleetc } from "../support/processes.js";
import { missing, PATH, program } from "../support/programs.js";
import { project } from "../support/project.js";

const PLAIN = {
  ...fleet({ app: { chart: { manifests: "./plain" } } }),
  "plain/a.yaml": configMap("a", "{a: b}"),
};
const APP = "clusters/test/us-east-1/one/app";
const inProject = (dir, args, options = {}) => fleetc(args, { cwd: dir, ...options });

function withChart(body, settings = {}) {
  const chart = `import * as f from "fleetc";
const add = (chart, data = {}) => f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data });
export default f.defineConcreteChart({ description: "",
  ${body},
});`;
  return project({ ...fleet({ app: {} }, settings), "charts/app/chart.ts": chart });
}

describe("what git would ignore", () => {
  function repository(files, ignore) {
    const root = project({ ".gitignore": ignore });
    writeTree(join(root, "fleet"), readTree(project(files)));
    git(root, "init");
    return join(root, "fleet");
  }

  it.skipIf(missing("helm"))("fails synth and check at the pattern", async () => {
    const chart = demoChart({ "charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}" });
    const dir = repository(vendored(chart, "", HELM_DELIVERY), "*.log\ncharts/\n");
    for (const command of ["synth", "check"]) {
      expect(await inProject(dir, [command])).toMatchObject({
        code: 1,
        stderr: expect.stringContaining(
          "../.gitignore:2:1: the pattern charts/ makes git ignore 1 file of the output that Argo CD reads",
        ),
      });
    }
    expect(existsSync(join(dir, "dist"))).toBe(false);
  });

  it.each([
    ["dist/", "warning: the pattern dist/"],
    ["/fleet/dist/*", "warning: the pattern /fleet/dist/*"],
    ["/fleet", ""],
    ["*.yaml\n!fleet/dist/**", ""],
    ["values/", "warning: the pattern values/"],
  ])("is no error under %j", async (ignore, warning) => {
    const { code, stderr } = await inProject(repository(PLAIN, ignore), ["synth"]);
    expect(code).toBe(0);
    expect(/warning: the pattern \S+/.exec(stderr)?.[0] ?? "").toBe(warning);
  });

  it.each(["dist", "dist/", "**/dist/**", "/fleet/dist/*"])(
    "names the lines that undo %j",
    async (ignore) => {
      const dir = repository(PLAIN, ignore);
      expect((await inProject(dir, ["synth", "--out", "trial/dist"])).stderr).not.toContain("warning");
      await inProject(dir, ["synth"]);
      const { code, stderr } = await inProject(dir, ["check"]);
      expect([code, stderr]).toEqual([1, expect.stringContaining("ignore all of dist/")]);
      writeTree(dir, { ".gitignore": stderr.match(/!\/dist\S*/g).join("\n") });
      expect((await inProject(dir, ["check"])).stderr).toMatch(/^dist\/ is current/);
      expect(git(dir, "ls-files", "--others", "--ignored", "--exclude-standard", "dist")).toBe("");
    },
  );

  it("leaves dist/ current in a checkout with core.autocrlf", async () => {
    const dir = project(PLAIN);
    git(dir, "init");
    await inProject(dir, ["synth"]);
    commit(dir);
    git(dir, "clone", "--config=core.autocrlf=true", ".", "windows");
    expect(readFileSync(join(dir, "windows/dist/.fleetc"), "utf8")).toContain("\r\n");
    expect(await inProject(join(dir, "windows"), ["check"])).toMatchObject({ code: 0 });
  });
});

describe("the output folder", () => {
  it("names a stray file that it removes", async () => {
    const dir = project(PLAIN);
    await inProject(dir, ["synth"]);
    writeTree(dir, { [`dist/${APP}/hotfix.yaml`]: "" });
    expect((await inProject(dir, ["synth"])).stderr).toContain(
      `dist/${APP}/hotfix.yaml:1:1: warning: fleetc did not write this file`,
    );
  });

  it("may be a link to nothing yet, and keeps its mode", async () => {
    const dir = project(PLAIN);
    symlinkSync("far/away", join(dir, "dist"));
    expect(await inProject(dir, ["synth"])).toMatchObject({ code: 0 });
    chmodSync(join(dir, "far/away"), 0o2750);
    writeTree(dir, { "plain/b.yaml": configMap("b", "{}") });
    await inProject(dir, ["synth"]);
    expect(existsSync(join(dir, `far/away/${APP}/30_configmap_b.yaml`))).toBe(true);
    expect(statSync(join(dir, "dist")).mode & 0o7777).toBe(0o2750);
  });

  it("never gets an overlay", async () => {
    const dir = project({ ...PLAIN, "try.yaml": "labels: {a: b}" });
    symlinkSync("dist", join(dir, "alias"));
    const overlay = (out, env) => inProject(dir, ["synth", "--overlay=try.yaml", `--out=${out}`], { env });
    expect(await overlay("alias")).toMatchObject({ code: 2 });
    expect(await overlay("elsewhere", { CDK8S_OUTDIR: "./dist/" })).toMatchObject({ code: 2 });
    expect(existsSync(join(dir, "dist"))).toBe(false);
  });
});

describe("a chart's code", () => {
  it.each([
    "async build(chart) { await 1; add(chart); }",
    "build(chart) { [1].forEach(async () => { await 1; throw new Error(); }); }",
    "build: add, async derive() { return {}; }",
    "build: add, async check() { throw new Error(); }",
    "build: add, async cloud() { await 1; }",
  ])("is refused at its line when it is async: %s", async (body) => {
    const { code, stderr } = await inProject(
      withChart(body.replace("build: add", "build(chart) { add(chart); }")),
      ["synth"],
    );
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^charts\/app\/chart.ts:4:\d+: \w+\(\) is async/),
    ]);
  });

  it("cannot change what another cluster gets", async () => {
    const body = `derive(fleet) { fleet.labels[fleet.cluster] = "derive"; return {}; },
      check(values, fleet) { fleet.labels.check = "x"; },
      build(chart, values, fleet) { add(chart, { ...fleet.labels }); fleet.labels.build = "x"; }`;
    const dir = withChart(body, { labels: { team: "a" }, clusters: { one: {}, two: {} } });
    await inProject(dir, ["synth"]);
    expect(readTree(dir)["dist/clusters/test/us-east-1/two/app/30_configmap_a.yaml"]).toMatch(
      /data:\n {2}team: a\n$/,
    );
  });

  it("logs to stderr, and its timer does not keep the run alive", async () => {
    const dir = withChart(
      'build(chart) { console.log("hello"); process.stdout.write("there"); setInterval(() => {}, 1000); add(chart); }',
    );
    const { code, stdout, stderr } = await inProject(dir, ["images", "--format=json"]);
    expect([code, JSON.parse(stdout), stderr]).toEqual([0, { images: [], unseen: [] }, "hello\nthere"]);
  });

  it("cannot end the run as a success", async () => {
    expect(await inProject(withChart("build() { process.exit(0); }"), ["synth"])).toMatchObject({ code: 1 });
  });
});

describe("nothing to deploy", () => {
  it("is a warning for an app, and a risk if it had objects", async () => {
    const dir = withChart("build(chart, values, fleet) { if (!fleet.labels.off) add(chart); }");
    git(dir, "init");
    await inProject(dir, ["synth"]);
    commit(dir);
    const diff = async (overlay) => {
      writeTree(dir, { "try.yaml": overlay });
      const { stdout } = await inProject(dir, ["diff", "--format=json", "--overlay=try.yaml"]);
      const { risks, findings } = JSON.parse(stdout);
      return [risks.map(({ id }) => id), findings.some(({ id }) => id === "app-empty")];
    };
    expect(await diff("labels: {'off': x}")).toEqual([["emptied"], true]);
    expect(await diff("apps: {app: {decommission: true}}")).toEqual([["removed"], false]);
  });

  it("is a warning for a fleet, and an error for lint", async () => {
    const { code, stderr } = await inProject(project({ "config/defaults.yaml": "" }), ["synth"]);
    expect([code, stderr]).toEqual([0, expect.stringContaining("warning: the fleet has no clusters")]);
    expect(await fleetc(["lint", "-"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("standard input is empty"),
    });
    expect(await fleetc(["lint", "-"], { input: "# nothing\n" })).toMatchObject({ code: 0 });
  });
});

describe.skipIf(missing("helm"))("a Helm that hangs", () => {
  function hanging() {
    const bin = folder();
    const script = `#!/bin/sh\n[ "$1" = template ] || exec '${program("helm")}' "$@"\nsleep 600 &\necho $! > '${bin}/pid'\nwait\n`;
    writeTree(bin, { helm: script });
    chmodSync(join(bin, "helm"), 0o755);
    const pid = () => Number(/\d+/.exec(readFileSync(join(bin, "pid"), "utf8"))[0]);
    const isRunning = () =>
      existsSync(`/proc/${pid()}`) && !/\) Z /.test(readFileSync(`/proc/${pid()}/stat`, "utf8"));
    return { env: { PATH: [bin, PATH].join(delimiter) }, isRunning };
  }

  it("is named, and ended at the limit", async () => {
    const { env, isRunning } = hanging();
    const { code, stderr } = await inProject(project(vendored(demoChart())), ["synth"], {
      env: { ...env, FLEETC_PROGRAM_TIMEOUT: "8s" },
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /Still waiting for helm template of app.\nconfig\/defaults.yaml:3:5: helm template of app was ended after 8 s/,
    );
    await eventually(() => expect(isRunning()).toBe(false), { timeout: 10_000 });
  });

  it("does not outlive a SIGTERM", async () => {
    const { env, isRunning } = hanging();
    const child = spawn(process.execPath, [BIN, "synth"], {
      cwd: project(vendored(demoChart())),
      env: { ...process.env, ...env },
    });
    await eventually(() => expect(isRunning()).toBe(true));
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
    await eventually(() => expect(isRunning()).toBe(false), { timeout: 10_000 });
  });
});

it("a merge conflict is called one", async () => {
  const conflict = "a: b\n<<<<<<< HEAD\nc: d\n=======\nc: e\n>>>>>>> theirs\n";
  for (const file of ["config/test/defaults.yaml", "plain/b.yaml"]) {
    const { stderr } = await inProject(project({ ...PLAIN, [file]: conflict }), ["synth"]);
    expect(stderr).toMatch(new RegExp(`^${file}:2:1: the file has merge conflict markers\n[^\n]*\n$`));
  }
});
