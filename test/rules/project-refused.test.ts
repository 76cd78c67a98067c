// test/argocd/live/projects.ts compares the verdicts with Argo CD's. These are about what the user is told.
import { expect, test } from "vitest";
import { formatProblem } from "../../src/base/problem.js";
import { manifest, plainFleet } from "../argocd/support.js";
import { appProject } from "../support/argocd.js";
import { problemsOf } from "../support/project.js";
import { widgetCrd, yamlOf } from "./support.js";

const note = manifest("v1", "ConfigMap", "note");
const team = (spec = {}) => ({ ...appProject("team"), spec: { ...appProject("team").spec, ...spec } });

async function said(spec, objects = [note], { argocd = {}, app = {}, others = {} } = {}) {
  const files = plainFleet(
    { shop: objects, ...others },
    { shop: { argocd: { project: "team", ...app } } },
    { argocd: { projects: ["projects"], ...argocd } },
  );
  const problems = await problemsOf({ ...files, "projects/team.yaml": yamlOf(team(spec)) });
  return problems.map((problem) => formatProblem(problem).replace(/:\d+:\d+/, ""));
}
const one = (text) => [expect.stringContaining(text)];

test("a forbidden kind is an error at its object, with the line to add", async () => {
  const role = manifest("rbac.authorization.k8s.io/v1", "ClusterRole", "reader");
  expect(await said({ clusterResourceWhitelist: [{ group: "", kind: "Namespace" }] }, [note, role])).toEqual(
    one(`plain/shop/all.yaml: shop: the AppProject team does not permit ClusterRole reader [project-refused]
  Add {group: "rbac.authorization.k8s.io", kind: ClusterRole} to the project's clusterResourceWhitelist`),
  );
});

test("a repository or a destination is an error at the project's line", async () => {
  const start = "config/test/one.yaml: shop: the AppProject team does not permit the";
  expect(await said({ sourceRepos: ["https://git.example.com/other/*"] })).toEqual(
    one(`${start} repository`),
  );
  expect(await said({ destinations: [{ server: "*", namespace: "team-*" }] })).toEqual(
    one(`${start} namespace shop`),
  );
});

test("only the cluster's Secret has its name, and on a hub its server", async () => {
  const remote = { destinations: [{ server: "https://mc01.example.com", namespace: "shop" }] };
  expect(await said(remote)).toEqual(
    one("warning: shop: the AppProject team does not permit the namespace shop on"),
  );
  expect(await said(remote, [note], { argocd: { topology: "hub" } })).toEqual([]);
  expect(await said({ destinations: [{ name: "prod-*", namespace: "shop" }] })).toEqual([]);
});

test("the Namespace that Argo CD would create is a warning, unless something else creates it", async () => {
  const spec = { clusterResourceWhitelist: [] };
  expect(await said(spec)).toEqual(
    one("warning: shop: the AppProject team does not permit the Namespace shop"),
  );
  expect(
    await said(spec, [note], { app: { syncPolicy: { syncOptions: ["CreateNamespace=false"] } } }),
  ).toEqual([]);
  expect(await said(spec, [note], { others: { base: [manifest("v1", "Namespace", "shop")] } })).toEqual([]);
});

test("a custom resource has the scope of its CRD in another app", async () => {
  const spec = { clusterResourceWhitelist: [{ group: "", kind: "Namespace" }] };
  const objects = [manifest("example.com/v1", "Widget", "a")];
  const withCrd = (scope) => said(spec, objects, { others: { crds: [widgetCrd({}, { scope })] } });
  expect(await withCrd("Cluster")).toEqual(one("does not permit Widget a"));
  expect(await withCrd("Namespaced")).toEqual([]);
});

test("the root Application keeps to the region's project", async () => {
  const spec = { destinations: [{ server: "*", namespace: "shop" }] };
  expect(await said(spec, [note], { argocd: { project: "team" } })).toEqual(
    one("the root Application fleet.test.one: the AppProject team does not permit the namespace argocd"),
  );
});

test("a project that the cluster deploys wins over a file, and global projects may permit more", async () => {
  const closed = team({ sourceRepos: [] });
  expect(await said({}, [note], { others: { argo: [closed] } })).toEqual(
    one("one.yaml: shop: the AppProject"),
  );
  const settings = manifest("v1", "ConfigMap", "argocd-cm", { data: { globalProjects: "[]" } });
  expect(await said({}, [note], { others: { argo: [closed, settings] } })).toEqual(one("warning: shop:"));
});

test("an unknown name is a warning only where some projects are known", async () => {
  expect(await said({}, [note], { app: { project: "taem" } })).toEqual(
    one(
      'warning: the AppProject "taem" is not among the known projects [project-unknown]\n  Did you mean "team"?',
    ),
  );
  expect(await said({}, [note], { app: { project: "default" } })).toEqual([]);
  expect(await said({}, [note], { app: { project: "nosuch" }, argocd: { projects: [] } })).toEqual([]);
});

test("a path without projects is an error", async () => {
  expect(await said({}, [note], { argocd: { projects: ["nosuch"] } })).toEqual(
    one("argocd.projects: nosuch does not exist"),
  );
  expect(await said({}, [note], { argocd: { projects: ["plain"] } })).toEqual(
    one("there is no AppProject here"),
  );
});
