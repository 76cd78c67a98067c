// Turns one cluster into questions for a server. Two clusters share a question only if the answer must be the same.
import { createHash } from "node:crypto";
import { applyMethodOf, hookEventsOf, isRecreated } from "../../../argocd/annotations.js";
import { valueAt, type JsonMap } from "../../../base/json.js";
import { byIdentity, entry, groupBy } from "../../../base/memo.js";
import { isBuiltInGroup } from "../../../kubernetes/catalog.js";
import { listAt } from "../../../kubernetes/client/api.js";
import { listOf, mapOf, namesOf, textOf, typeDefinedBy } from "../../../kubernetes/fields.js";
import { groupOf, isCrd, type Manifest } from "../../../kubernetes/manifest.js";
import { podOf } from "../../../kubernetes/pods.js";
import { schemasWith, SHIPPED_SCHEMAS } from "../../../kubernetes/schemas.js";
import type { App } from "../../../model/app.js";
import { Admission, isApiService, pluralOf } from "./admission.js";
import { allocationsOf, hasConversionWebhook, podFor } from "./substitutes.js";

/** One question for the server. */
export interface Trial {
  /** Equal for two trials exactly when they are the same question. */
  readonly key: string;
  /** Equal for the trials of objects that a server would store as one. */
  readonly identity: string;
  /** With the namespace that Argo CD would give it. */
  readonly object: Manifest;
  readonly method: "server-side" | "client-side" | "replace";
  /** What the cluster has now, if that differs. */
  readonly before?: Manifest;
  /** Services of the same cluster that ask for one of its ports or addresses. */
  readonly rivals: readonly Manifest[];
  /** A pod of the workload, where admission could refuse one. */
  readonly pod?: Manifest;
  /** The CRD of a custom resource. */
  readonly crd?: Trial;
  /** Whether the object decides the verdict on others, and so stays on the server. */
  readonly stays: boolean;
  /** Whether one of the cluster's admission policies may have a say. */
  readonly policed: boolean;
}

/** One object of one app. */
export interface Delivered {
  readonly app: App;
  readonly object: Manifest;
  /** Absent for an object that cannot be sent. */
  readonly trial?: Trial;
  /** Why the server's acceptance, or the lack of a trial, leaves something open. */
  readonly gap?: string;
  readonly admission: Admission;
  /** Webhooks that may change the object, and its pods, before the server judges them. */
  readonly mutators?: { readonly object?: string; readonly pod?: string };
}

export interface ClusterTrials {
  readonly delivered: readonly Delivered[];
  readonly trials: readonly Trial[];
  readonly namespaces: readonly Manifest[];
  /** What it needs of a server. Clusters whose demands do not differ can share one. */
  readonly demands: ReadonlyMap<string, string>;
}

export interface ClusterInput {
  readonly apps: readonly App[];
  /** CRDs that the cluster has from elsewhere. */
  readonly crds: readonly Manifest[];
  readonly syncPolicyOf: (app: App) => JsonMap;
  /** The objects that the cluster has now and that may differ, each with its app's namespace. */
  readonly earlier: readonly { readonly object: Manifest; readonly namespace: string }[];
}

export const contentOf = byIdentity((object: JsonMap) => {
  const text = JSON.stringify(object);
  return { id: createHash("sha256").update(text).digest("base64").slice(0, 22), size: text.length };
});
const idOf = (object: JsonMap | undefined) => (object ? contentOf(object).id : "");

const NEVER_APPLIED = /^(?:Skip|test(?:-success|-failure)?|(?:pre|post)-rollback)$/;
const STOCK_NAMESPACES = ["default", "kube-system", "kube-public", "kube-node-lease"];
const PRIORITY_CLASS = "PriorityClass.scheduling.k8s.io";
const ENFORCE = "pod-security.kubernetes.io/enforce";

function isApplied(object: Manifest): boolean {
  const events = hookEventsOf(object);
  return events.length === 0 || !events.every((event) => NEVER_APPLIED.test(event));
}

const inNamespace = byIdentity((object: Manifest) => {
  const copies = new Map<string, Manifest>();
  return (namespace: string) =>
    entry(copies, namespace, () => ({ ...object, metadata: { ...object.metadata, namespace } }));
});

