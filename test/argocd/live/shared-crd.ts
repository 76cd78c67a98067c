import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { schemalessCrd } from "../../support/cluster.js";
import { application, cluster, find, gone, repository, synced, uids, until } from "./world.js";

const CHART = `import * as f from "fleetc";
export default f.chart({
  description: "Ships a CRD, and one object of its kind.",
  build(chart) {
    f.crd(chart, ${JSON.stringify(schemalessCrd("example.com/v1", "Widget", "widgets"))});
    f.manifest(chart, { apiVersion: "example.com/v1", kind: "Widget" });
  },
});`;

export function sharedCrd() {
  test("two apps that ship one CRD both sync, and removing them keeps the CRD and its objects", async () => {
    const repo = await repository();
    const commit = (apps) =>
      repo.commit(
        { "crds/one": { apps } },
        { "charts/widgets/chart.ts": CHART, "charts/widgets/values.schema.json": '{"type": "object"}' },
      );
    const [left, right] = ["rendered", "helm"].map((delivery) => ({
      chart: "widgets",
      argocd: { delivery },
    }));

    const first = await commit({ left, right });
    await cluster.apply([clusterSecret("crds/one/mc01")]);
    await repo.apply("crds/one");
    for (const name of ["left", "right"]) {
      const { status } = await synced(name, first);
      expect(status.resources.map(({ kind }) => kind)).toEqual(["CustomResourceDefinition", "Widget"]);
      expect(status.conditions).toBeUndefined();
    }
    await cluster.apply([
      { apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "mine", namespace: "left" } },
    ]);
    const survivors = () =>
      Promise.all([find("customresourcedefinition", "widgets.example.com"), find("widget", "mine", "left")]);
    const before = uids(await survivors());

    const second = await commit({ left: { decommission: true }, right });
    await Promise.all([synced("left", second), synced("right", second)]);
    expect(await find("widget", "left")).toBeUndefined();
    expect(await find("widget", "right")).toBeDefined();

    await synced("right", await commit({ right: { decommission: true } }));
    await gone("application", "left", "argocd");
    expect(await find("widget", "right")).toBeUndefined();
    expect(uids(await survivors())).toEqual(before);
  });

  test("turning output.shareCrds on and off deletes nothing, and a pin keeps its own CRD", async () => {
    const repo = await repository();
    const crd = (plural, note) => {
      const { metadata, ...rest } = schemalessCrd(
        "once.example.com/v1",
        plural.replace(/^./, (first) => first.toUpperCase()).slice(0, -1),
        plural,
      );
      return { ...rest, metadata: { ...metadata, annotations: { note } } };
    };
    const commit = (shareCrds, note, more = {}) =>
      repo.commit(
        {
          "once/one": {
            output: { shareCrds },
            apps: { gears: { chart: { manifests: "gears" } }, cogs: { chart: { manifests: "cogs" } } },
            ...more,
          },
        },
        {
          "gears/crd.yaml": crd("gears", note),
          "gears/gear.yaml": { apiVersion: "once.example.com/v1", kind: "Gear", metadata: { name: "gears" } },
          "cogs/crd.yaml": crd("cogs", note),
        },
      );
    const all = () =>
      Promise.all([
        find("gear", "gears"),
        ...["gears", "cogs"].map((plural) => find("customresourcedefinition", `${plural}.once.example.com`)),
      ]);
    const settled = (id, shape) => Promise.all(["gears", "cogs"].map((name) => synced(name, id, shape)));
    const noted = (note) =>
      until(async () =>
        expect((await all()).slice(1).map(({ metadata }) => metadata.annotations.note)).toEqual([note, note]),
      );

    const first = await commit(false, "one");
    await cluster.apply([clusterSecret("once/one/mc01")]);
    await repo.apply("once/one");
    await settled(first);
    const before = uids(await all());

    const shared = { spec: { sources: [{}, { path: "dist/crds" }] } };
    const second = await commit(true, "one");
    await settled(second, shared);
    await until(async () => {
      const { sync, resources } = (await application("gears")).status;
      expect([sync.revisions, resources.map(({ kind }) => kind).sort()]).toEqual([
        [second, second],
        ["CustomResourceDefinition", "Gear"],
      ]);
    });
    await commit(true, "two");
    await noted("two");

    await commit(true, "three", { git: { revision: second } });
    await repo.apply("once/one");
    await noted("one");

    const last = await commit(false, "four");
    await repo.apply("once/one");
    await settled(last, { spec: { source: {} } });
    await noted("four");
    expect(uids(await all())).toEqual(before);
  });
}
