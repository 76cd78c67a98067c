// The rule project-refused against Argo CD itself, on chosen and on generated projects.
import fc from "fast-check";
import { expect, test } from "vitest";
import { yamlOf } from "../../rules/support.js";
import { appProject, clusterSecret, IN_CLUSTER } from "../../support/argocd.js";
import { problemsOf } from "../../support/project.js";
import { fleetFiles, HOOK, manifest, plainApps } from "../support.js";
import { application, cluster, repository, until } from "./world.js";

const RBAC = "rbac.authorization.k8s.io";
const ANY = { group: "*", kind: "*" };
const GENERATED = 12 * Number(process.env.PROPERTY_SCALE ?? 1);

/** Each project is a change to one that permits everything. */
function specsFor(url) {
  const chosen = [
    { clusterResourceWhitelist: undefined },
    { clusterResourceWhitelist: [{ group: RBAC, kind: "*" }] },
    {
      clusterResourceWhitelist: [
        { group: RBAC, kind: "Cluster*" },
        { group: "", kind: "Namespace", name: "tenant-*" },
      ],
    },
    { namespaceResourceWhitelist: [] },
    { namespaceResourceBlacklist: [{ group: "", kind: "ServiceAccount" }] },
    { sourceRepos: ["file:///*"] },
    { sourceRepos: [`${url.toUpperCase()}.git`] },
    { sourceRepos: [url.replace(/[^/]+$/, "{$&,other}")] },
    { destinations: [{ server: "*", namespace: "tenant-*" }] },
    { destinations: [{ name: "*", namespace: "{tenant-*,default}" }] },
  ];
  const some = (...items) => fc.subarray(items, { minLength: 1, maxLength: 2 });
  const destination = fc.record({
    server: fc.constantFrom(
      "*",
      IN_CLUSTER,
      "https://*",
      "https://other",
      "!https://other",
      `!${IN_CLUSTER}`,
    ),
    namespace: fc.constantFrom("*", "*", "tenant-*", "default", "!default", "!kube-*"),
  });
  const kinds = some(ANY, { group: "", kind: "*" }, { group: "*", kind: "C*" }, { group: "apps", kind: "*" });
  const spec = fc.oneof(
    fc.record({
      sourceRepos: some("*", "file://**", "file://*", url.replace(/[^/]+$/, "*"), `!${url}`, "!https://**"),
    }),
    fc.record({ destinations: fc.array(destination, { minLength: 1, maxLength: 3 }) }),
    fc.record({ namespaceResourceWhitelist: kinds, clusterResourceWhitelist: kinds }),
    fc.record({ clusterResourceBlacklist: kinds }),
  );
  const seed = Number(process.env.PROPERTY_SEED ?? 1);
  return [...chosen, ...fc.sample(spec, { seed, numRuns: GENERATED })];
}

const objectsOf = (name) => [
  { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "default" } },
  manifest("v1", "ServiceAccount", name, {}, { [HOOK]: "PreSync" }),
  manifest(`${RBAC}/v1`, "ClusterRole", name),
];

async function verdictOn(name) {
  const { conditions = [], operationState: { phase, ...state } = {} } = (await application(name)).status;
  if (phase === "Succeeded") return "permitted";
  expect(JSON.stringify([name, conditions, state])).toMatch(/not permitted|allowed destinations/);
  return "refused";
}

export function projects() {
  test("project-refused reports exactly the apps that Argo CD refuses", async ({ expect }) => {
    const repo = await repository();
    const specs = Object.fromEntries(specsFor(repo.url).map((spec, index) => [`tenant-${index}`, spec]));
    const names = Object.keys(specs);
    const each = (make) => Object.fromEntries(names.map((name) => [name, make(name)]));
    const all = names.map((name) => ({
      ...appProject(name),
      spec: { ...appProject(name).spec, ...specs[name] },
    }));
    const { apps, files } = plainApps(
      each(objectsOf),
      each((project) => ({ argocd: { project } })),
    );
    const argocd = { projects: ["projects.yaml"], syncPolicy: { retry: { limit: 0 } } };
    const regions = { "projects/one": { apps, argocd, policy: { rules: { "project-refused": "warning" } } } };
    files["projects.yaml"] = yamlOf(all);

    await repo.commit(regions, files);
    await cluster.apply([...all, clusterSecret("projects/one/mc01")]);
    await repo.apply("projects/one");
    const findings = await problemsOf({ ...fleetFiles(regions, { repo: repo.url }), ...files });
    const verdicts = new Set();
    for (const name of names) {
      const verdict = await until(() => verdictOn(name));
      const isReported = findings.some(
        ({ rule, message }) => rule === "project-refused" && message.startsWith(`${name}:`),
      );
      expect.soft(isReported ? "refused" : "permitted", JSON.stringify(specs[name])).toBe(verdict);
      verdicts.add(verdict);
    }
    expect(verdicts.size).toBe(2);
  });
}
