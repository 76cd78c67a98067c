// An app's objects are those that Helm gives on the chart's own folder. PROPERTY_SCALE and PROPERTY_SEED try more.
import { copyFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { bytesOf } from "../../src/base/files.js";
import { renderFleet } from "../../src/compile/render.js";
import { fleet } from "../sources/fleet.js";
import { folder, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { HELMS } from "../support/helm.js";
import { run } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { SCENES, writeScene } from "./law/charts.js";
import { copyOf, KUBE_VERSION, plainHelm } from "./law/compare.js";

const SEED = Number(process.env.PROPERTY_SEED ?? 23);
const RUNS = 12 * Number(process.env.PROPERTY_SCALE ?? 1);

/** fleetc sets a namespace, and adds annotations for Argo CD. A CRD that several aliases ship counts once. */
const essence = (objects) =>
  objects && Object.fromEntries(objects.map(({ metadata, data }) => [metadata.name, data ?? "a CRD"]));

/** One cluster for each way to the chart and each delivery. */
function configFor(root, revision, values) {
  const charts = { folder: { helm: "./web" }, git: { git: `file://${root}`, revision, path: "web" } };
  const clusters = Object.entries(charts).flatMap(([name, chart]) =>
    ["rendered", "helm"].map((delivery) => [
      `${name}-${delivery}`,
      { apps: { app: { chart, argocd: { delivery } } } },
    ]),
  );
  const files = fleet(
    { app: { valuesFiles: ["values.yaml"] } },
    { clusters: Object.fromEntries(clusters), kubernetes: { version: KUBE_VERSION } },
  );
  return {
    ...files,
    "config/test/us-east-1.yaml": stringify(files["config/test/us-east-1.yaml"]),
    "values.yaml": stringify(values),
  };
}

afterEach(() => vi.unstubAllEnvs());

describe.skipIf(missing(...HELMS)).each(HELMS)("with %s", (name) => {
  test(
    "generated charts give Helm's objects, from a folder and from git, in both deliveries",
    async () => {
      const helm = program(name);
      vi.stubEnv("FLEETC_HELM", helm);
      const outcomes = { rendered: 0, refused: 0 };
      for (const scene of fc.sample(SCENES, {
        seed: SEED + HELMS.indexOf(name),
        numRuns: RUNS,
        unbiased: true,
      })) {
        const root = folder();
        await writeScene(root, scene, helm);
        if (scene.hasLock) {
          const updated = join(copyOf(root), "web");
          await run(helm, ["dependency", "update", "--skip-refresh", updated]);
          if (existsSync(join(updated, "Chart.lock")))
            copyFileSync(join(updated, "Chart.lock"), join(root, "web/Chart.lock"));
        }
        const expected = essence(await plainHelm(helm, join(copyOf(root), "web"), scene.values));

        git(root, "init");
        writeTree(root, configFor(root, commit(root), scene.values));
        const problems = [];
        const { apps } = await renderFleet(root, {}, problems);
        const label = JSON.stringify({ scene, problems });
        outcomes[expected ? "rendered" : "refused"]++;
        expect(apps.length, label).toBe(expected ? 4 : 0);
        for (const { objects, delivery, source, helmValues } of apps) {
          const ofChart = objects.filter(({ metadata }) => !metadata.name.startsWith("fleetc-hooks-"));
          expect(essence(ofChart), label).toEqual(expected);
          if (delivery !== "helm") continue;
          const dist = folder(
            Object.fromEntries([...source.helmFiles()].map(([path, content]) => [path, bytesOf(content)])),
          );
          expect(
            essence(await plainHelm(helm, join(dist, source.helmLocation.path), helmValues)),
            label,
          ).toEqual(expected);
        }
      }
      expect(outcomes.rendered).toBeGreaterThan(RUNS / 2);
    },
    RUNS * 15_000,
  );
});
