import { expect, test } from "vitest";
import { verdicts } from "../terraform/agent.js";
import { fleet } from "../sources/fleet.js";

const pod = (volume, readOnly) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "web" },
  spec: {
    containers: [
      { name: "web", image: "web:1.0.0", volumeMounts: [{ name: "files", mountPath: "/files", readOnly }] },
    ],
    volumes: [{ name: "files", ...volume }],
  },
});
const policy = { rules: { "container-not-hardened": "off", "image-unpinned": "off" } };
const typed = (object) => ({
  ...fleet({ web: {} }, { policy }),
  "charts/web/chart.ts": `import * as f from "fleetc";
export default f.chart({ description: "Serves.", build: (chart) => void f.manifest(chart, ${JSON.stringify(object)}) });`,
});
const SECRET = { secret: { secretName: "key" } };

test.each([
  [SECRET, undefined],
  [SECRET, false],
  [{ projected: { sources: [{ secret: { name: "key" } }] } }, undefined],
])("warning: %j with readOnly %s", async (volume, readOnly) => {
  expect(await verdicts(typed(pod(volume, readOnly)))).toEqual([
    'warning secret-mount-writable: Pod web/web: container "web" mounts the Secret volume "files" without readOnly',
  ]);
});

test.each([
  ["readOnly", typed(pod(SECRET, true))],
  ["a ConfigMap", typed(pod({ configMap: { name: "settings" } }))],
  [
    "other people's manifests",
    { ...fleet({ web: { chart: { manifests: "./web.yaml" } } }, { policy }), "web.yaml": pod(SECRET) },
  ],
])("silent: %s", async (_, files) => {
  expect(await verdicts(files)).toEqual([]);
});
