// A file of dist/apps says all about one Application but its repository and revision, so pinning a revision
// pins all of it. Today's ApplicationSet reads the files of old commits: a key may be added, and none changed.
import { digestOf } from "../base/digest.js";
import { isMap, mapChildren, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { isLateBound, lateBoundParts, replaceLateBound } from "../config/placeholders.js";
import { capabilitiesOf } from "../helm/template.js";
import type { Manifest } from "../kubernetes/manifest.js";
import {
  argoCdSettingsOf,
  helmLocationOf,
  kubernetesOf,
  releaseNameOf,
  type App,
  type Placement,
} from "../model/app.js";
import type { Application } from "../model/fleet.js";
import { isRemoved } from "../model/layer.js";
import { paths, sharedCrdName } from "../model/layout.js";
import { sharedCrdsOf } from "../model/shared-crds.js";
import { printManifest, settingsNeededBy } from "./adapt.js";
import { applicationName } from "./names.js";
import { syncPolicyOf } from "./sync-policy.js";

export function applicationOf(app: App, step = 1): Application {
  const none = app.objects.length === 0;
  const needed = settingsNeededBy(app);
  const shared = sharedCrdsOf(app);
  const crds = [...new Set(shared.map(sharedNameOf))].sort(compareText);
  const order = step > 1 && { step };
  return app.delivery === "helm"
    ? { ...describe(app, { ...helmSource(app), ...order }, none, needed), empty: false }
    : {
        ...describe(
          app,
          { path: paths.manifests(app), ...(crds.length > 0 && { crds }), ...order },
          none,
          needed,
        ),
        empty: app.objects.length === shared.length,
      };
}

export const sharedNameOf = byIdentity((crd: Manifest) => sharedCrdName(crd, digestOf(printManifest(crd))));

/** A decommissioned app syncs an empty folder, whatever its delivery was. */
export function emptiedApplicationOf(app: Placement): Application {
  return describe(app, { decommission: true, path: paths.manifests(app) }, true);
}

function describe(
  app: Placement,
  source: JsonMap,
  empty: boolean,
  needed?: ReturnType<typeof settingsNeededBy>,
): Application {
  const name = applicationName(app);
  const {
    project = "default",
    ignoreDifferences: ignored = [],
    preserveResourcesOnDeletion = true,
  } = argoCdSettingsOf(app);
  const ignoreDifferences = [...ignored, ...(needed?.ignoreDifferences ?? [])];
  const content = {
    name: app.name,
    namespace: app.namespace,
    application: name,
    ...metadataMap(app, "labels"),
    ...metadataMap(app, "annotations"),
    project,
    syncPolicy: syncPolicyOf(app, empty, needed?.syncOptions),
    ...(ignoreDifferences.length > 0 && { ignoreDifferences }),
    ...(!preserveResourcesOnDeletion && { finalizers: ["resources-finalizer.argocd.argoproj.io"] }),
    ...source,
  };
  // The generators have parameters of their own called `name`, `project` and `path`.
  return { name, app, empty, file: { app: content } };
}

/** The cluster's labels or annotations, with the app's own over them. A null of the app's removes one of the cluster's. */
function metadataMap({ cluster, name, settings }: Placement, key: "labels" | "annotations"): JsonMap {
  const inherited = Object.entries(cluster.settings.argocd[key] ?? {}).filter(
    ([one]) => !isRemoved(cluster.layers, ["apps", name, "argocd", key, one]),
  );
  const map = { ...Object.fromEntries(inherited), ...settings.argocd?.[key] };
  return Object.keys(map).length > 0 ? { [key]: map } : {};
}

function helmSource(app: App): JsonMap {
  const { source, helmValues } = app;
  const { version, apiVersions = [] } = (source.kind === "helm" && kubernetesOf(app)) || {};
  const location = helmLocationOf(source);
  return {
    ...("path" in location ? location : { chart: repositoryChart(location) }),
    helm: {
      releaseName: releaseNameOf(app),
      ...(version !== undefined && { kubeVersion: version }),
      // A list here replaces all that the cluster reports. With none, Helm hears of its built-in kinds from Argo CD.
      ...(apiVersions.length > 0 && { apiVersions: capabilitiesOf({ kubeVersion: version, apiVersions }) }),
    },
    values: paths.values(app),
    ...(isLateBound(helmValues) && { fromCluster: fromClusterOf(helmValues) }),
  };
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
