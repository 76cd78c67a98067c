import { expect, test } from "vitest";
import { appProject, clusterSecret } from "../../support/argocd.js";
import { output } from "../../support/processes.js";
import { echo } from "../support.js";
import { application, cluster, find, generatedBy, patch, repository, spoke, synced, until } from "./world.js";

export function hub() {
  test("a hub serves two clusters, and pins one without replacing its Applications", async () => {
    const repo = await repository();
    const long = "a".repeat(53);
    const fleet = (version, git = {}) => ({
      "hub/one": {
        argocd: { topology: "hub" },
        clusters: {
          prod: { role: "management", apps: { "api-eu": echo({ version }) } },
          "eu-prod": { role: "management", git, apps: { api: echo({ version }), [long]: echo() } },
        },
      },
    });
    const first = await repo.commit(fleet("1"));
    await cluster.apply([clusterSecret("hub/one/prod"), clusterSecret("hub/one/eu-prod", { spoke })]);
    await repo.apply("hub/one.root.yaml");
    const before = await synced("api.hub.one.eu-prod", first);
    const names = await generatedBy("fleet.hub.one");
    expect(names).toHaveLength(3);
    for (const name of names) await synced(name, first);
    expect(await find("configmap", long, long, spoke)).toBeDefined();
    expect(await find("configmap", "api")).toBeUndefined();

    // Git allows braces in a name, and Argo CD reads a generator as a template.
    const tag = "v1-{{rc}}";
    await output("git", ["tag", tag], { cwd: repo.dir });
    await repo.commit(fleet("1", { revision: tag }));
    await synced("api.hub.one.eu-prod", first, { spec: { source: { targetRevision: tag } } });
    await synced("api-eu.hub.one.prod", await repo.commit(fleet("2", { revision: tag })));
    expect((await find("configmap", "api-eu")).data.version).toBe("2");
    expect((await find("configmap", "api", "api", spoke)).data.version).toBe("1");
    expect((await application("api.hub.one.eu-prod")).metadata.uid).toBe(before.metadata.uid);
  });

  test("a project, a sync policy and ignored fields take effect, with their text unchanged", async () => {
    const repo = await repository();
    const summary = "{{ $labels.pod }} down";
    const ignoreDifferences = [{ kind: "ConfigMap", jsonPointers: ["/data/theirs", "/data/{{ .x }}"] }];
    const syncPolicy = {
      syncOptions: ["RespectIgnoreDifferences=true"],
      managedNamespaceMetadata: { annotations: { summary } },
    };
    const commit = await repo.commit({
      "tuned/one": {
        argocd: { project: "platform", labels: { tier: "1.10", team: "a" }, annotations: { summary } },
        apps: {
          tuned: echo(
            { ours: "git", theirs: "git" },
            { argocd: { ignoreDifferences, syncPolicy, labels: { team: null, on: "true" } } },
          ),
          manual: echo({}, { argocd: { syncPolicy: { automated: null } } }),
        },
      },
    });
    await cluster.apply([appProject("platform"), clusterSecret("tuned/one/mc01")]);
    await repo.apply("tuned/one");
    await synced("tuned", commit, { spec: { project: "platform", ignoreDifferences } });
    const { labels, annotations } = (await application("tuned")).metadata;
    expect([labels, annotations.summary]).toEqual([{ tier: "1.10", on: "true" }, summary]);
    expect((await find("namespace", "tuned")).metadata.annotations.summary).toBe(summary);

    await patch("configmap", "tuned", "tuned", { data: { ours: "edited", theirs: "edited" } });
    await until(async () =>
      expect((await find("configmap", "tuned")).data).toEqual({ ours: "git", theirs: "edited" }),
    );

    await until(async () => expect((await application("manual")).status.sync.status).toBe("OutOfSync"));
    expect(await find("configmap", "manual")).toBeUndefined();
  });
}
