import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { widgetCrd } from "../rules/support.js";
import { CLUSTER_PROGRAMS, schemalessCrd, startCluster } from "../support/cluster.js";
import { folder } from "../support/files.js";
import { byIdentity, HELMS, helmTemplate, parseObjects } from "../support/helm.js";
import { eventually, output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { compiled, project } from "../support/project.js";
import { crdFleet, EXTERNAL, NEWER_WIDGETS, SELF_APPLIED, SHARED, WIDGETS } from "./crd-charts.js";
import { appOf, errorsOf } from "./fleet.js";

const GADGETS = schemalessCrd("example.com/v1", "Gadget", "gadgets", { status: true });
const kindsOf = ({ objects }) => objects.map(({ kind }) => kind);

describe("crd()", () => {
  test("ships each CRD of a file as it is written, without a status or the app's labels", async () => {
    const generated = {
      ...GADGETS,
      metadata: { ...GADGETS.metadata, creationTimestamp: null },
      status: { conditions: [] },
    };
    const files = await compiled(
      crdFleet({ a: [`f.standardLabels(chart, "a"); ${SHARED}`, [WIDGETS, generated]] }),
    );
    for (const crd of [WIDGETS, GADGETS]) {
      const rendered =
        files[`clusters/test/us-east-1/one/a/10_customresourcedefinition_${crd.metadata.name}.yaml`];
      expect(parseObjects(rendered)).toEqual([crd]);
      expect(files[`helm/a/crds/${crd.metadata.name}.yaml`]).toBe(rendered);
    }
  });

  test("takes an object, and keeps what is empty in it", async () => {
    const spec = {
      default: {},
      required: [],
      properties: { a: { type: "string", default: "", description: "{{ no }}" } },
    };
    const app = await appOf(crdFleet({ a: [`f.crd(chart, ${JSON.stringify(widgetCrd(spec))});`] }));
    expect(app.objects[1]).toEqual(widgetCrd(spec));
  });

  test("grants a self-applied CRD's account just what it needs, and ships no copy", async () => {
    const app = await appOf(crdFleet({ a: [SELF_APPLIED] }));
    expect(kindsOf(app)).toEqual(["ServiceAccount", "ClusterRole", "ClusterRoleBinding"]);
    const onCrds = { apiGroups: ["apiextensions.k8s.io"], resources: ["customresourcedefinitions"] };
    expect(app.objects[1].rules).toEqual([
      { ...onCrds, verbs: ["create"] },
      { ...onCrds, verbs: ["get", "patch", "update"], resourceNames: ["widgets.example.com"] },
    ]);
    expect(app.crds).toEqual([{ mode: "self-applied", definition: WIDGETS, appliedBy: "a" }]);
  });

  test("adds no object for an external CRD", async () => {
    expect(kindsOf(await appOf(crdFleet({ a: [EXTERNAL] })))).toEqual(["ServiceAccount"]);
  });

  test.each([SHARED, SELF_APPLIED, EXTERNAL])("has objects checked against the schema: %s", async (code) => {
    const widget =
      'f.manifest(chart, { apiVersion: "example.com/v1", kind: "Widget", spec: { size: "big" } });';
    expect(await errorsOf(crdFleet({ a: [code + widget] }))).toEqual([
      expect.stringMatching(/size.*\[schema\]/),
    ]);
  });

  test("follows onlyIf() where it ships no copy", async () => {
    const clusters = { one: { apps: { a: { values: { wanted: false } } } } };
    const code = `if (values.wanted) ${SELF_APPLIED}`;
    const app = await appOf(crdFleet({ a: [code] }, { clusters }));
    expect([kindsOf(app), app.crds]).toEqual([["ServiceAccount"], []]);
  });

  const nullable = widgetCrd({ properties: { a: { type: "string", nullable: true, enum: ["a", null] } } });
  test.each([
    ["if (values.wanted) f.crd(chart, file);", "a shared CRD is under a condition"],
    ["f.crd(chart, { metadata: { name: f.release.name } });", "a CRD depends on values"],
    ['f.crd(chart, "widgets.yaml");', 'new URL("crd.yaml", import.meta.url)'],
    ['f.crd(chart, file, { mode: "owned" });', '"owned" is not a CRD mode'],
    ['f.crd(chart, file, { mode: "self-applied" });', "needs appliedBy"],
    [`f.crd(chart, ${JSON.stringify(nullable)});`, "has a null in a list"],
  ])("refuses a mistake at the chart's line (%#)", async (code, says) => {
    const errors = await errorsOf(crdFleet({ a: [code] }));
    expect(errors).toEqual([expect.stringContaining(says)]);
    expect(errors[0]).toMatch(/^charts\/a\/chart.ts:9:/);
  });

  test("reports a broken file at its own line", async () => {
    expect(await errorsOf({ ...crdFleet({ a: [SHARED] }), "charts/a/widgets.yaml": "a:\n\t- b\n" })).toEqual([
      expect.stringMatching(/^charts\/a\/widgets.yaml:2:1: invalid YAML/),
    ]);
  });
});

describe.skipIf(missing(...CLUSTER_PROGRAMS, ...HELMS))("on a real API server", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
  });
  afterAll(() => cluster?.stop());

  test.each(HELMS)("%s installs two releases that share a CRD, and removing one keeps it", async (helm) => {
    const definition = schemalessCrd(`${helm}.example.com/v1`, "Widget", "widgets");
    const widget = `f.manifest(chart, { apiVersion: "${helm}.example.com/v1", kind: "Widget" });`;
    const chart = join(folder(await compiled(crdFleet({ a: [SHARED + widget, definition] }))), "helm/a");
    const env = { KUBECONFIG: cluster.kubeconfig, KUBECACHEDIR: folder() };
    const run = (...args) => output(program(helm), [...args, `--namespace=${helm}`], { env });

    await run("install", "first", chart, "--create-namespace");
    await run("install", "second", chart);
    await run("uninstall", "first");
    const { items } = await cluster.get(definition.metadata.name, `--namespace=${helm}`);
    expect(items.map(({ metadata }) => metadata.name)).toEqual(["second"]);
  });

  test("a self-applied CRD's account can create and upgrade it, and can change no other", async () => {
    const { files, fleet } = await compile(project(crdFleet({ a: [SELF_APPLIED] })));
    const [{ objects }] = fleet.apps;
    const viaHelm = await helmTemplate(join(folder(Object.fromEntries(files)), "helm/a"), "", { name: "a" });
    expect(byIdentity(viaHelm)).toEqual(byIdentity(objects));

    await cluster.kubectl(["create", "namespace", "a"]);
    await cluster.apply([...objects, GADGETS]);
    const asAccount = "--as=system:serviceaccount:a:a";
    await eventually(() => cluster.apply([WIDGETS], asAccount), { timeout: 30_000 });
    await cluster.apply([NEWER_WIDGETS], asAccount);
    expect((await cluster.get("crd", "widgets.example.com", asAccount)).spec.versions).toEqual(
      NEWER_WIDGETS.spec.versions,
    );

    for (const call of [
      ["patch", "crd", "gadgets.example.com", "--type=merge", '--patch={"metadata":{"labels":{"a":"b"}}}'],
      ["delete", "crd", "widgets.example.com"],
    ]) {
      expect((await cluster.tryKubectl([...call, asAccount])).stderr).toContain("Forbidden");
    }
    const mayPatch = (name) =>
      cluster.tryKubectl(["auth", "can-i", "patch", `crd/${name}.example.com`, asAccount]);
    expect([(await mayPatch("widgets")).stdout, (await mayPatch("gadgets")).stdout]).toEqual([
      "yes\n",
      "no\n",
    ]);
  });
});
