import { expect, test } from "vitest";
import { clusterSecret } from "../../support/argocd.js";
import { echo } from "../support.js";
import { application, cluster, find, generatedBy, gone, repository, synced, until } from "./world.js";

const version = async (name) => (await find("configmap", name)).data.version;

export function revisions() {
  test("a change reaches the region that follows the branch, and a pinned one when its pin moves", async () => {
    const repo = await repository("teams/platform $HOME");
    const helm = { argocd: { delivery: "helm" } };
    const fleet = (number, git = {}) => ({
      "pins/moving": { apps: { moving: echo({ version: `${number}` }) } },
      "pins/held": {
        git,
        apps: {
          held: echo({ version: `${number}` }),
          "held-helm": echo({ version: `${number}` }, helm),
          ...(number === 1 ? { "held-old": echo() } : { "held-new": echo() }),
        },
      },
    });
    const first = await repo.commit(fleet(1));
    await cluster.apply([clusterSecret("pins/moving/mc01"), clusterSecret("pins/held/mc01")]);
    const pin = await repo.commit(fleet(1, { revision: first }));
    for (const region of ["moving", "held"]) await repo.apply(`pins/${region}.root.yaml`);
    await Promise.all([synced("moving", pin), synced("held", first), synced("held-helm", first)]);
    expect(await version("moving")).toBe("1");

    const second = await repo.commit(fleet(2, { revision: first }));
    await Promise.all([synced("moving", second), synced("fleet.pins.held", second)]);
    expect(await version("moving")).toBe("2");
    await Promise.all([synced("held", first), synced("held-helm", first)]);
    expect([await version("held"), await version("held-helm")]).toEqual(["1", "1"]);
    await until(async () => {
      const { metadata } = await find("applicationset", "fleet.pins.held", "argocd");
      expect(metadata.annotations).not.toHaveProperty(["argocd.argoproj.io/application-set-refresh"]);
    });
    expect(await generatedBy("fleet.pins.held")).toEqual(["held", "held-helm", "held-old"]);

    await repo.commit(fleet(2, { revision: second }));
    for (const name of ["held", "held-helm", "held-new"]) await synced(name, second);
    expect([await version("held"), await version("held-helm")]).toEqual(["2", "2"]);
    // An app that is removed in one step is orphaned.
    await gone("application", "held-old", "argocd");
    expect(await find("configmap", "held-old")).toBeDefined();
  });

  test("a region with no apps is in order, before its first app and after its last", async () => {
    const repo = await repository();
    const upToDate = () =>
      until(async () => {
        const { status } = await find("applicationset", "fleet.bare.one", "argocd");
        expect(status.conditions).toContainEqual(
          expect.objectContaining({ type: "ResourcesUpToDate", status: "True" }),
        );
      });
    const first = await repo.commit({ "bare/one": {} });
    await cluster.apply([clusterSecret("bare/one/mc01")]);
    await repo.apply("bare/one.root.yaml");
    await synced("fleet.bare.one", first);
    await upToDate();

    await synced("brief", await repo.commit({ "bare/one": { apps: { brief: echo() } } }));
    expect(await find("configmap", "brief")).toBeDefined();
    await synced(
      "brief",
      await repo.commit({ "bare/one": { apps: { brief: echo({}, { decommission: true }) } } }),
    );
    expect(await find("configmap", "brief")).toBeUndefined();

    await repo.commit({ "bare/one": {} });
    await until(async () => expect(await application("brief")).toBeUndefined());
    await upToDate();
  });
}
