import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { echo } from "../support.js";
import { application, cluster, find, generatedBy, gone, repository, synced, until } from "./world.js";

const AWKWARD = 'a,b=c "quoted" \\ $ARGOCD_APP_NAME {{ .name }} <&> é 🚀\nno: [1]\n';

export function secrets() {
  test("a missing or empty annotation is an error, and any other arrives as text", async () => {
    const repo = await repository();
    const values = {
      data: {
        fixed: "no",
        "a.b": { fromCluster: "example.com/text" },
        host: "db.${fleet.aws.accountId}.{{ x }}",
      },
      items: [{ size: 25000000, on: false, id: { fromCluster: "account" } }],
    };
    const commit = await repo.commit({
      "late/one": {
        argocd: { delivery: "helm" },
        aws: { accountId: { fromCluster: "account" } },
        apps: { late: { chart: "echo", values } },
      },
    });
    const annotate = (annotations) => cluster.apply([clusterSecret("late/one/mc01", { annotations })]);
    const failsFor = (annotation) =>
      until(async () => {
        const { status } = await find("applicationset", "fleet.late.one", "argocd");
        expect(status.conditions.find(({ type }) => type === "ErrorOccurred")).toMatchObject({
          status: "True",
          message: expect.stringContaining(
            `late needs the annotation ${annotation} on the Secret of cluster late/one/mc01`,
          ),
        });
      });

    await annotate(undefined);
    await repo.apply("late/one");
    await failsFor("account");
    await annotate({ account: "007", "example.com/text": "" });
    await failsFor("example.com/text");
    expect(await application("late")).toBeUndefined();

    await annotate({ account: "007", "example.com/text": AWKWARD });
    await synced("late", commit);
    const deployed = await find("configmap", "late");
    expect(deployed.data).toEqual({ fixed: "no", "a.b": AWKWARD, host: "db.007.{{ x }}" });
    expect(JSON.parse(deployed.metadata.annotations.items)).toEqual([
      { size: 25000000, on: false, id: "007" },
    ]);

    await annotate({ "example.com/text": AWKWARD });
    await failsFor("account");
    await synced("late", commit);
    expect(await find("configmap", "late")).toEqual(deployed);
  });

  test("only a cluster's own Secret gets its apps, and deleting it deletes no workload", async () => {
    const repo = await repository();
    const apps = { kept: echo(), fleeting: echo({}, { argocd: { preserveResourcesOnDeletion: false } }) };
    const commit = await repo.commit({ "match/one": { apps }, "match/two": { apps: { other: echo() } } });
    // A match with any of the last three would make two Applications of one name, and the set would make neither.
    const ids = ["match/one/mc01", "match/one/mc02", "match/two/mc01", "elsewhere/one/mc01"];
    await cluster.apply(ids.map((id) => clusterSecret(id)));
    await repo.apply("match/one");
    await Promise.all([synced("kept", commit), synced("fleeting", commit)]);
    expect(await generatedBy("fleet.match.one")).toEqual(["fleeting", "kept"]);
    const before = await find("configmap", "kept");

    await cluster.kubectl(["delete", "secret", "match.one.mc01", "-n", "argocd"]);
    await until(async () => expect(await generatedBy("fleet.match.one")).toEqual([]));
    await gone("configmap", "fleeting");
    expect(await find("configmap", "kept")).toEqual(before);
  });
}
