// A file of dist/apps says all about one Application but its repository and revision, so pinning a revision
// pins all of it. Today's ApplicationSet reads the files of old commits: a key may be added, and none changed.
import { isMap, mapChildren, type Json, type JsonMap } from "../base/json.js";
import { compareText } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { isLateBound, lateBoundParts, replaceLateBound } from "../config/placeholders.js";
import { capabilitiesOf } from "../helm/template.js";
import type { ScaleTarget } from "../kubernetes/autoscalers.js";
import {
  argoCdSettingsOf,
  helmLocationOf,
  capabilitiesFor,
  kubernetesOf,
  releaseNameOf,
  type App,
  type Placement,
} from "../model/app.js";
import type { Application } from "../model/fleet.js";
import { isRemoved } from "../model/layer.js";
import { paths } from "../model/layout.js";
import { sharedCrdsOf } from "../model/shared-crds.js";
import { sharedNameOf } from "./adapt.js";
import { COMPARE_OPTIONS } from "./annotations.js";
import { crdApplicationFiles, crdsWithResources } from "./crd-application.js";
import { guardOf } from "./guard.js";
import { hookDigestOf } from "./hook-digest.js";
import { applicationName } from "./names.js";
import { settingsNeededBy } from "./needed-settings.js";
import { appliesOnServer, syncPolicyOf } from "./sync-policy.js";

/** What an app's Application takes from the other apps of its cluster. */
export interface Neighbours {
  readonly step?: number;
  readonly scaled: readonly ScaleTarget[];
}

export function applicationOf(app: App, { step = 1, scaled }: Neighbours): Application {
  const needed = settingsNeededBy(app, scaled);
  const policy = syncPolicyOf(app, app.objects.length === 0, needed.syncOptions);
  const common = settingsOf(app, policy, needed.ignoreDifferences);
  const metadata = { ...metadataOf(app, needed.serverSideDiff), ...(step > 1 && { step }) };
  const source = app.delivery === "helm" ? helmSource(app) : renderedSource(app);
  const crds = crdsWithResources(app, policy);
  const application = guarded(app, { ...common, ...source.settings }, metadata, crds.map(sharedNameOf));
  const forCrds = crds.length > 0 ? crdApplicationFiles(app, { ...common, ...metadata }, crds) : [];
  return { ...application, aids: [...application.aids, ...source.aids, ...forCrds] };
}

/** A decommissioned app syncs an empty folder, whatever its delivery was. */
export function emptiedApplicationOf(app: Placement): Application {
  const settings = {
    ...settingsOf(app, syncPolicyOf(app, true)),
    decommission: true,
    path: paths.manifests(app),
  };
  const application = guarded(app, settings, metadataOf(app, false));
  const note = "This app has no objects, so Argo CD deletes any that it had.";
  return { ...application, aids: [...application.aids, noObjects(app, note)] };
}

/** A guard stops an Application until its set polls, so it leaves out the `metadata`, which decides nothing of a sync. */
function guarded(
  app: Placement,
  settings: JsonMap,
  metadata: JsonMap,
  crds: readonly string[] = [],
): Application {
  // An Application that stayed at an earlier commit would put back the CRDs that the other has upgraded.
  const { value, path, content } = guardOf(app, crds.length > 0 ? { ...settings, crdsOnly: crds } : settings);
  // The generators have parameters of their own called `name`, `project` and `path`.
  const file = { app: { ...settings, ...metadata, guard: value } };
  return { name: applicationName(app), app, file, aids: [[path, content]] };
}

function settingsOf(app: Placement, syncPolicy: JsonMap, alsoIgnored: readonly JsonMap[] = []): JsonMap {
  const {
    project = "default",
    ignoreDifferences: ignored = [],
    preserveResourcesOnDeletion = true,
  } = argoCdSettingsOf(app);
  const ignoreDifferences = [...ignored, ...alsoIgnored];
  return {
    name: app.name,
    namespace: app.namespace,
    application: applicationName(app),
    project,
    syncPolicy,
    ...(ignoreDifferences.length > 0 && { ignoreDifferences }),
    ...(!preserveResourcesOnDeletion && { finalizers: ["resources-finalizer.argocd.argoproj.io"] }),
  };
}

