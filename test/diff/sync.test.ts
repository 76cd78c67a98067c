// What only shows across a cluster's apps or releases, or in how Argo CD applies a change.
import { describe, expect, it } from "vitest";
import { Project } from "../../src/base/project.js";
import { diffOutputs } from "../../src/diff/diff.js";
import { widgetCrd, yamlOf } from "../rules/support.js";
import { folder } from "../support/files.js";
import { missing } from "../support/programs.js";
import { diffObjects, diffOf, ids, object, tree, workload } from "./support.js";

const CLUSTER = "prod/us/mc01";
const rendered = (app, objects) => ({ [`clusters/${CLUSTER}/${app}/all.yaml`]: yamlOf(objects) });
const release = (app, objects, cluster = CLUSTER, values = {}) => ({
  [`helm/${app}/Chart.yaml`]: `apiVersion: v2\nname: ${app}\nversion: 1.0.0\n`,
  [`helm/${app}/templates/all.yaml`]: typeof objects === "string" ? objects : yamlOf(objects),
  [`values/${cluster}/${app}.yaml`]: values,
});
const note = object("v1", "ConfigMap");
const secret = (content) => object("v1", "Secret", content);
const messagesOf = (list, id) => list.filter((one) => one.id === id).map(({ message }) => message);

describe.for([
  ["rendered", rendered],
  ["helm", release],
])("under %s delivery", ([delivery, app]) => {
  const test = it.skipIf(delivery === "helm" && missing("helm"));

  test("a key that leaves stringData stays, and the risk says how to remove it", async () => {
    const [before, after] = [{ A: "plum-otter", OLD: "walks-far" }, { A: "plum-otter" }];
    const { risks, all } = await diffOf(
      app("shop", secret({ stringData: before })),
      app("shop", secret({ stringData: after })),
    );
    expect(messagesOf(risks, "key-stays")).toEqual([
      expect.stringContaining(`kubectl patch secret thing -n shop -p '{"data":{"OLD":null}}'`),
    ]);
    expect(all).not.toContain("walks-far");
  });

  test("pods that still read another app's Secret, ExternalSecret or ConfigMap are named when it goes", async () => {
    const placed = (one) => ({ ...one, metadata: { ...one.metadata, namespace: "shop" } });
    const external = object(
      "external-secrets.io/v1",
      "ExternalSecret",
      { spec: { target: { name: "thing" } } },
      "x",
    );
    const stays = object("v1", "ServiceAccount");
    const needed = async (given, source, replacement = []) => {
      const user = app("shop", workload({ envFrom: [source] }));
      const sides = [[given], replacement].map((objects) => ({
        ...app("base", [stays, ...objects.map(placed)]),
        ...user,
      }));
      return messagesOf((await diffOf(...sides)).risks, "still-needed");
    };
    const named = ["no longer comes from base or any other app, but is still used by Deployment shop/thing"];
    const secretRef = { name: "thing" };
    expect(await needed(note, { configMapRef: { name: "thing" } })).toEqual(named);
    expect(await needed(secret({}), { secretRef })).toEqual(named);
    expect(await needed(external, { secretRef })).toEqual(named);
    expect(
      await needed(external, { secretRef }, [{ ...external, spec: { target: { name: "other" } } }]),
    ).toEqual(named);
    expect(await needed(external, { secretRef }, [secret({})])).toEqual([]);
    expect(await needed(secret({}), { secretRef: { ...secretRef, optional: true } })).toEqual([]);
    expect(await needed(note, { secretRef })).toEqual([]);
  });

  test("an app that still uses a CRD or a Namespace is named when its provider drops it or goes", async () => {
    const given = [widgetCrd(), object("v1", "Namespace", {}, "shop")];
    const user = app("shop", object("example.com/v1", "Widget"));
    const before = { ...app("base", [note, ...given]), ...user };
    const needed = async (after) => messagesOf((await diffOf(before, after)).risks, "still-needed");
    const both = Array(2).fill("no longer comes from base or any other app, but is still used by shop");
    expect(await needed({ ...app("base", note), ...user })).toEqual(both);
    expect(await needed(user)).toEqual(both);
    expect(await needed({ ...app("other", given), ...user })).toEqual([]);
    expect(await needed(app("shop", note))).toHaveLength(1);
    expect(await needed(app("base", note))).toEqual([]);
  });
});

it("finds no risk in a key that goes, or that moves to data", async () => {
  const replaced = {
    metadata: { name: "thing", annotations: { "argocd.argoproj.io/sync-options": "Replace=true" } },
  };
  for (const [before, after] of [
    [{ data: { A: "YQ==" } }, {}],
    [{ stringData: { A: "a" } }, { data: { A: "YQ==" } }],
    [{ stringData: { A: "a" } }, replaced],
  ])
    expect((await diffObjects(secret(before), secret(after))).risks).toEqual([]);
});

it("reads Replace on the Application too, and Force only on the object", async () => {
  const risks = async (ofApplication, ofObject) => {
    const metadata = { name: "thing", annotations: { "argocd.argoproj.io/sync-options": ofObject } };
    const side = (type) => ({
      ...rendered("shop", secret({ metadata, type })),
      [`apps/${CLUSTER}/shop.yaml`]: { app: { name: "shop", syncPolicy: { syncOptions: ofApplication } } },
    });
    return ids((await diffOf(side("a"), side("b"))).risks);
  };
  expect(await risks(["Replace=true"], "Replace=false,Force=true")).toEqual([]);
  expect(await risks(["Force=true"], "Replace=true")).toEqual(["immutable-field"]);
});

it.skipIf(missing("helm"))("renders each of many releases, and counts them as it goes", async () => {
  const template = `${yamlOf(note)}{{- if or .Values.all (ne .Values.cluster "mc13") }}
---
${yamlOf(object("v1", "PersistentVolumeClaim"))}{{- end }}
`;
  const names = Array.from({ length: 21 }, (_, index) => `mc${index}`);
  const fleet = (all) =>
    tree(
      Object.assign(
        {},
        ...names.map((cluster) => release("db", template, `prod/us/${cluster}`, { all, cluster })),
      ),
    );
  const stages = [];
  const { risks } = await diffOutputs(fleet(true), fleet(false), {
    project: new Project(folder()),
    progress: (text) => stages.push(text),
  });
  expect(risks).toMatchObject([{ id: "removed", target: "prod/us/mc13" }]);
  expect(stages.at(-1)).toBe("Comparing: 42 of 42 renders");
});
