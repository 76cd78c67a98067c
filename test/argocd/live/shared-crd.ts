import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { schemalessCrd } from "../../support/cluster.js";
import { cluster, find, gone, repository, synced, uids } from "./world.js";

const CHART = `import * as f from "fleetc";
export default f.defineChart({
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
}
