import { expect, test } from "vitest";
import { diffOutputs } from "../../src/diff/diff.js";
import { deployment } from "../rules/support.js";
import { fleet } from "../sources/fleet.js";
import { compiled } from "../support/project.js";

const volumes = [{ name: "v", configMap: { name: "shared" } }];
const mount = (more) => ({ pod: { volumes }, volumeMounts: [{ name: "v", mountPath: "/etc/app", ...more }] });
const variable = (key) => ({ env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "shared", key } } }] });

/** One app reads the ConfigMap of another, whose key `a` changes. */
async function step(reads, settings, configMap = "shared") {
  const output = async (a) => {
    const apps = Object.fromEntries(
      ["web", "settings"].map((name) => [name, { chart: { manifests: name }, namespace: "apps" }]),
    );
    const files = await compiled({
      ...fleet(apps, settings),
      "web/web.yaml": deployment({ ...reads, metadata: { name: "web", namespace: "apps" } }),
      "settings/shared.yaml": {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: configMap },
        data: { a, b: "same" },
      },
    });
    return new Map(Object.entries(files));
  };
  const { restarts, warnings } = await diffOutputs(await output("old"), await output("new"));
  return { restarts: restarts.map(({ object }) => object), warnings: warnings.map(({ message }) => message) };
}

test.each([
  ["envFrom", { envFrom: [{ configMapRef: { name: "shared" } }] }],
  ["env", variable("a")],
  ["a subPath", mount({ subPath: "a" })],
])("a workload that reads it through %s rolls, or else the diff names it", async (_, reads) => {
  expect(await step(reads, { restartOnConfigChange: true })).toEqual({
    restarts: ["Deployment apps/web"],
    warnings: [],
  });
  expect(await step(reads, {})).toEqual({
    restarts: [],
    warnings: [expect.stringContaining("Deployment apps/web keeps the old value of ConfigMap shared")],
  });
});

test.each([
  ["another key", variable("b")],
  ["a volume, which follows the change", mount({})],
])("one that reads %s is left alone", async (_, reads) => {
  for (const restartOnConfigChange of [true, false])
    expect(await step(reads, { restartOnConfigChange })).toEqual({ restarts: [], warnings: [] });
});

test("the diff names it also if the ConfigMap is called like fleetc's own digest of hooks", async () => {
  const name = "fleetc-hooks-settings";
  const { warnings } = await step({ envFrom: [{ configMapRef: { name } }] }, {}, name);
  expect(warnings).toEqual([expect.stringContaining(`keeps the old value of ConfigMap ${name}`)]);
});
