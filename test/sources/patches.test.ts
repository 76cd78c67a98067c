import { expect, test, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { fleetFiles } from "../argocd/support.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf, project } from "../support/project.js";
import { appOf, configMap, demoChart, errorsOf, fleet, HELM_DELIVERY, vendored } from "./fleet.js";

const DEPLOYMENT = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {old: x}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      tolerations: [{key: a}]
      containers:
        - name: web
          image: nginx:1
          args: [a, b]
          env: [{name: A, value: a}, {name: B, value: b}]
          ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]
        - {name: side, image: side:1}
`;
const CUSTOM = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: pools.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Pool, plural: pools}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            members:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [id]
              items: {type: object, required: [id], properties: {id: {type: string}, size: {type: integer}}}
---
{apiVersion: example.com/v1, kind: Pool, metadata: {name: p}, members: [{id: a, size: 1}, {id: b, size: 1}]}
`;

/** The first patch is on line 5. */
const patched = (...patches) => ({
  ...fleet(
    `  app:\n    chart: {manifests: plain}\n    patches:\n${patches.map((one) => `      - ${one}`).join("\n")}`,
  ),
  "plain/all.yaml": [DEPLOYMENT, CUSTOM, configMap("settings", "{a: b}")].join("\n---\n"),
});
const inPod = (spec) => `{target: {kind: Deployment, name: web}, merge: {spec: {template: {spec: ${spec}}}}}`;
const objectOf = async (files, kind) => (await appOf(files)).objects.find((object) => object.kind === kind);

test("merge goes by Kubernetes' keys, replaces other lists, and removes with null", async () => {
  const web =
    "{name: web, args: [c], env: [{name: A, $patch: delete}, {name: C, value: '${fleet.cluster}'}], ports: [{containerPort: 53, name: dns}], resources: {limits: {cpu: 2000m}}}";
  const { metadata, spec } = await objectOf(
    patched(
      inPod(`{tolerations: [{key: b}], containers: [${web}]}`),
      "{target: {kind: Deployment}, merge: {metadata: {labels: {old: null, new: x}}}}",
    ),
    "Deployment",
  );
  expect(metadata.labels).toEqual({ new: "x" });
  expect(spec.template.spec).toEqual({
    tolerations: [{ key: "b" }],
    containers: [
      {
        name: "web",
        image: "nginx:1",
        args: ["c"],
        env: [
          { name: "C", value: "one" },
          { name: "B", value: "b" },
        ],
        ports: [
          { containerPort: 53, name: "dns" },
          { containerPort: 53, protocol: "UDP" },
        ],
        resources: { limits: { cpu: "2" } },
      },
      { name: "side", image: "side:1" },
    ],
  });
});

test("a custom resource's lists merge by its CRD's keys", async () => {
  const pool = await objectOf(
    patched("{target: {kind: Pool, name: p}, merge: {members: [{id: b, size: 2}]}}"),
    "Pool",
  );
  expect(pool.members).toEqual([
    { id: "a", size: 1 },
    { id: "b", size: 2 },
  ]);
});

test.skipIf(missing("helm"))(
  "a cluster whose chart ships no CRD does not get another's merged list",
  async () => {
    vi.stubEnv("PATH", PATH);
    const [crd, pool] = CUSTOM.replace("{name: p}", "{name: p, namespace: app}").split("---");
    const chart = demoChart({ "templates/values.yaml": `{{ if .Values.crd }}${crd}{{ end }}\n---${pool}` });
    const clusters = { one: { apps: { app: { values: { crd: true } } } }, two: {} };
    const patches = "    patches: [{target: {kind: Pool}, merge: {members: [{id: c}]}}]";
    const { apps } = (await compile(project(vendored(chart, patches, { clusters })))).fleet;
    const members = apps.map(({ objects }) => objects.find(({ kind }) => kind === "Pool").members);
    expect(members.map(({ length }) => length)).toEqual([3, 1]);
  },
);

test("json and delete apply in order", async () => {
  const files = patched(
    "{target: {kind: ConfigMap, name: settings}, json: [{op: move, from: /data/a, path: /data/c}]}",
    "{target: {kind: Deployment, name: web}, delete: true}",
  );
  expect((await objectOf(files, "ConfigMap")).data).toEqual({ c: "b" });
  expect(await objectOf(files, "Deployment")).toBeUndefined();
});

test("a finding is at the patch that caused it, and otherwise at the manifest", async () => {
  const problems = await problemsOf({
    ...patched(inPod("{hostNetwrok: true}")),
    "config/defaults.d/policy.yaml": "policy: {images: {requireDigest: true}}",
  });
  expect(problems.find(({ rule }) => rule === "schema").at).toMatchObject({
    file: "config/defaults.yaml",
    line: 5,
  });
  expect(problems.find(({ rule }) => rule === "image-unpinned").at.file).toBe("plain/all.yaml");
});

test.each([
  ["{target: {kind: Deployment, name: webb}, delete: true}", /matches no object[^]*"web"/],
  ["{target: {kind: Deploymnet}, delete: true}", /matches no object[^]*"Deployment"/],
  ["{target: {kind: Deployment}}", /exactly one of merge, json and delete/],
  [
    "{target: {kind: Deployment}, json: [{op: replace, path: /spec/paused, value: true}]}",
    /replace \/spec\/paused: .*does not exist/,
  ],
  [
    "{target: {kind: Deployment}, json: [{op: remove, path: /metadata/name}]}",
    /name or namespace is missing/,
  ],
  [inPod("{containers: [{image: x}]}"), /has no name, by which that list merges/],
  [inPod("{containers: [{name: gone, $patch: delete}]}"), /no item has the name "gone"/],
  [inPod("{containers: [{name: web, $patch: replace}]}"), /would make kubectl drop the whole list/],
  [inPod("{$retainKeys: [containers], hostname: a}"), /\$retainKeys must list every key/],
])("%s is refused at its line", async (patch, says) => {
  const errors = await errorsOf(patched(patch));
  expect(errors).toEqual([expect.stringMatching(says)]);
  expect(errors[0]).toMatch(/^config\/defaults.yaml:5:/);
});

test("helm delivery takes no patch", async () => {
  const apps = { echo: { patches: [{ target: { kind: "ConfigMap" }, delete: true }] } };
  expect(await errorsOf(fleetFiles({ "test/one": { ...HELM_DELIVERY, apps } }))).toEqual([
    expect.stringContaining("cannot apply where Argo CD renders"),
  ]);
});
