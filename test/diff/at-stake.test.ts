// Risks to data and traffic, and those that come from how Argo CD syncs. Each has its near misses.
import { describe, expect, it } from "vitest";
import { readTree } from "../support/files.js";
import { missing, ROOT } from "../support/programs.js";
import { compiled } from "../support/project.js";
import { APP, crd, diffObjects, diffOf, edited, ids, object, workload } from "./support.js";

const annotated = (one, annotations) => edited(one, ({ metadata }) => (metadata.annotations = annotations));
const kept = (one) => annotated(one, { "argocd.argoproj.io/sync-options": "Prune=false" });
const store = (policy, more = {}) =>
  workload(
    {},
    {
      volumeClaimTemplates: [{ metadata: { name: "data" } }],
      persistentVolumeClaimRetentionPolicy: policy,
      ...more,
    },
    "StatefulSet",
  );
const service = (type) => object("v1", "Service", { spec: { type } });
const policy = (spec) =>
  object("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: {}, ...spec } });
const selecting = (app) => policy({ podSelector: { matchLabels: { app } } });
const webhooks = (...policies) =>
  object("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", {
    webhooks: policies.map((failurePolicy, index) => ({
      name: `h${index}.example.com`,
      failurePolicy,
      rules: [{}],
    })),
  });
const [TEXT, DELETE] = [{ type: "string" }, "Delete"];
const ports = (properties) => crd({ ports: { type: "array", items: { properties } } });
const open = { "x-kubernetes-preserve-unknown-fields": true };

it.each([
  ["claims-deleted", "when it is deleted", store(), store({ whenDeleted: DELETE })],
  [
    "claims-deleted",
    "when it is scaled down",
    store({ whenScaled: "Retain" }),
    store({ whenScaled: DELETE }),
  ],
  [
    "claims-deleted",
    "scales from 3 to 2",
    store({ whenScaled: DELETE }, { replicas: 3 }),
    store({ whenScaled: DELETE }, { replicas: 2 }),
  ],
  ["claims-deleted", "is removed", store({ whenDeleted: DELETE }), []],
  ["crd-field-removed", "loses spec.b in v1", crd({ a: TEXT, b: TEXT }), crd({ a: TEXT })],
  ["crd-field-removed", "loses spec.ports[].b in v1", ports({ a: TEXT, b: TEXT }), ports({ a: TEXT })],
  ["crd-field-removed", "loses spec.a.* in v1", crd({ a: open }), crd({ a: { type: "object" } })],
  [
    "removed",
    "no longer serves v1",
    crd({}),
    edited(crd({}), ({ spec }) => (spec.versions[0].served = false)),
  ],
  ["load-balancer", "is removed", service("LoadBalancer"), []],
  ["load-balancer", "to ClusterIP", service("LoadBalancer"), service()],
  ["denies-all", "all ingress of every pod", [], policy({})],
  [
    "denies-all",
    "all egress of every pod",
    [],
    policy({ policyTypes: ["Ingress", "Egress"], ingress: [{}] }),
  ],
  ["denies-all", "all ingress", policy({ ingress: [{}] }), policy({ ingress: [] })],
  ["denies-all", "the pods with app=thing", workload(), [workload(), selecting("thing")]],
  ["webhook-fails-closed", "h0.example.com", [], webhooks(undefined)],
  ["webhook-fails-closed", "in h1.example.com:", webhooks("Fail", "Ignore"), webhooks("Fail", "Fail")],
])("%s: %s", async (id, words, before, after) => {
  expect((await diffObjects(before, after)).risks).toMatchObject([
    { id, message: expect.stringContaining(words) },
  ]);
});

it.each([
  [
    "a StatefulSet that comes to keep its claims",
    store({ whenDeleted: DELETE }),
    store({ whenDeleted: "Retain" }),
  ],
  [
    "a StatefulSet with no claims",
    store({}, { volumeClaimTemplates: [] }),
    store({ whenDeleted: DELETE }, { volumeClaimTemplates: [] }),
  ],
  ["a new StatefulSet", workload(), [workload(), store({ whenDeleted: DELETE })]],
  ["a removed StatefulSet whose claims stay", store(), []],
  ["a CRD that gains a field", crd({ a: TEXT }), crd({ a: TEXT, b: TEXT })],
  ["a CRD that keeps what it no longer lists", crd({ a: { properties: { b: TEXT } } }), crd({ a: open })],
  ["a Service that becomes a LoadBalancer", service(), service("LoadBalancer")],
  ["a removed ClusterIP Service", service(), []],
  ["a LoadBalancer that is not pruned", kept(service("LoadBalancer")), []],
  ["a policy that allows something", [], policy({ ingress: [{ ports: [{ port: 80 }] }] })],
  ["a policy for pods that did not run before", workload(), [workload(), selecting("other")]],
  ["a policy that denied everything before", policy({}), annotated(policy({}), { a: "b" })],
  ["a webhook that fails open", [], webhooks("Ignore")],
  ["a webhook that failed closed before", webhooks(undefined), webhooks("Fail")],
  [
    "a new strategy that Argo CD replaces",
    workload(),
    annotated(workload({}, { strategy: { type: "Recreate" } }), {
      "argocd.argoproj.io/sync-options": "Replace=true",
    }),
  ],
])("says nothing of %s", async (_, before, after) => {
  const { risks, changes } = await diffObjects(before, after);
  expect([risks, changes.length > 0]).toEqual([[], true]);
});

it("finds no traffic at stake on a new cluster", async () => {
  const old = { [`${APP}/a.yaml`]: workload() };
  const fresh = {
    "clusters/prod/us/new/app/a.yaml": policy({}),
    "clusters/prod/us/new/app/b.yaml": webhooks("Fail"),
  };
  expect((await diffOf(old, { ...old, ...fresh })).risks).toEqual([]);
});

it("lets an object move once it is not pruned, or when it is a CRD", async () => {
  const move = async (one) => {
    const stays = { [`${APP}/a.yaml`]: workload() };
    const found = await diffOf(
      { ...stays, [`${APP}/b.yaml`]: one },
      { ...stays, [`${APP}-two/b.yaml`]: one },
    );
    return ids(found.risks);
  };
  const balancer = service("LoadBalancer");
  expect([await move(balancer), await move(kept(balancer)), await move(crd({}))]).toEqual([
    ["moved"],
    [],
    [],
  ]);
});

describe.skipIf(missing("helm")).each(["rendered", "helm"])("under %s delivery", (delivery) => {
  async function change(chart, before, after, argocd = {}) {
    const files = Object.entries(readTree(`${ROOT}/test/argocd/cases/${chart}`));
    const fleet = (apps) =>
      compiled({
        ...Object.fromEntries(files.map(([path, text]) => [`chart/${path}`, text])),
        "config/defaults.yaml": {
          git: { repo: "https://git.example.com/fleet.git" },
          argocd: { delivery, ...argocd },
        },
        "config/prod/us.yaml": {
          clusters: { mc01: {} },
          apps: Object.fromEntries(
            Object.entries(apps).map(([name, values]) => [
              name,
              { chart: { helm: "./chart" }, namespace: "shared", values },
            ]),
          ),
        },
      });
    return diffOf(await fleet(before), await fleet(after));
  }

  it("a claim that moves between apps is a risk only where it would be pruned", async () => {
    const sides = [
      { one: { claim: true }, two: { claim: false } },
      { one: { claim: false }, two: { claim: true } },
    ];
    const moved = {
      id: "moved",
      object: "PersistentVolumeClaim shared/data",
      message: expect.stringMatching(/from one to two.*Prune=false/),
      refused: true,
    };
    expect((await change("movable-claim", ...sides)).risks).toMatchObject(delivery === "helm" ? [moved] : []);
    expect(
      (await change("movable-claim", ...sides, { syncPolicy: { automated: { prune: false } } })).risks,
    ).toEqual([]);
  });

  it("a change to Recreate is a risk only where the server would refuse it", async () => {
    const sides = [{ web: {} }, { web: { strategy: "Recreate" } }];
    expect(ids((await change("strategy", ...sides)).risks)).toEqual(
      delivery === "helm" ? ["strategy-refused"] : [],
    );
    expect(
      (await change("strategy", ...sides, { syncPolicy: { syncOptions: ["ServerSideApply=false"] } })).risks,
    ).toEqual([]);
  });
});