function metadataOf(app: Placement, serverSideDiff: boolean): JsonMap {
  const [labels, annotations] = [metadataMap(app, "labels"), metadataMap(app, "annotations")];
  // Client-side apply compares only what the app has set.
  if (serverSideDiff && appliesOnServer(syncPolicyOf(app, false))) {
    const options = annotations[COMPARE_OPTIONS];
    if (!options?.includes("ServerSideDiff="))
      annotations[COMPARE_OPTIONS] = [options, "ServerSideDiff=true"].filter(Boolean).join(",");
  }
  const maps = Object.entries({ labels, annotations }).filter(([, map]) => Object.keys(map).length > 0);
  return Object.fromEntries(maps);
}

/** The cluster's labels or annotations, with the app's own over them. A null of the app's removes one of the cluster's. */
function metadataMap(
  { cluster, name, settings }: Placement,
  key: "labels" | "annotations",
): Record<string, string> {
  const inherited = Object.entries(cluster.settings.argocd[key] ?? {}).filter(
    ([one]) => !isRemoved(cluster.layers, ["apps", name, "argocd", key, one]),
  );
  return { ...Object.fromEntries(inherited), ...settings.argocd?.[key] };
}

/** Where an Application finds its objects. */
interface ApplicationSource extends Pick<Application, "aids"> {
  readonly settings: JsonMap;
}

function renderedSource(app: App): ApplicationSource {
  const shared = sharedCrdsOf(app);
  const crds = [...new Set(shared.map(sharedNameOf))].sort(compareText);
  const note =
    crds.length > 0 ? "This app has only CRDs, which are in dist/crds." : "This app has no objects.";
  return {
    settings: { path: paths.manifests(app), ...(crds.length > 0 && { crds }) },
    aids: app.objects.length === shared.length ? [noObjects(app, note)] : [],
  };
}

/** kubectl refuses a folder that has no manifest. */
function noObjects(app: Placement, note: string) {
  return [
    paths.noObjects(app),
    `# ${note}\n${writeYaml({ apiVersion: "v1", kind: "List", items: [] })}`,
  ] as const;
}

function helmSource(app: App): ApplicationSource {
  const { source, helmValues } = app;
  const { version, apiVersions = [] } = (source.kind === "helm" && kubernetesOf(app)) || {};
  const location = helmLocationOf(source);
  const hookDigest = hookDigestOf(app);
  const settings = {
    ...("path" in location ? location : { chart: repositoryChart(location) }),
    helm: {
      releaseName: releaseNameOf(app),
      ...(version !== undefined && { kubeVersion: version }),
      // A list here replaces all that the cluster reports. With none, Helm hears of its built-in kinds from Argo CD.
      ...(apiVersions.length > 0 && {
        apiVersions: capabilitiesOf({ kubeVersion: version, apiVersions: capabilitiesFor(app).apiVersions }),
      }),
    },
    values: paths.values(app),
    ...(isLateBound(helmValues) && { fromCluster: fromClusterOf(helmValues) }),
    ...(hookDigest && { hooks: paths.besideChart(app) }),
  };
  return { settings, aids: hookDigest ? [[paths.hookDigest(app), writeYaml(hookDigest)]] : [] };
}

function repositoryChart(location: { repoURL: string; chart: string; version: string }): JsonMap {
  // To Argo CD `oci://` names one artifact of plain files. A registry of charts has no scheme.
  const repoURL = location.repoURL.replace(/^oci:\/\//, "");
  return { repoURL, chart: location.chart, targetRevision: location.version };
}

/** The values that come from the cluster, which dist/values leaves out. */
function onlyLateBound(values: Json): Json {
  return mapChildren(values, (child) => {
    if (!isLateBound(child)) return undefined;
    return isMap(child) ? onlyLateBound(child) : child;
  });
}

/** An annotation with a default is listed as its placeholder spells it, so an older ApplicationSet stops rather than ignores it. */
function fromClusterOf(values: JsonMap): JsonMap {
  const found = new Set<string>();
  replaceLateBound(values, (subject) => {
    found.add(subject);
    return subject;
  });
  const annotations = [...found].sort(compareText);
  const defaults = annotations.flatMap((subject) => {
    const { fallback } = lateBoundParts(subject);
    return fallback === undefined ? [] : [[subject, fallback] as const];
  });
  return {
    annotations,
    ...(defaults.length > 0 && { defaults: Object.fromEntries(defaults) }),
    values: onlyLateBound(values),
  };
}