/** `known` holds the trials of the clusters so far, by key. */
export function trialsOf(input: ClusterInput, known: Map<string, Trial>): ClusterTrials {
  const { apps, syncPolicyOf } = input;
  const written = apps.flatMap((app) => app.objects.filter(isApplied).map((object) => ({ app, object })));
  const shipped = written.map(({ object }) => object).filter(isCrd);
  const shippedTypes = new Set(shipped.map(typeDefinedBy));
  const foreign = input.crds.filter((crd) => !shippedTypes.has(typeDefinedBy(crd)));
  const schemas = schemasWith([...foreign, ...shipped], SHIPPED_SCHEMAS);

  function place(object: Manifest, appNamespace: string) {
    const { type, name, namespace: own } = namesOf(object);
    const namespace = schemas.isClusterScoped(type) ? undefined : (own ?? appNamespace);
    const sent = namespace === undefined || namespace === own ? object : inNamespace(object)(namespace);
    return { type, namespace, sent, identity: `${type}/${namespace ?? ""}/${name}` };
  }
  const entries = written.map(({ app, object }) => ({ app, object, ...place(object, app.namespace) }));
  const earlier = new Map(
    input.earlier
      .map(({ object, namespace }) => place(object, namespace))
      .map((one) => [one.identity, one.sent]),
  );
  const ofType = groupBy(entries, ({ type }) => type);
  const objectsOf = (type: string) => (ofType.get(type) ?? []).map(({ sent }) => sent);
  const admission = new Admission(entries.map(({ sent }) => sent));

  const demands = new Map<string, string>();
  const demand = (what: string, value: string) => demands.set(what, (demands.get(what) ?? "") + value);
  const policies = [...admission.policyObjects].map(idOf).join();
  demand("policies", policies);
  const defaultPriorities = objectsOf(PRIORITY_CLASS).filter((one) => one.globalDefault);
  demand("priority", defaultPriorities.map(idOf).join());

  const namespaces = new Map<string, ReturnType<typeof describeNamespace>>();
  const namespaceOf = (name: string) => entry(namespaces, name, () => describeNamespace(name));
  function describeNamespace(name: string) {
    const own = objectsOf("Namespace").filter(({ metadata }) => metadata.name === name);
    const owners = apps.filter((app) => app.namespace === name).map(syncPolicyOf);
    const creators = owners.filter(({ syncOptions }) => listOf(syncOptions).includes("CreateNamespace=true"));
    const sources = [
      ...creators.map((policy) => policy.managedNamespaceMetadata),
      ...own.map((one) => one.metadata),
    ];
    const all = (key: string): JsonMap =>
      Object.fromEntries(sources.flatMap((source) => Object.entries(mapOf(mapOf(source)[key]))));
    const [labels, annotations] = [all("labels"), all("annotations")];
    const metadata = {
      name,
      labels: admission.relevant(labels),
      annotations: admission.relevant(annotations),
    };
    const limits = objectsOf("LimitRange").filter((range) => range.metadata.namespace === name);
    const state = JSON.stringify([metadata, limits.map(idOf)]);
    demand(`namespace ${name}`, state);
    return {
      object: { apiVersion: "v1", kind: "Namespace", metadata },
      state,
      labels: { ...labels, "kubernetes.io/metadata.name": name },
      judgesPods: limits.length > 0 || (labels[ENFORCE] ?? "privileged") !== "privileged",
      isMade: sources.length > 0 || STOCK_NAMESPACES.includes(name),
    };
  }

  const trials: Trial[] = [];
  const crdTrials = new Map<string, Trial>();
  const nameHolders = new Map<string, Manifest>();
  function add(question: Omit<Trial, "key">, context: readonly string[] = []): Trial {
    const { object, before, method, rivals, crd, stays } = question;
    const clashes = namesClaimedBy(object).flatMap((name) => {
      demand(`name ${name}`, object.metadata.name);
      const holder = entry(nameHolders, name, () => object);
      return holder.metadata.name === object.metadata.name ? [] : [holder];
    });
    const others = [...rivals, ...clashes].map(idOf);
    const key = [idOf(object), idOf(before), method, stays, ...others, crd?.key, ...context].join();
    const trial = entry(known, key, () => ({ ...question, key }));
    trials.push(trial);
    if (stays) demand(question.identity, key);
    if (isCrd(object)) crdTrials.set(typeDefinedBy(object), trial);
    return trial;
  }
  for (const object of foreign) {
    const { identity } = place(object, "");
    add({ identity, object, method: "server-side", rivals: [], stays: true, policed: false });
  }

  const holders = new Map<string, (typeof entries)[number]>();
  function deliver(one: (typeof entries)[number]): Delivered {
    const { app, object, sent, type, identity } = one;
    const crd = crdTrials.get(type);
    if (admission.isAggregated(sent) && !crd && !isBuiltInGroup(groupOf(sent.apiVersion)))
      return { app, object, admission, gap: `${sent.apiVersion} is served by an aggregated API` };
    if (!crd && !isBuiltInGroup(groupOf(sent.apiVersion)))
      return { app, object, admission, gap: `the CRD of ${type} is in no app, and not in kubernetes.crds` };

    const namespaceName = type === "Namespace" ? sent.metadata.name : one.namespace;
    const namespace = namespaceName === undefined ? undefined : namespaceOf(namespaceName);
    const resource = textOf(valueAt(crd?.object, ["spec", "names", "plural"])) ?? pluralOf(sent.kind);
    const admitted = { object: sent, resource, namespaceLabels: namespace?.labels };
    const pod = podFor(sent);
    const podAdmitted = pod && { ...admitted, object: pod, resource: "pods" };
    const podPoliced = podAdmitted !== undefined && admission.polices(podAdmitted);
    const sendsPod = pod !== undefined && (podPoliced || namespace?.judgesPods === true);
    const policed = admission.polices(admitted);

    const options = listAt(syncPolicyOf(app), "syncOptions");
    const method = applyMethodOf(object, options);
    const isMadeAnew = isRecreated(object, options);
    const old = earlier.get(identity);
    // A Namespace has nothing that cannot change. A stored APIService would be called.
    const isUpdate =
      old && idOf(old) !== idOf(sent) && !isMadeAnew && type !== "Namespace" && !isApiService(sent);

    const rivals = new Set<Manifest>();
    for (const allocation of allocationsOf(sent)) {
      const holder = entry(holders, allocation, () => one);
      if (holder.identity !== identity) rivals.add(holder.sent);
    }
    const priorityName = (sendsPod || type === "Pod") && textOf(podOf(sent)?.spec.value.priorityClassName);
    const priority = objectsOf(PRIORITY_CLASS).find(({ metadata }) => metadata.name === priorityName);
    if (priorityName) demand(`${PRIORITY_CLASS}//${priorityName}`, "");

    const stays =
      isCrd(sent) || type === "LimitRange" || type === PRIORITY_CLASS || admission.policyObjects.has(sent);
    const before = isUpdate && method !== "client-side" ? old : undefined;
    const trial = add(
      {
        identity,
        object: sent,
        method,
        before,
        rivals: [...rivals],
        pod: sendsPod ? pod : undefined,
        crd,
        stays,
        policed,
      },
      [
        policed || podPoliced ? policies : "",
        policed || podOf(sent) || type === "PersistentVolumeClaim" ? (namespace?.state ?? "") : "",
        type === PRIORITY_CLASS ? (demands.get("priority") ?? "") : idOf(priority),
      ],
    );

    const webhook = admission.webhookFor(admitted);
    const podWebhook = sendsPod && podAdmitted ? admission.webhookFor(podAdmitted) : undefined;
    const gaps = [
      webhook && `the webhook ${webhook.name} has a say`,
      crd &&
        needsConversion(sent, crd.object) &&
        `${sent.apiVersion} ${sent.kind} goes through a conversion webhook`,
      namespace?.isMade === false && `nothing in the fleet creates the namespace ${namespaceName ?? ""}`,
      isUpdate && !before && "an update without server-side apply was tried as a creation",
    ];
    const mutator = (hook: typeof webhook) => (hook?.mutates ? hook.name : undefined);
    const mutators = { object: mutator(webhook), pod: mutator(podWebhook) };
    return { app, object, trial, admission, mutators, gap: gaps.find((gap) => typeof gap === "string") };
  }

  const delivered = [
    ...entries.filter(({ sent }) => isCrd(sent)),
    ...entries.filter(({ sent }) => !isCrd(sent)),
  ].map(deliver);
  return { delivered, trials, demands, namespaces: [...namespaces.values()].map(({ object }) => object) };
}

