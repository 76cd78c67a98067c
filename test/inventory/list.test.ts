import { describe, expect, it } from "vitest";
import { summarizeClusters } from "../../src/inventory/wording.js";
import { git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { chartFile, smallFleet } from "./support.js";

it("lists a typed chart's version, for one app in a part of the fleet", async () => {
  const { stdout } = await fleetc(["list", "kube-applier", "--only", "production/us-east-1/mc02"]);
  expect(stdout.split("\n")[1]).toMatch(
    /^kube-applier +kube-applier +\d+\.\d+\.\d+ +kube-applier +rendered +production\/us-east-1\/mc02$/,
  );
  expect(await fleetc(["list", "kube-aplier"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean "kube-applier"'),
  });
});

it("sums up many clusters by environment, or by region if those are few", () => {
  const region = (name) => ["a", "b", "c", "d", "e"].map((cluster) => `${name}/${cluster}`);
  const all = ["dev/r", "prod/r1", "prod/r2", "prod/r3", "prod/r4"].flatMap(region);
  const summary = (pattern) =>
    summarizeClusters(
      all.filter((id) => pattern.test(id)),
      all,
    );
  expect(summary(/^dev|r1\/a/)).toBe("all 5 in dev, prod/r1/a");
  expect(summary(/r1|r2\/[a-d]/)).toBe("all 5 in prod/r1, 4 of 5 in prod/r2");
  expect(summary(/^prod.*[ab]$/)).toBe("8 of 20 in prod");
});

describe.skipIf(missing("helm"))("behind a pin", () => {
  it("lists what that commit runs, what waits and what leaves", async () => {
    const fleet = smallFleet();
    const pin = await fleet.save();
    fleet.write({
      "web/Chart.yaml": chartFile("2.0.0"),
      "config/prod/eu.yaml": `git: {revision: "${pin}"}\nclusters: {alpha: {}, beta: {}}`,
    });
    const prod = ["prod/eu/alpha", "prod/eu/beta"];
    const web = { app: "web", chart: "web", namespace: "web", delivery: "rendered", dependencies: [] };
    expect((await fleet.json("list")).apps).toEqual([
      expect.objectContaining({ app: "extra", version: null, leaving: true, clusters: [prod[0]] }),
      { ...web, version: "1.0.0", revision: pin, clusters: prod },
      { ...web, version: "2.0.0", clusters: ["test/us/one"] },
      { ...web, version: "2.0.0", waiting: pin, clusters: prod },
    ]);
    expect(await fleet.text("list")).toContain(`all 2 in prod (waiting: pinned to ${pin.slice(0, 12)})`);
  });

  it("lists what another branch runs, and not the working config", async () => {
    const fleet = smallFleet({ "config/prod/defaults.yaml": "git: {revision: stable}" });
    git(fleet.dir, "branch", "stable", await fleet.save());
    fleet.write({ "web/Chart.yaml": chartFile("2.0.0") });
    await fleet.save();
    expect(await fleet.text("list", "--only=prod")).toMatch(
      /1\.0\.0 .*\(on the branch stable\)\n.*2\.0\.0 .*\(waiting: on the branch stable\)/,
    );
  });

  it("says so when the clone lacks the commit", async () => {
    const fleet = smallFleet({ "config/prod/defaults.yaml": "git: {revision: v9.9.9}" });
    expect(await fleet.text("list", "web")).toContain(
      "not checked: pinned to v9.9.9, and this clone lacks that commit",
    );
  });

  it("names a local chart's dependencies, and an app that is part of another", async () => {
    const fleet = smallFleet({
      "web/Chart.yaml": `${chartFile("1.0.0")}dependencies: [{name: db, version: 3.1.0}]`,
      "web/charts/db/Chart.yaml": "apiVersion: v2\nname: db\nversion: 3.1.0",
      "config/test/defaults.yaml": "apps: {side: {chart: {manifests: ./extra}, partOf: web}}",
    });
    expect(await fleet.text("list", "--only=test")).toMatch(
      /side +\.\/extra +- [^]*web +1\.0\.0 \(db 3\.1\.0\)/,
    );
  });
});
