// Generated Applications, imported without Argo CD's manifests and then held against them.
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { configMap, demoChart, under } from "../../sources/fleet.js";
import { SEED } from "../../support/arbitraries.js";
import { IN_CLUSTER } from "../../support/argocd.js";
import { folder, writeTree } from "../../support/files.js";
import { commit, git } from "../../support/git.js";
import { argoObject, exportScenario, inProject } from "./manual.js";
import { application, cluster, repository, until } from "./world.js";

const APPLICATIONS = 24 * Number(process.env.PROPERTY_SCALE ?? 1);

const CAPABILITIES = configMap(
  "capabilities",
  '{minor: "{{ .Capabilities.KubeVersion.Minor }}", has: "{{ .Capabilities.APIVersions.Has "example.com/v9" }}"}',
);

const deployment = (version) =>
  stringify({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", annotations: { version } },
    spec: {
      selector: { matchLabels: { app: "web" } },
      template: {
        metadata: { labels: { app: "web" } },
        spec: { containers: ["shop", "shop-worker"].map((name) => ({ name, image: `${name}:1` })) },
      },
    },
  });

/** The repository at one of its three commits. Some files change in each, and some only in the first. */
const filesAt = (version) => ({
  ...under(
    "chart",
    demoChart({
      "values.yaml": "greeting: hello\nunset: null\nmap: {a: 1, b: {c: 2}}\nlist: [{a: 0}]\n",
      "templates/capabilities.yaml": CAPABILITIES,
      "templates/version.yaml": configMap("version", `{v: "${Math.min(version, 2)}"}`),
      "a.yaml": "# Ours\nmap: {a: 2, d: a}\nlist: [{a: 1}, {a: 2}]\nglobal: {host: file}\n",
      "b.yaml": `map: {a: 3, b: null, d: null}\nversion: ${version}\n`,
      "twice.yaml": "greeting: first\ngreeting: second\n",
      "text.txt": "a,b\n",
    }),
  ),
  "shared/imported-0.yaml": "greeting: named\n",
  "shared/all.yaml": "greeting: shared\nmap: {d: [1]}\n",
  "base/kustomization.yaml": "resources: [web.yaml]\n",
  "base/web.yaml": deployment(String(version)),
  "overlay/kustomization.yaml":
    "resources: [../base]\nimages: [{name: shop, newName: example.com/shop, newTag: '2'}]\n",
  "part/kustomization.yaml":
    "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [map.yaml]\n",
  "part/map.yaml": configMap("part", "{a: b}"),
  ...under(
    "both",
    demoChart({ "kustomization.yaml": "resources: [map.yaml]\n", "map.yaml": configMap("both", "{a: b}") }),
  ),
  "plain/map.yaml": configMap("version", `{v: plain-${version}}`),
  "plain/below/map.yaml": configMap("below", "{a: b}"),
});

const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });

const parameter = fc.record({
  name: fc.constantFrom(
    "greeting",
    "map.a",
    "map.b.c",
    "list[1].b",
    "labels.a\\.b/c",
    "global.host",
    "fresh",
  ),
  value: fc.constantFrom(
    ...[
      "text",
      "",
      "12",
      "012",
      "-3",
      "1.10",
      "1e3",
      "550123456789",
      "true",
      "False",
      "null",
      "a,b",
      "{1,b}",
      "a=b",
    ],
    ...["$ARGOCD_APP_NAME", "${ARGOCD_APP_NAMESPACE}-$ARGOCD_APP_PROJECT_NAME", "$ARGOCD_APP_REVISION_SHORT"],
    ...[
      "$ARGOCD_APP_SOURCE_PATH@$ARGOCD_APP_SOURCE_TARGET_REVISION",
      "$$5",
      "a$1b",
      "$NONE",
      "$KUBE_VERSION",
      "5$",
    ],
  ),
  forceString: fc.boolean(),
});

const FILES = [
  "values.yaml",
  "a.yaml",
  "b.yaml",
  "twice.yaml",
  "/shared/all.yaml",
  "../shared/$ARGOCD_APP_NAME.yaml",
];

const helm = (files) =>
  some({
    releaseName: fc.constant("legacy"),
    valueFiles: fc.shuffledSubarray(files),
    values: fc.constant("map: {a: inline}\non: 'no'\n"),
    valuesObject: fc.constantFrom({ map: { b: { e: 1 } } }, { greeting: null, list: [] }),
    parameters: fc.uniqueArray(parameter, { selector: ({ name }) => name, minLength: 1, maxLength: 5 }),
    fileParameters: fc.constant([{ name: "file", path: "text.txt" }]),
    kubeVersion: fc.constantFrom("1.29.0", "v1.31.2"),
    apiVersions: fc.constant(["example.com/v9"]),
  }).map((settings) => ({ path: "chart", helm: { ...settings, ignoreMissingValueFiles: true } }));

