import { describe, expect, test, vi } from "vitest";
import { demoChart, errorsOf, vendored } from "../sources/fleet.js";
import { missing, PATH } from "../support/programs.js";
import { compiled } from "../support/project.js";
import { casesFor, configMap, object, service, widgetCrd, yamlOf } from "./support.js";

const { raises, accepts } = casesFor("duplicate-object");
const role = (namespace) =>
  object("rbac.authorization.k8s.io/v1", "ClusterRole", { metadata: { namespace } });
const autoscaler = (version) => object(`autoscaling/${version}`, "HorizontalPodAutoscaler");
const job = object("batch/v1", "Job", { metadata: { name: undefined, generateName: "migrate-" } });
const relabelled = (crd) => ({ ...crd, metadata: { ...crd.metadata, labels: { app: "other" } } });

raises("with other content", [configMap({ a: "1" }), configMap({ a: "2" })], "metadata.name");
raises("in two versions", [autoscaler("v1"), autoscaler("v2")], "metadata.name");
raises("cluster-scoped, whatever the namespace says", [role("a"), role("b")], "metadata.name");
raises("CRDs that differ", [widgetCrd(), widgetCrd({ required: ["size"] })], "metadata.name", {
  says: "differently",
});
accepts("one CRD under two apps' labels", [widgetCrd(), relabelled(widgetCrd())]);
accepts("two namespaces", [configMap(), configMap({}, { namespace: "other" })]);
accepts("one kind name in two groups", [service(), object("serving.knative.dev/v1", "Service")]);
accepts("generated names", [job, job]);
accepts("a copy that is a hook", [
  configMap(),
  configMap({}, { annotations: { "helm.sh/hook": "pre-install" } }),
]);
raises("and says where the first is", [configMap(), configMap()], "metadata.name", { says: "<stdin>:4:3" });

describe.skipIf(missing("helm"))("in one Helm chart", () => {
  vi.stubEnv("PATH", PATH);
  const chart = (first = {}, second = {}) =>
    demoChart({
      "templates/first.yaml": yamlOf(configMap({ copy: "first" }, { annotations: first })),
      "templates/second.yaml": yamlOf(configMap({ copy: "last" }, { annotations: second })),
    });
  const BOTH = "renders it twice, in demo/templates/first.yaml and demo/templates/second.yaml";

  test("both templates are named, also for hooks that differ", async () => {
    const hooks = chart({ "helm.sh/hook": "pre-upgrade" }, { "helm.sh/hook": "post-upgrade" });
    for (const files of [chart(), hooks])
      expect(await errorsOf(vendored(files))).toEqual([expect.stringContaining(BOTH)]);
  });

  test("the last one wins once the rule is suppressed", async () => {
    const files = await compiled(vendored(chart(), "    suppress: {duplicate-object: It runs today.}\n"));
    expect(
      Object.values(files)
        .join()
        .match(/copy: \w+/g),
    ).toEqual(["copy: last"]);
  });
});
