import { join } from "node:path";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { fleet } from "../sources/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { compiled, project } from "../support/project.js";

function crd(fields, description = "") {
  const properties = Object.fromEntries(fields.map((name) => [name, { type: "string", description }]));
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };
  return stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "pools.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Pool", plural: "pools" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

const APPS = { crds: { chart: { manifests: "old" } }, user: { chart: { manifests: "user" } } };
const files = (
  shareCrds,
  clusters = { one: {}, two: {}, three: { apps: { crds: { chart: { manifests: "new" } } } } },
) => ({
  ...fleet(APPS, { clusters, output: { shareCrds } }),
  "old/crd.yaml": crd(["size"], "words ".repeat(20_000)),
  "new/crd.yaml": crd(["size", "zone"]),
  "user/pool.yaml": "{apiVersion: example.com/v1, kind: Pool, metadata: {name: p}, spec: {size: big}}",
});

test("each distinct CRD is written once, and its apps list it", async () => {
  const dist = await compiled(files(true));
  const holders = Object.keys(dist).filter((path) => dist[path].includes("kind: CustomResourceDefinition"));
  expect(holders).toEqual(Array(2).fill(expect.stringMatching(/^crds\/pools.example.com_\w{12}.yaml$/)));
  const listed = (cluster) =>
    parse(dist[`apps/test/us-east-1/${cluster}/crds.yaml`]).app.crds.map((name) => `crds/${name}`);
  expect(["one", "two", "three"].map(listed)).toEqual([[holders[0]], [holders[0]], [holders[1]]]);
  expect(dist["clusters/test/us-east-1/one/crds/empty.yaml"]).toContain("only CRDs");
});

test("a large fleet takes less than a twentieth", async () => {
  const clusters = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`c${index}`, {}]));
  const sizeOf = async (shareCrds) =>
    Object.values(await compiled(files(shareCrds, clusters))).join("").length;
  expect(await sizeOf(true)).toBeLessThan((await sizeOf(false)) / 20);
});

test("diff, lint and --only see each CRD where it is deployed", async () => {
  const cwd = project(files(false));
  const run = (...args) => fleetc(args, { cwd });
  git(cwd, "init");
  await run("synth");
  commit(cwd);

  writeTree(cwd, { "config/defaults.yaml": files(true)["config/defaults.yaml"] });
  expect(JSON.parse((await run("diff", "--format=json")).stdout)).toMatchObject({ changes: [], risks: [] });
  await run("synth");
  commit(cwd);

  const linted = JSON.parse((await run("lint", "dist/clusters/test/us-east-1/one", "--format=json")).stdout);
  expect(linted).toMatchObject({ findings: [], notChecked: [] });
  expect(await run("lint", "dist")).toMatchObject({ code: 0 });
  expect(await run("lint", "dist/crds")).toMatchObject({ code: 0 });

  writeTree(cwd, { "new/crd.yaml": crd(["size", "zone", "tier"]) });
  const { stdout } = await run("diff", "--only=test/us-east-1/three");
  expect(stdout).toMatch(/CustomResourceDefinition pools.example.com[^]*tier/);
  const shared = () => Object.keys(readTree(join(cwd, "dist/crds")));
  await run("synth", "--only=test/us-east-1/three");
  expect(shared()).toHaveLength(3);
  await run("synth");
  expect(shared()).toHaveLength(2);
});
