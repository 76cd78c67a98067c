import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  packageChart,
  pathWith,
  startHttpRepository,
  startOciRegistry,
} from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { HELMS } from "../support/helm.js";
import { missing } from "../support/programs.js";
import { project } from "../support/project.js";
import { appOf, demoChart, errorsOf, fleet, HELM_DELIVERY } from "../sources/fleet.js";

describe.skipIf(missing(...HELMS)).each(HELMS)("a chart in a repository, with %s", (helm) => {
  let charts, home;
  beforeAll(async () => {
    charts = await Promise.all(
      ["1.9.0", "1.10.0"].map((version) => packageChart(demoChart({}, { version }))),
    );
  });
  beforeEach(() => {
    home = folder({ "config/repositories.yaml": "not: [a list of repositories" });
    vi.stubEnv("PATH", pathWith(helm));
    vi.stubEnv("HELM_CONFIG_HOME", join(home, "config"));
    vi.stubEnv("HELM_CACHE_HOME", join(home, "cache"));
    vi.stubEnv("DOCKER_CONFIG", join(home, "docker"));
    return vi.unstubAllEnvs;
  });
  const from = ({ url }, version = "1.9.0", settings = {}) =>
    fleet({ app: { chart: { helm: "demo", repo: url, version } } }, settings);
  async function started(start, options = {}) {
    const repository = await start(charts, options);
    onTestFinished(repository.stop);
    return repository;
  }

  describe.each([
    ["HTTP", startHttpRepository],
    ["OCI", startOciRegistry],
  ])("over %s", (_, start) => {
    test("is fetched once, leaves the user's Helm alone, and then renders offline, new values too", async () => {
      const repository = await started(start);
      const dir = project(from(repository, "1.9.0", { clusters: { one: {}, two: {} } }));
      const before = readTree(home);
      const app = await appOf(dir);
      expect(app.objects[0].data.version).toBe("1.9.0");
      expect(app.source.helmLocation).toEqual({ repoURL: repository.url, chart: "demo", version: "1.9.0" });
      expect(repository.requests.filter((url) => /\.tgz$|manifests\/1.9.0/.test(url))).toHaveLength(1);
      expect(readTree(home)).toEqual(before);

      await repository.stop();
      expect((await appOf(dir)).objects).toEqual(app.objects);
      writeTree(dir, { "config/test/defaults.yaml": "apps: {app: {values: {greeting: offline}}}" });
      expect((await appOf(dir)).objects[0].data.values).toContain("offline");
    });

    test("takes a later layer's version, under either delivery", async () => {
      const clusters = { one: { apps: { app: { chart: { version: "1.10.0" } } } } };
      const app = await appOf(from(await started(start), "1.9.0", { clusters, ...HELM_DELIVERY }));
      expect(app.objects[0].data.version).toBe("1.10.0");
    });

    test("that is absent or out of reach is reported at its line", async () => {
      const repository = await started(start);
      const says = (version) =>
        `config/defaults.yaml:3:5: cannot fetch demo ${version} from ${repository.url}: `;
      expect(await errorsOf(from(repository, "3.0.0"))).toEqual([expect.stringContaining(says("3.0.0"))]);
      await repository.stop();
      expect(await errorsOf(from(repository))).toEqual([expect.stringContaining(says("1.9.0"))]);
    });
  });

  test("uses the user's registry login", async () => {
    const registry = await started(startOciRegistry, { login: "reader:secret" });
    expect(await errorsOf(from(registry))).toEqual([expect.stringContaining("helm registry login")]);
    const auths = { [registry.host]: { auth: btoa("reader:secret") } };
    writeTree(home, { "config/registry/config.json": JSON.stringify({ auths }) });
    expect((await appOf(from(registry))).objects).toHaveLength(1);
  });

  test("is shared between projects through FLEETC_CACHE", async () => {
    const repository = await started(startHttpRepository);
    vi.stubEnv("FLEETC_CACHE", folder());
    await appOf(from(repository));
    await repository.stop();
    const other = project(from(repository));
    expect((await appOf(other)).objects).toHaveLength(1);
    expect(readdirSync(other)).toEqual(["config"]);
  });
});
