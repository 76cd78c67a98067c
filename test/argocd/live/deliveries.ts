import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { EXAMPLE_APPS } from "../support.js";
import { asDeclared, cluster, deployedBy, find, gone, repository, synced, uids } from "./world.js";

const ACCOUNTS = { aws_account_id: "012345670123", rc_aws_account_id: "000000000042" };
const ALERT = "{{ $labels.pod }} down";

function region(delivery, { monitor = true, ...settings } = {}) {
  const account = (key) => (delivery === "helm" ? { fromCluster: key } : ACCOUNTS[key]);
  const app = EXAMPLE_APPS["kube-applier"];
  const kubeApplier = {
    ...app.values.kubeApplier,
    metrics: { serviceMonitor: { enabled: monitor } },
    deployment: {
      podAnnotations: { summary: ALERT },
      resources: { limits: { cpu: null }, requests: { cpu: "2000m" } },
    },
  };
  return {
    "both/us-east-1": {
      cloud: "aws",
      argocd: { delivery },
      aws: {
        messaging: "sqs",
        accountId: account("aws_account_id"),
        regionalAccountId: account("rc_aws_account_id"),
      },
      apps: { "kube-applier": { values: { kubeApplier }, ...settings } },
    },
  };
}

const HELM = { spec: { source: { helm: { releaseName: "kube-applier" } } } };
const RENDERED = { spec: { source: { path: "dist/clusters/both/us-east-1/mc01/kube-applier" } } };

export function deliveries() {
  test("both deliveries put equal objects on a cluster, and prune what leaves git", async () => {
    const repo = await repository();
    const deploy = async (regions, shape) =>
      deployedBy(await synced("kube-applier", await repo.commit(regions), shape));

    const first = await repo.commit(region("helm"));
    await cluster.apply([clusterSecret("both/us-east-1/mc01", { annotations: ACCOUNTS })]);
    await repo.apply("both/us-east-1.root.yaml");
    const byHelm = await deployedBy(await synced("kube-applier", first, HELM));

    const pod = byHelm.find(({ kind }) => kind === "Deployment").spec.template;
    expect(pod.spec.containers[0].args).toEqual(
      expect.arrayContaining([
        "--specs-table=arn:aws:dynamodb:us-east-1:000000000042:table/mc01-specs",
        "--sqs-queue-url=https://sqs.us-east-1.amazonaws.com/012345670123/mc01-specs-notifications",
      ]),
    );
    expect(pod.metadata.annotations.summary).toBe(ALERT);
    expect(pod.spec.containers[0].resources).toEqual({
      limits: { memory: "256Mi" },
      requests: { cpu: "2", memory: "128Mi" },
    });

    // Decommissioning empties the cluster, so the second delivery inherits no field from the first.
    const emptied = await synced(
      "kube-applier",
      await repo.commit(region("helm", { decommission: true })),
      RENDERED,
    );
    expect(emptied.status.resources).toBeUndefined();
    for (const kind of ["deployment", "clusterrolebinding", "namespace"]) await gone(kind, "kube-applier");

    const rendered = await deploy(region("rendered"), RENDERED);
    expect(rendered.map(({ kind }) => kind)).toContain("ServiceMonitor");
    expect(rendered.map(asDeclared)).toEqual(byHelm.map(asDeclared));

    const switched = await deploy(region("helm", { monitor: false }), HELM);
    expect(await find("servicemonitor", "kube-applier")).toBeUndefined();
    expect(uids(switched)).toEqual(uids(rendered.filter(({ kind }) => kind !== "ServiceMonitor")));
  });
}