const kustomize = some({
  namePrefix: fc.constant("eu-"),
  nameSuffix: fc.constant("-2"),
  images: fc.subarray(["shop=example.org/shop:${ARGOCD_APP_REVISION_SHORT_8}", "shop-worker:4"]),
  replicas: fc.constant([{ name: "web", count: 3 }]),
  commonLabels: fc.constant({ owner: "$ARGOCD_APP_NAME" }),
  labelWithoutSelector: fc.boolean(),
  commonAnnotations: fc.constant({ note: "in-$ARGOCD_APP_NAMESPACE" }),
  commonAnnotationsEnvsubst: fc.boolean(),
  namespace: fc.constant("elsewhere"),
  patches: fc.constant([
    { target: { kind: "Deployment" }, patch: "- {op: add, path: /spec/paused, value: true}" },
  ]),
  components: fc.subarray(["../part", "../none"]),
}).map((settings) => ({ path: "overlay", kustomize: { ...settings, ignoreMissingComponents: true } }));

const byFolder = fc.constantFrom(
  ...["both", "chart", "overlay", "plain"].map((path) => ({ path })),
  { path: "both", helm: { releaseName: "asked" } },
  { path: "plain", directory: { recurse: true } },
);

const sources = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(helm(FILES)) },
  {
    weight: 2,
    arbitrary: fc.tuple(
      helm([...FILES, "$own/shared/all.yaml", "$own/chart/b.yaml"]),
      fc.constant({ ref: "own" }),
    ),
  },
  { weight: 2, arbitrary: fc.tuple(kustomize) },
  { weight: 2, arbitrary: fc.tuple(byFolder) },
  { weight: 1, arbitrary: fc.tuple(helm(FILES), fc.constant({ path: "plain" })) },
);

export function imports() {
  test("generated Applications import to the objects that Argo CD renders", async () => {
    const repo = await repository();
    const commits = [1, 2, 3].map((version) => (writeTree(repo.dir, filesAt(version)), commit(repo.dir)));
    for (const [index, tag] of ["v1.0.0", "v1.1.0"].entries()) git(repo.dir, "tag", tag, commits[index]);
    git(repo.dir, "branch", "stale", commits[0]);
    const clone = folder();
    git(clone, "clone", repo.url, ".");
    git(repo.dir, "branch", "--force", "stale", commits[1]);

    const revision = fc.constantFrom("main", "main", "HEAD", "stale", "v1.0.0", "v1.*", commits[0]);
    const seed = Number(process.env.PROPERTY_SEED ?? SEED);
    const generated = fc.sample(fc.tuple(sources, revision), { seed, numRuns: APPLICATIONS, unbiased: true });
    const twice = { path: "chart", helm: { valueFiles: ["a.yaml", "b.yaml", "/chart/a.yaml"] } };
    const applications = [...generated, [[twice], "main"]].map(([list, targetRevision], index) => {
      const [name, all] = [
        `imported-${index}`,
        list.map((one) => ({ repoURL: repo.url, targetRevision, ...one })),
      ];
      const destination = { server: IN_CLUSTER, namespace: `of-${name}` };
      const spec = {
        project: "default",
        destination,
        ...(all.length > 1 ? { sources: all } : { source: all[0] }),
      };
      return argoObject("Application", name, spec, { labels: { scenario: "imports" } });
    });
    await cluster.apply(applications);
    const statuses = [];
    for (const { metadata } of applications) {
      await until(async () => expect((await application(metadata.name)).status.reconciledAt).toBeDefined());
      const { status } = await application(metadata.name);
      // Helm refuses some mixes, such as a parameter below a null.
      if (status.sync.status === "Unknown")
        await cluster.kubectl(["delete", "application", metadata.name, "--namespace=argocd"]);
      else statuses.push(status);
    }
    expect(statuses.length).toBeGreaterThan(APPLICATIONS * 0.85);
    const objects = statuses.flatMap(({ resources }) => resources).length;

    const whole = await exportScenario("imports", "imported/one/mc01");
    await cluster.kubectl([
      "delete",
      "applications",
      "--namespace=argocd",
      "--selector=scenario=imports",
      "--wait=false",
    ]);
    const bare = folder();
    cpSync(whole, bare, { recursive: true });
    rmSync(join(bare, "imported/one/mc01"), { recursive: true });
    const counts = ({ stdout }) => [...stdout.matchAll(/^ +(\d+) /gm)].map(([, amount]) => Number(amount));

    const imported = await inProject(clone, "import", bare, `--repo=${repo.url}`);
    expect([imported.code, counts(imported)], imported.stdout + imported.stderr).toEqual([
      0,
      [0, objects, 0, 0, 0],
    ]);
    const checked = await inProject(clone, "import", whole, "--check");
    expect([checked.code, counts(checked)], checked.stdout + checked.stderr).toEqual([
      0,
      [objects, 0, 0, 0, 0],
    ]);
  });
}
