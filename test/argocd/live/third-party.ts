import { expect, test, vi } from "vitest";
import { configMap, demoChart, under } from "../../sources/fleet.js";
import { clusterSecret } from "../../support/argocd.js";
import {
  packageChart,
  pathWith,
  startHttpRepository,
  startOciRegistry,
} from "../../support/chart-repository.js";
import { cluster, find, repository, synced, tls } from "./world.js";

const CHART = demoChart({
  "values.yaml": "greeting: hello\nremoved: default\n",
  "templates/capabilities.yaml": configMap(
    "capabilities",
    '{minor: "{{ .Capabilities.KubeVersion.Minor }}", gadgets: "{{ .Capabilities.APIVersions.Has "example.com/v1/Gadget" }}"}',
  ),
});

export function thirdParty() {
  test("a chart from a repository, a registry or a folder gives the same objects in both deliveries", async (context) => {
    vi.stubEnv("PATH", pathWith("helm"));
    const packaged = await packageChart(CHART);
    const [http, oci] = await Promise.all([
      startHttpRepository([packaged]),
      startOciRegistry([packaged], { tls }),
    ]);
    for (const { stop } of [http, oci]) context.onTestFinished(stop);

    const app = (delivery, chart) => ({
      chart,
      argocd: { delivery },
      values: {
        removed: null,
        alert: "{{ $labels.pod }} down",
        account: delivery === "helm" ? { fromCluster: "account" } : "007",
      },
    });
    const from = ({ url }) => ({ helm: "demo", repo: url, version: "1.0.0" });
    const apps = {
      "http-rendered": app("rendered", from(http)),
      "http-helm": app("helm", from(http)),
      "oci-helm": app("helm", from(oci)),
      "folder-helm": app("helm", { helm: "./vendor/demo" }),
    };
    const fleet = (more = {}) => ({
      "charts/one": {
        kubernetes: { version: "1.31", apiVersions: ["example.com/v1/Gadget"] },
        apps: { ...apps, ...more },
      },
    });
    const repo = await repository("sub folder");
    const commit = await repo.commit(fleet(), under("vendor/demo", CHART));
    await cluster.apply([clusterSecret("charts/one/mc01", { annotations: { account: "007" } })]);
    await repo.apply("charts/one");

    for (const name of Object.keys(apps)) {
      await synced(name, commit);
      const { data } = await find("configmap", `${name}-demo`, name);
      expect(JSON.parse(data.values), name).toEqual({
        greeting: "hello",
        alert: "{{ $labels.pod }} down",
        account: "007",
      });
      expect((await find("configmap", "capabilities", name)).data, name).toEqual({
        minor: "31",
        gadgets: "true",
      });
    }

    // From two sources to one.
    const emptied = { "http-helm": { ...apps["http-helm"], decommission: true } };
    await synced("http-helm", await repo.commit(fleet(emptied), under("vendor/demo", CHART)));
    expect(await find("configmap", "http-helm-demo", "http-helm")).toBeUndefined();
  });
}
