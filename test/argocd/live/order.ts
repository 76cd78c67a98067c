import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { schemalessCrd } from "../../support/cluster.js";
import { claim, manifest, plainApps } from "../support.js";
import { api, pathOf } from "./api.js";
import { application, cluster, find, repository, synced, until } from "./world.js";

const configMap = (name) => manifest("v1", "ConfigMap", name);

/** A claim is Progressing until it is bound, and nothing here binds one. */
const bind = (name, namespace) =>
  api(cluster, `${pathOf("persistentvolumeclaim", name, namespace)}/status`, { status: { phase: "Bound" } });

/** Resolves once the set has seen that each app is in the state given for it. */
const rolloutIs = (set, states) =>
  until(async () => {
    const { applicationStatus } = (await find("applicationset", set, "argocd")).status;
    expect(Object.fromEntries(applicationStatus.map((one) => [one.application, one.status]))).toMatchObject(
      states,
    );
  });

export function order() {
  test.each(["branch", "pin"])("an app waits until its dependency is healthy, on a %s", async (kind) => {
    const repo = await repository();
    const [db, web, manual] = ["db", "web", "manual"].map((name) => `${name}-${kind}`);
    const commit = (settings, git = {}) => {
      const { apps, files } = plainApps(
        { [db]: [claim("data")], [web]: [configMap("web")], [manual]: [configMap("manual")] },
        { [manual]: { argocd: { syncPolicy: { automated: null } } }, ...settings },
      );
      return repo.commit({ [`order/${kind}`]: { apps, git, argocd: { ordered: true } } }, files);
    };
    const revision = await commit({ [web]: { dependsOn: [db] } });
    // The pin holds the order of its own commit, though the branch has since turned it round.
    if (kind === "pin") await commit({ [db]: { dependsOn: [web] } }, { revision });
    await cluster.apply([clusterSecret(`order/${kind}/mc01`)]);
    await repo.apply(`order/${kind}`);

    await synced(db, revision, { status: { health: { status: "Progressing" } } });
    await until(async () => expect((await application(web)).status.sync.status).toBe("OutOfSync"));
    await rolloutIs(`fleet.order.${kind}`, { [db]: "Progressing", [web]: "Waiting" });
    expect((await application(web)).status.operationState).toBeUndefined();

    await bind("data", db);
    await synced(web, revision);
    expect(await find("configmap", "web", web)).toBeDefined();
    expect((await application(manual)).status.operationState).toBeUndefined();
  });

  test("apps that need each other's CRDs both sync, and a later commit prunes", async () => {
    const repo = await repository();
    const crd = (kind) => schemalessCrd("circle.example.com/v1", kind, `${kind.toLowerCase()}s`);
    const resource = (kind) => manifest("circle.example.com/v1", kind, "one");
    const commit = (last) => {
      const { apps, files } = plainApps({
        hen: [crd("Hen"), resource("Egg")],
        egg: [crd("Egg"), resource("Hen")],
        farm: [resource("Hen"), configMap(last)],
      });
      return repo.commit({ "order/circle": { apps, argocd: { ordered: true } } }, files);
    };
    const first = await commit("old");
    await cluster.apply([clusterSecret("order/circle/mc01")]);
    await repo.apply("order/circle");
    const labelled = (step) => ({ metadata: { labels: { "fleetc.dev/step": step } } });
    await Promise.all([synced("hen", first, labelled("1")), synced("egg", first, labelled("1"))]);
    await synced("farm", first, labelled("2"));

    await synced("farm", await commit("new"));
    expect(await find("configmap", "old", "farm")).toBeUndefined();
  });
}