/** The names that a CRD takes in its group. A second CRD that wants one is never established. */
const namesClaimedBy = byIdentity((object: Manifest): string[] => {
  if (!isCrd(object)) return [];
  const { group, names } = mapOf(object.spec);
  const { kind, listKind, plural, singular, shortNames } = mapOf(names);
  const claimed = [kind, listKind, plural, singular ?? textOf(kind)?.toLowerCase(), ...listOf(shortNames)];
  return claimed.filter((name) => typeof name === "string").map((name) => `${name}.${textOf(group) ?? ""}`);
});

function needsConversion({ apiVersion }: Manifest, crd: Manifest): boolean {
  const stored = listAt(crd, "spec", "versions")
    .map(mapOf)
    .find(({ storage }) => storage === true);
  return hasConversionWebhook(crd) && stored?.name !== apiVersion.split("/")[1];
}

/** The clusters that one server judges. */
export interface Round {
  readonly trials: Set<Trial>;
  readonly namespaces: Map<string, Manifest>;
  readonly demands: Map<string, string>;
}

/** Puts clusters together wherever none of them could tell. Most fleets need one server. */
export function roundsOf(clusters: readonly ClusterTrials[]): Round[] {
  const rounds: Round[] = [];
  for (const { trials, namespaces, demands } of clusters) {
    const wanted = [...demands];
    let round = rounds.find((one) =>
      wanted.every(([what, value]) => (one.demands.get(what) ?? value) === value),
    );
    if (!round) rounds.push((round = { trials: new Set(), namespaces: new Map(), demands: new Map() }));
    for (const [what, value] of wanted) round.demands.set(what, value);
    for (const trial of trials) round.trials.add(trial);
    for (const namespace of namespaces) round.namespaces.set(namespace.metadata.name, namespace);
  }
  return rounds;
}
