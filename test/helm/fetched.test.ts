// Dependencies, git, Kustomize and the lock.
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { parse } from "yaml";
import { compile } from "../../src/compile/compile.js";
import {
  packageChart,
  pathWith,
  startHttpRepository,
  startOciRegistry,
} from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { HELMS } from "../support/helm.js";
import { output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { project } from "../support/project.js";
import {
  appOf,
  configMap,
  demoChart,
  errorsOf,
  fleet,
  HELM_DELIVERY,
  under,
  vendored,
} from "../sources/fleet.js";

const database = (version, files) => packageChart(demoChart(files, { name: "db", version }));
const versionsIn = ({ objects }) =>
  Object.fromEntries(objects.map(({ metadata, data }) => [metadata.name, data.version]));
const needing = (...dependencies) => demoChart({}, { dependencies });

async function serve(start, charts, options) {
  const repository = await start(await Promise.all(charts), options);
  onTestFinished(repository.stop);
  return repository;
}

function useHelm(helm = "helm") {
  vi.stubEnv("PATH", pathWith(helm));
  vi.stubEnv("HELM_CONFIG_HOME", folder());
  vi.stubEnv("HELM_CACHE_HOME", folder());
  return vi.unstubAllEnvs;
}

async function locked(dir, options) {
  const compilation = await compile(dir, options);
  for (const [path, bytes] of compilation.lock.edits(true)) {
    if (bytes === undefined) rmSync(join(dir, path));
    else writeTree(dir, { [path]: bytes });
  }
  return compilation.fleet.apps[0];
}

describe.skipIf(missing(...HELMS)).each(HELMS)("with %s", (helm) => {
  beforeEach(() => useHelm(helm));

  test("dependencies come from repositories, registries and folders, and the chart's folder stays as it is", async () => {
    const http = await serve(startHttpRepository, [database("1.0.0")]);
    const oci = await serve(startOciRegistry, [
      packageChart(demoChart({}, { name: "cache", version: "2.0.0" })),
    ]);
    const chart = needing(
      { name: "db", version: "1.0.0", repository: http.url, alias: "first" },
      { name: "cache", version: "2.0.0", repository: oci.url },
      { name: "common", version: "0.x", repository: "file://../common" },
      { name: "own", version: "3.0.0" },
    );
    const dir = project({
      ...vendored(
        { ...chart, ...under("charts/own", demoChart({}, { name: "own", version: "3.0.0" })) },
        "",
        HELM_DELIVERY,
      ),
      ...under("vendor/common", demoChart({}, { name: "common", version: "0.1.0" })),
    });
    const before = readTree(join(dir, "vendor"));
    const expected = {
      "app-demo": "1.0.0",
      "app-first": "1.0.0",
      "app-cache": "2.0.0",
      "app-common": "0.1.0",
      "app-own": "3.0.0",
    };
    expect(versionsIn(await locked(dir))).toEqual(expected);
    expect(readTree(join(dir, "vendor"))).toEqual(before);
    expect(Object.keys(parse(readFileSync(join(dir, "fleetc.lock"), "utf8")).fetched)).toEqual([
      `${http.url}/db 1.0.0`,
      `${oci.url}/cache 2.0.0`,
    ]);

    await Promise.all([http.stop(), oci.stop()]);
    const copy = folder(
      Object.fromEntries(
        [...(await compile(dir)).files].flatMap(([path, text]) =>
          path.startsWith("helm/") ? [[path.replace(/^helm\/[^/]+\//, ""), text]] : [],
        ),
      ),
    );
    expect((await output(program(helm), ["template", "app", copy])).match(/kind: ConfigMap/g)).toHaveLength(
      5,
    );
  });

  test("a repository with a password works with Helm's own login", async () => {
    const { url } = await serve(startHttpRepository, [database("1.0.0")], { login: "user:sesame" });
    const files = fleet({ app: { chart: { helm: "db", repo: url, version: "1.0.0" } } });
    expect(await errorsOf(files)).toEqual([expect.stringMatching(/401[^]*helm repo add/)]);
    await output(program(helm), ["repo", "add", "private", url, "--username=user", "--password=sesame"]);
    expect(versionsIn(await appOf(files))).toEqual({ "app-db": "1.0.0" });
    const byName = vendored(needing({ name: "db", version: "1.0.0", repository: "@private" }));
    expect(versionsIn(await appOf(byName))).toHaveProperty("app-db");
  });
});

describe.skipIf(missing("helm"))("fleetc.lock", () => {
  beforeEach(() => useHelm());
  const replace = async (repository, ...charts) => {
    for (const [path, route] of (await serve(startHttpRepository, charts)).routes)
      repository.routes.set(path, route);
  };

  test("refuses a changed chart until that is accepted, and then renews a colleague's cache", async () => {
    const repository = await serve(startHttpRepository, [database("1.0.0")]);
    const files = fleet({ app: { chart: { helm: "db", repo: repository.url, version: "1.0.0" } } });
    const [dir, colleague] = [project(files), project(files)];
    await Promise.all([locked(dir), locked(colleague)]);

    await replace(repository, database("1.0.0", { "templates/new.yaml": configMap("new", "{}") }));
    rmSync(join(dir, ".fleetc"), { recursive: true });
    await expect(compile(dir)).rejects.toThrow(
      /defaults.yaml:3:5: .*db 1.0.0 is not what fleetc.lock records[^]*--update-lock/,
    );
    expect((await locked(dir, { updateLock: true })).objects).toHaveLength(2);

    writeTree(colleague, {
      "fleetc.lock": readFileSync(join(dir, "fleetc.lock"), "utf8").replaceAll("\n", "\r\n"),
    });
    expect((await appOf(colleague)).objects).toHaveLength(2);

    writeTree(dir, { "config/defaults.yaml": fleet({})["config/defaults.yaml"] });
    await locked(dir);
    expect(existsSync(join(dir, "fleetc.lock"))).toBe(false);
  });

  test("holds a range to one version, and Chart.lock comes first", async () => {
    const repository = await serve(startHttpRepository, [database("1.0.0"), database("1.1.0")]);
    const dependency = { name: "db", version: "^1.0.0", repository: repository.url };
    const dir = project(vendored(needing(dependency)));
    expect(versionsIn(await locked(dir))["app-db"]).toBe("1.1.0");
    await replace(repository, database("1.0.0"), database("1.1.0"), database("1.2.0"));
    rmSync(join(dir, ".fleetc"), { recursive: true });
    expect(versionsIn(await locked(dir))["app-db"]).toBe("1.1.0");
    expect(versionsIn(await locked(dir, { updateLock: true }))["app-db"]).toBe("1.2.0");

    // Helm writes the chart's own lock, at a time when 1.0.0 is the newest.
    await replace(repository, database("1.0.0"));
    await output(program("helm"), ["dependency", "update", join(dir, "vendor/demo")]);
    rmSync(join(dir, "vendor/demo/charts"), { recursive: true });
    await replace(repository, database("1.0.0"), database("1.2.0"));
    expect(versionsIn(await locked(dir))["app-db"]).toBe("1.0.0");
    writeTree(dir, under("vendor/demo", needing({ ...dependency, version: "^1.1.0" })));
    await expect(compile(dir)).rejects.toThrow(/Chart.yaml:\d+:5: Chart.lock is out of sync/);
  });

  test("lets a range in Helm's own syntax compile offline after one run", async () => {
    const repository = await serve(startHttpRepository, [database("1.1.0"), database("1.2.0")]);
    const dir = project(
      vendored(needing({ name: "db", version: ">=1.0.0, !=1.2.0", repository: repository.url })),
    );
    await locked(dir);
    await repository.stop();
    expect(versionsIn(await locked(dir))["app-db"]).toBe("1.1.0");
  });

  test("is not given a bad download, and neither is the cache", async () => {
    const repository = await serve(startHttpRepository, [database("1.0.0")]);
    const dir = project(fleet({ app: { chart: { helm: "db", repo: repository.url, version: "1.0.0" } } }));
    const [path, good] = [...repository.routes][0];
    for (const body of ["<html>Down for maintenance</html>", good.body.subarray(0, 100)]) {
      repository.routes.set(path, { ...good, body });
      await expect(compile(dir)).rejects.toThrow(/defaults.yaml:3:5: cannot fetch db 1.0.0 .* is no chart/);
    }
    repository.routes.set(path, good);
    expect(versionsIn(await locked(dir))).toEqual({ "app-db": "1.0.0" });
  });
});

const KUSTOMIZED = {
  "base/kustomization.yaml": "resources: [settings.yaml]\n",
  "base/settings.yaml": configMap("settings", "{a: b}"),
  "overlay/kustomization.yaml": "resources: [../base]\nnamePrefix: eu-\n",
};

describe.skipIf(missing("helm", "kustomize"))("other sources", () => {
  beforeEach(() => useHelm());
  const names = async (files) =>
    (await appOf(files)).objects.map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);

  test("a kustomization is built by Kustomize, whose refusal is at the app's line", async () => {
    const files = { ...fleet({ app: { chart: { kustomize: "./overlay" } } }, HELM_DELIVERY), ...KUSTOMIZED };
    expect(await names(files)).toEqual(["app/eu-settings"]);
    const errors = await errorsOf({ ...files, "base/kustomization.yaml": "resources: [gone.yaml]" });
    expect(errors).toEqual([
      expect.stringMatching(/^config\/defaults.yaml:3:5: Kustomize cannot build overlay: .*gone.yaml/),
    ]);
    expect(errors[0]).not.toContain("/t-");
  });

  test("a commit gives its chart, kustomization or manifests, and later from the cache", async () => {
    const repo = folder({
      ...KUSTOMIZED,
      ...under("chart", demoChart()),
      "plain/one.yaml": configMap("plain", "{a: b}"),
      "broken/one.yaml": "a: b",
      ".gitattributes": "plain/* export-ignore\n",
    });
    git(repo, "init");
    const revision = commit(repo);
    writeTree(repo, { "plain/two.yaml": configMap("later", "{}") });
    commit(repo);
    const from = (path, more) =>
      fleet({ app: { chart: { git: pathToFileURL(repo).href, revision, path, ...more } } });

    expect(await names(from("chart"))).toEqual(["app/app-demo"]);
    expect(await names(from("overlay"))).toEqual(["app/eu-settings"]);
    expect(await errorsOf(from("broken"))).toEqual([
      expect.stringMatching(/^config\/defaults.yaml:3:5: broken\/one.yaml, line 1/),
    ]);
    expect(await errorsOf(from("gone"))).toEqual([expect.stringContaining("has no gone at")]);
    expect(await errorsOf(from("plain", { revision: "f".repeat(40) }))).toEqual([
      expect.stringContaining("has no commit"),
    ]);
    expect(await errorsOf(from("plain", { revision: "main" }))).toEqual([
      expect.stringContaining("must be a whole commit id"),
    ]);

    const dir = project(from("./plain/"));
    await locked(dir);
    expect(readFileSync(join(dir, "fleetc.lock"), "utf8")).toContain(`${revision} plain`);
    rmSync(repo, { recursive: true });
    expect(await names(dir)).toEqual(["app/plain"]);
  });

  test("a folder's dependency must have the version that is asked for", async () => {
    const chart = needing({ name: "common", version: "1.x", repository: "file://../common" });
    const common = under("vendor/common", demoChart({}, { name: "common", version: "2.0.0" }));
    expect(await errorsOf({ ...vendored(chart), ...common })).toEqual([
      expect.stringMatching(/Chart.yaml:\d+:5: .* has the version 2.0.0, which is not 1.x/),
    ]);
  });

  test("global must be a map", async () => {
    const files = vendored(demoChart());
    files["config/defaults.yaml"] += "global: 3\n";
    expect(await errorsOf(files)).toEqual([
      expect.stringMatching(/defaults.yaml:\d+:1: global must be a map/),
    ]);
  });

  test("a git folder that is not all there is refused", async () => {
    const repo = folder({ "plain/one.yaml": configMap("plain", "{a: b}") });
    symlinkSync("missing", join(repo, "link"));
    git(repo, "init");
    const first = commit(repo);
    git(repo, "update-index", "--add", "--cacheinfo", `160000,${first},plain/sub`);
    mkdirSync(join(repo, "plain/sub"));
    const revision = commit(repo);
    const from = (path, more) =>
      fleet({ app: { chart: { git: pathToFileURL(repo).href, revision, path, ...more } } });

    expect(await errorsOf(from("link"))).toEqual([expect.stringContaining("leads to nothing")]);
    expect(await errorsOf(from("plain"))).toEqual([expect.stringMatching(/plain\/sub .* is a submodule/)]);
    expect(await names(from("plain", { exclude: "sub/*" }))).toEqual(["app/plain"]);
  });
});
