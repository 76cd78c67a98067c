import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { clusterSecret } from "../../support/argocd.js";
import { writeTree } from "../../support/files.js";
import { commit, git } from "../../support/git.js";
import { fleetc } from "../../support/processes.js";
import { manifest } from "../support.js";
import { cluster, repository, synced, until } from "./world.js";

export function status() {
  test("status reads Argo CD, and --if-healthy waits for a wave that is healthy only at the old revision", async () => {
    const repo = await repository();
    const run = (...args) => fleetc(["-C", repo.dir, ...args]);
    const ask = (...args) => run(...args, `--kubeconfig=${cluster.kubeconfig}`);
    const context = (await cluster.kubectl(["config", "current-context"])).trim();
    const region = (name) =>
      stringify({ clusters: { mc01: {} }, apps: { [`waves-${name}`]: { chart: { manifests: "m" } } } });
    const defaults = (revision) =>
      stringify({
        git: { repo: repo.url, revision },
        argocd: { context },
        rollout: { waves: ["waves/first", "waves/second"] },
      });
    async function release(object) {
      writeTree(repo.dir, { "m/a.yaml": stringify(object) });
      expect(await run("synth")).toMatchObject({ code: 0 });
      return commit(repo.dir);
    }
    const settings = (version) => manifest("v1", "ConfigMap", "settings", { data: { version } });
    const firstWave = async () =>
      JSON.parse((await ask("status", "--format=json")).stdout).waves[0].clusters[0].apps[0];

    writeTree(repo.dir, {
      ".gitignore": ".fleetc\n",
      "config/defaults.yaml": defaults("main"),
      "config/waves/first.yaml": region("first"),
      "config/waves/second.yaml": region("second"),
    });
    await release(settings("1"));
    git(repo.dir, "tag", "--annotate", "--message=First", "v1.0.0");
    writeTree(repo.dir, { "config/defaults.yaml": defaults("v1.0.0") });
    const next = await release(settings("2"));
    await cluster.apply([clusterSecret("waves/first/mc01"), clusterSecret("waves/second/mc01")]);
    for (const name of ["first", "second"]) await repo.apply(`waves/${name}`);
    expect(await ask("status", "--wait=4m")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("2 of 2 clusters are well"),
    });

    // The first wave's pin has moved in the config, and Argo CD has not seen that.
    expect(await ask("promote", next, "--if-healthy")).toMatchObject({ code: 0 });
    commit(repo.dir);
    expect(await ask("promote", next, "--if-healthy")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        `the wave waves/first is not well .* waves-first: behind: at .*, not ${next.slice(0, 12)}`,
      ),
    });
    expect(git(repo.dir, "status", "--short")).toBe("");
    expect(await firstWave()).toMatchObject({ state: "behind", expected: next });

    await repo.apply("waves/first");
    await synced("waves-first", next);
    await until(async () => expect(await firstWave()).toMatchObject({ state: "well", revision: next }));
    expect(await ask("promote", next, "--if-healthy")).toMatchObject({ code: 0 });
    expect(readFileSync(join(repo.dir, "config/defaults.yaml"), "utf8")).toContain(next);

    const broken = await release(
      manifest("v1", "Service", "edge", { spec: { type: "NodePort", ports: [{ port: 80, nodePort: 80 }] } }),
    );
    expect(await run("promote", broken)).toMatchObject({ code: 0 });
    await repo.apply("waves/first");
    await until(async () =>
      expect(await firstWave()).toMatchObject({
        state: "sync-failing",
        message: expect.stringContaining("provided port is not in the valid range"),
      }),
    );
    await cluster.kubectl([
      "delete",
      "applicationset",
      "fleet.waves.first",
      "--namespace=argocd",
      "--wait=false",
    ]);
  });
}
