// `outdated`, `upgrade` and `chart.dependencies`, against a repository that Helm indexed and a real registry.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { parse, stringify } from "yaml";
import { Project } from "../../src/base/project.js";
import { compile } from "../../src/compile/compile.js";
import { findOutdated } from "../../src/promote/outdated.js";
import { upgradeApp } from "../../src/promote/upgrade.js";
import { packageChart, pathWith, startHttpRepository } from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { eventually, fleetc, freePorts, output, start } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { project, refused } from "../support/project.js";

function chart(name, version) {
  const isOld = version === "1.0.0";
  const size = isOld ? "replicas" : "replicaCount";
  return packageChart({
    "Chart.yaml": stringify({ apiVersion: "v2", name, version, deprecated: version === "2.0.0" }),
    "values.yaml": stringify({
      [size]: 1,
      level: isOld ? "info" : "warn",
      port: isOld ? 80 : 81,
      kinds: ["pods", isOld ? "endpoints" : "slices"],
      extra: isOld ? {} : [],
      tls: { enabled: false, mode: version },
    }),
    "templates/a.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: "{{ .Chart.Name }}"}
data: {version: "{{ .Chart.Version }}", rest: "{{ .Values.${size} }} {{ .Values.level }} {{ .Values.kinds }} {{ .Values.extra }} {{ .Values.port }} {{ if .Values.tls.enabled }}{{ .Values.tls.mode }}{{ end }}"}\n`,
  });
}

describe.skipIf(missing("helm", "helm3", "crane"))("keeping charts current", () => {
  let charts, http, registry, oci;
  const helm = (...args) =>
    output(program("helm"), args, { env: { HELM_REPOSITORY_CACHE: folder(), HELM_CONTENT_CACHE: folder() } });

  beforeAll(async () => {
    const versions = ["1.0.0", "1.9.0", "1.10.0", "1.11.0-rc.1", "2.0.0"];
    charts = await Promise.all([
      ...versions.map((one) => chart("db", one)),
      chart("log", "1.0.0"),
      chart("log", "1.1.0"),
    ]);
    const [port] = await freePorts(1);
    registry = start("crane", ["registry", "serve", `--address=127.0.0.1:${port}`]);
    oci = `oci://127.0.0.1:${port}/charts`;
    await eventually(() => fetch(`http://127.0.0.1:${port}/v2/`));
    const packed = folder();
    for (const { metadata, archive } of charts) {
      const file = join(packed, `${metadata.name}-${metadata.version}.tgz`);
      writeFileSync(file, archive);
      if (metadata.name === "db") await helm("push", file, oci, "--plain-http");
    }
    await helm("repo", "index", packed);
    http = await startHttpRepository(charts);
    http.routes.get("/charts/index.yaml").body = readFileSync(join(packed, "index.yaml"));
  });
  afterAll(() => Promise.all([http?.stop(), registry?.stop()]));
  beforeEach(() => void vi.stubEnv("PATH", pathWith("helm")));
  afterEach(() => void vi.unstubAllEnvs());

  const remote = (version, repo = http.url) => ({ chart: { helm: "db", repo, version } });
  const fleet = (apps, files = {}) => ({
    "config/defaults.yaml": { git: { repo: "https://git.example.com/fleet.git" }, apps },
    "config/prod/us.yaml": "clusters: {a: {}}\n",
    "config/test/us.yaml": "clusters: {a: {}}\n",
    ...files,
  });
  const wrapper = (db = "1.0.0") => ({
    "w/Chart.yaml": `apiVersion: v2\nname: w\nversion: 0.1.0\ndependencies:
  - name: db\n    alias: store\n    version: "${db}" # why\n    repository: ${http.url}
  - {name: log, version: 1.0.0, repository: "${http.url}"}\n`,
  });
  const WRAPPED = { w: { chart: { helm: "./w" } } };
  const upgrade = (dir, ...rest) => upgradeApp(new Project(dir), ...rest);
  const filesOf = (dir) =>
    Object.fromEntries(Object.entries(readTree(dir)).filter(([path]) => !path.startsWith(".fleetc/")));
  /** The chart versions on prod, then on test, once dist/ and the lock are known to be current. */
  async function deployed(dir) {
    const { files, lock } = await compile(dir);
    expect([readTree(join(dir, "dist")), lock.added()]).toEqual([Object.fromEntries(files), []]);
    const manifests = [...files].filter(([path]) => /^clusters\/.*\.yaml$/.test(path)).sort();
    return manifests.map(([, text]) => parse(text).data.version).join(" ");
  }

  it.each(["helm", "helm3"])(
    "outdated lists charts and dependencies with %s, and goes on past a failure",
    async (name) => {
      const dead = `http://127.0.0.1:${await freePorts(1)}`;
      const dir = project(
        fleet(
          {
            a: remote("1.0.0"),
            b: remote("1.0.0", oci),
            c: remote("1.10.0-rc.1", oci),
            d: remote("1.0.0", dead),
            ...WRAPPED,
          },
          { ...wrapper("~1.9"), "config/test/defaults.yaml": "apps: {a: {chart: {version: 2.0.0}}}" },
        ),
      );
      const { code, stdout, stderr } = await fleetc(["-C", dir, "outdated"], {
        env: { PATH: pathWith(name) },
      });
      const both = "prod/us/a, test/us/a";
      expect(
        stdout
          .trim()
          .split("\n")
          .map((line) => line.split(/ {2,}/)),
      ).toEqual([
        ["APP", "CHART", "IN USE", "SAME MAJOR", "NEWEST", "CLUSTERS"],
        ["a", "db (deprecated)", "1.0.0", "1.10.0", "2.0.0", "prod/us/a"],
        ["a", "db (deprecated)", "2.0.0", "-", "-", "test/us/a"],
        ["b", "db (deprecated)", "1.0.0", "1.10.0", "2.0.0", both],
        ["c", "db (deprecated)", "1.10.0-rc.1", "1.11.0-rc.1", "2.0.0", both],
        ["d", "db", "1.0.0", "not checked", "not checked", both],
        ["w", "log (dependency)", "1.0.0", "1.1.0", "1.1.0", both],
        ["w", "db (dependency store, deprecated)", "1.9.0", "1.10.0", "2.0.0", both],
      ]);
      expect([code, stderr]).toEqual([1, expect.stringMatching(`${dead} was not checked: .*refused`)]);
    },
  );

  it("outdated and upgrade see a registry's tags that start with v", async () => {
    for (const version of ["0.9.0", "v1.0.0", "v1.1.0"]) {
      const { archive } = await chart("db", version);
      await helm("push", join(folder({ "db.tgz": archive }), "db.tgz"), `${oci}/v`, "--plain-http");
    }
    const dir = project(fleet({ a: remote("v1.0.0", `${oci}/v`) }));
    await upgrade(dir, "a", {});
    expect(await deployed(dir)).toBe("v1.1.0 v1.1.0");
  });

  it.each([
    ["an unknown type", { type: "Application" }],
    ["no URL", { urls: [] }],
    ["a dependency with a bad alias", { dependencies: [{ name: "x", alias: "a b" }] }],
  ])("upgrade passes over an entry of the index with %s, as Helm does", async (_, fault) => {
    const repository = await startHttpRepository(charts);
    const route = repository.routes.get("/charts/index.yaml");
    const index = parse(route.body);
    Object.assign(
      index.entries.db.find(({ version }) => version === "1.10.0"),
      fault,
    );
    route.body = stringify(index);
    const dir = project(fleet({ a: remote("1.0.0", repository.url) }));
    await upgrade(dir, "a", {});
    expect(await deployed(dir)).toBe("1.9.0 1.9.0");
    await repository.stop();
  });

  it("reads and writes the Chart.lock of a repository that is given by name", async () => {
    vi.stubEnv("HELM_REPOSITORY_CONFIG", join(folder(), "repositories.yaml"));
    const env = { HELM_REPOSITORY_CACHE: folder(), HELM_CONTENT_CACHE: folder() };
    const run = (...args) => output(program("helm"), args, { env });
    const chartFile =
      'apiVersion: v2\nname: w\nversion: 0.1.0\ndependencies: [{name: log, version: 1.0.0, repository: "@mine"}]\n';
    const dir = project(fleet(WRAPPED, { "w/Chart.yaml": chartFile }));
    await run("repo", "add", "mine", http.url);
    await run("dependency", "update", join(dir, "w"));
    await upgrade(dir, "w", {});
    await run("dependency", "build", join(dir, "w"));
    expect(await deployed(dir)).toBe("1.1.0 1.1.0");
  });

  it("outdated uses Helm's login", async () => {
    const locked = await startHttpRepository(charts, { login: "me:made-up" });
    const check = async () =>
      (await findOutdated(new Project(project(fleet({ a: remote("1.0.0", locked.url) })))))[0];
    expect((await check()).notChecked).toContain("401");
    const list = stringify({
      repositories: [{ name: "mine", url: locked.url, username: "me", password: "made-up" }],
    });
    vi.stubEnv("HELM_REPOSITORY_CONFIG", join(folder({ list }), "list"));
    expect(await check()).toMatchObject({ notChecked: null, versions: [{ sameMajor: "1.10.0" }] });
    await locked.stop();
  });

  it("upgrade moves some clusters, then the rest, and names what happens to values", async () => {
    const dir = project(
      fleet({ a: { ...remote("1.0.0", oci), values: { replicas: 3, port: 1, stray: 1 } } }),
    );
    const { code, stdout, stderr } = await fleetc([
      "-C",
      dir,
      "upgrade",
      "a",
      "--only=test",
      "--format=json",
    ]);
    expect([code, stderr]).toEqual([
      0,
      expect.stringMatching(/Moved a from db 1.0.0 to 1.10.0 on 1 cluster[^]*--major/),
    ]);
    const { warnings, changes } = JSON.parse(stdout);
    expect(warnings.map(({ message }) => message).sort()).toEqual([
      'the default of kinds gains ["slices"] and loses ["endpoints"]',
      'the default of level changes from "info" to "warn"',
      expect.stringMatching(
        /^the new version no longer reads replicas, which config\/defaults.yaml:\d+ sets/,
      ),
    ]);
    expect(changes).toContainEqual(expect.objectContaining({ after: "1.10.0", targets: ["test/us/a"] }));
    expect(await deployed(dir)).toBe("1.0.0 1.10.0");

    await upgrade(dir, "a", { major: true });
    expect(await deployed(dir)).toBe("2.0.0 2.0.0");
    expect(filesOf(dir)["config/prod/us.yaml"]).toBe("clusters: {a: {}}\n");
    expect((await upgrade(dir, "a")).notices[0]).toContain("has db 2.0.0 already");
  });

  it("upgrade changes no file when it fails", async () => {
    const dir = project(fleet({ a: remote("1.0.0"), ...WRAPPED }, wrapper()));
    await upgrade(dir, "a", { version: "1.9.0" });
    const before = filesOf(dir);
    await expect(upgrade(dir, "a", { version: "1.2.3" })).rejects.toThrow("cannot fetch db 1.2.3");
    await expect(upgrade(dir, "w", { version: "1.2.3", dependency: "db" })).rejects.toThrow(
      "cannot fetch db 1.2.3",
    );
    await expect(upgrade(dir, "w", { version: "1.9.0" })).rejects.toThrow("--dependency");
    await expect(upgrade(dir, "w", { dependency: "stor" })).rejects.toThrow('Did you mean "store"');
    await expect(upgrade(dir, "a", { version: "1.x" })).rejects.toThrow("not an exact version");
    expect(filesOf(dir)).toEqual(before);
  });

  it("upgrade edits Chart.yaml, and leaves the lock and archives that Helm would", async () => {
    const dir = project(fleet(WRAPPED, { ...wrapper(), "w/values.yaml": "store:\n  replicas: 2\n" }));
    await helm("dependency", "update", join(dir, "w"));
    await upgrade(dir, "w", { dependency: "store", version: "1.9.0", only: [["test"]] });
    expect(await deployed(dir)).toBe("1.0.0 1.0.0 1.0.0 1.9.0");
    expect(filesOf(dir)).toMatchObject(wrapper());

    const { diff } = await upgrade(dir, "w", { dependency: "db" });
    expect(await deployed(dir)).toBe("1.0.0 1.10.0 1.0.0 1.10.0");
    expect(diff.warnings).toContainEqual(
      expect.objectContaining({ message: expect.stringContaining("store.replicas, which w/values.yaml:2") }),
    );
    expect(filesOf(dir)).toMatchObject(wrapper("1.10.0"));
    const copy = folder();
    cpSync(join(dir, "w"), copy, { recursive: true });
    await helm("dependency", "update", copy);
    const state = (at) => [
      { ...parse(readFileSync(join(at, "Chart.lock"), "utf8")), generated: "" },
      readdirSync(join(at, "charts")),
    ];
    expect(state(join(dir, "w"))).toEqual(state(copy));
  });

  it("upgrade reaches a file:// dependency's own, unless a packaged copy hides it", async () => {
    const dependencies = [{ name: "w", version: "0.1.0", repository: "file://../w" }];
    const top = { "top/Chart.yaml": { apiVersion: "v2", name: "top", version: "1.0.0", dependencies } };
    const dir = project(
      fleet({ top: { chart: { helm: "./top", nestedDependencies: true } } }, { ...wrapper(), ...top }),
    );
    await expect(upgrade(dir, "top", { only: [["test"]] })).rejects.toThrow("for these clusters alone");
    await upgrade(dir, "top", { dependency: "log" });
    expect(await deployed(dir)).toBe("1.1.0 1.0.0 1.1.0 1.0.0");
    for (const name of ["w", "top"]) await helm("dependency", "update", join(dir, name));
    await expect(upgrade(dir, "top")).rejects.toThrow("top would not get db 1.10.0");
  });

  it("upgrade leaves another app of the same chart alone", async () => {
    const dir = project(fleet({ ...WRAPPED, x: { chart: { helm: "./w" } } }, wrapper()));
    await upgrade(dir, "w");
    expect(await deployed(dir)).toBe("1.1.0 1.10.0 1.0.0 1.0.0 1.1.0 1.10.0 1.0.0 1.0.0");
  });

  it("chart.dependencies gives each version a copy of its own under helm delivery", async () => {
    const held = { "config/prod/defaults.yaml": "apps: {w: {chart: {dependencies: {db: 1.9.0}}}}" };
    const dir = project(
      fleet({ w: { ...WRAPPED.w, argocd: { delivery: "helm" } } }, { ...wrapper("1.10.0"), ...held }),
    );
    const { files } = await compile(dir);
    const copies = ["prod", "test"].map((name) => parse(files.get(`apps/${name}/us/a/w.yaml`)).app.path);
    const dist = folder();
    writeTree(dist, Object.fromEntries(files));
    const renders = await Promise.all(copies.map((path) => helm("template", join(dist, path))));
    expect(renders).toEqual([
      expect.stringMatching(/"store".*\n.*"1.9.0"/),
      expect.stringMatching(/"store".*\n.*"1.10.0"/),
    ]);
  });

  it.each([
    [{ helm: "./w", dependencies: { stor: "1.9.0" } }, 'has no dependency "stor"'],
    [{ helm: "./w", dependencies: { store: "^1.9.0" } }, "an exact version"],
    [{ helm: "./w", dependencies: { store: "1.2.3" } }, "cannot fetch db 1.2.3"],
    [
      { helm: "db", repo: "https://charts.invalid", version: "1.0.0", dependencies: { a: "1.0.0" } },
      "is a folder",
    ],
  ])("chart: %j is refused at its line", async (chart, message) => {
    expect(await refused(fleet({ w: { chart } }, wrapper()))).toMatchObject([
      { at: { file: "config/defaults.yaml" }, message: expect.stringContaining(message) },
    ]);
  });
});
