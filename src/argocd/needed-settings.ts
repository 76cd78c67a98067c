// The settings that an Application needs for what cannot be said in its objects.
import type { JsonMap, Path } from "../base/json.js";
import { TEXT_STAND_IN } from "../config/stand-ins.js";
import { scaleTargetOf, type ScaleTarget } from "../kubernetes/autoscalers.js";
import { namesOf } from "../kubernetes/fields.js";
import { IMMUTABLE_FIELDS } from "../kubernetes/immutable.js";
import { groupOf, identityOf, type Manifest } from "../kubernetes/manifest.js";
import type { App } from "../model/app.js";
import { isHook, runsOnce, syncOptionOf } from "./annotations.js";
import { customResourcesOf, mayGetListDefaults } from "./custom-resources.js";
import { liveFieldsOf } from "./live-fields.js";

export const SKIP_DRY_RUN = "SkipDryRunOnMissingResource";

export interface NeededSettings {
  readonly syncOptions: readonly string[];
  readonly ignoreDifferences: readonly JsonMap[];
  /** Whether only the server can tell if the app is in sync. */
  readonly serverSideDiff: boolean;
}

/** What the autoscalers of some apps scale. */
export function scaledBy(apps: readonly App[]): ScaleTarget[] {
  return apps.flatMap(({ objects, namespace }) =>
    objects.flatMap((object) => {
      const target = scaleTargetOf(object);
      return target ? [{ ...target, namespace: target.namespace ?? namespace }] : [];
    }),
  );
}

/** `scaled` is what the autoscalers of the app's cluster scale. */
export function settingsNeededBy(app: App, scaled: readonly ScaleTarget[]): NeededSettings {
  const syncOptions = new Set<string>();
  const ignoreDifferences = app.objects.flatMap((object) => {
    const live = liveFieldsOf(object);
    const left = isHook(object) ? [] : fieldsLeftAlone(object, app, scaled);
    if (live === undefined && left.length === 0) return [];
    if (live?.overwrites || left.length > 0) syncOptions.add("RespectIgnoreDifferences=true");
    const { apiVersion, kind, metadata } = object;
    return [
      {
        group: groupOf(apiVersion),
        kind,
        // A name that holds a stand-in is not the one on the cluster.
        ...(!TEXT_STAND_IN.test(metadata.name) && { name: metadata.name }),
        ...(live && { jqPathExpressions: live.jqPathExpressions }),
        ...(left.length > 0 && { jsonPointers: left.map(pointerTo) }),
      },
    ];
  });
  const custom = customResourcesOf(app);
  if (custom.some(({ object, isShipped }) => !isShipped && syncOptionOf(object, SKIP_DRY_RUN) === undefined))
    syncOptions.add(`${SKIP_DRY_RUN}=true`);
  const serverSideDiff = custom.some(mayGetListDefaults) && !app.objects.some(canFailDryRun);
  return { syncOptions: [...syncOptions], ignoreDifferences, serverSideDiff };
}

/** The fields that are written when an object is created, and never again. */
function fieldsLeftAlone(object: Manifest, app: App, scaled: readonly ScaleTarget[]): Path[] {
  const { type, name, namespace = app.namespace } = namesOf(object);
  if (runsOnce(object)) {
    const fixed = IMMUTABLE_FIELDS.filter((one) => one.type === type).map(({ field }) => field.split("."));
    return type === "Job.batch" ? fixed : [["spec"]];
  }
  const isScaled = scaled.some(
    (one) => one.name === name && one.type === type && one.namespace === namespace,
  );
  const madeUp = app.madeUp?.[identityOf(object)] ?? [];
  return [
    // Without this, the commit that drops `replicas` for an autoscaler takes the pods down to one.
    ...(isScaled ? [["spec", "replicas"]] : []),
    ...madeUp,
    // Argo CD compares a Secret's `stringData` as `data`.
    ...madeUp.filter(([field]) => field === "stringData").map(([, ...key]) => ["data", ...key]),
  ];
}

export const pointerTo = (path: Path) =>
  path.map((step) => `/${String(step).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

/**
 * The server compares by a dry run, and one that it refuses stops every sync. It refuses a change to a field that is
 * fixed, and anything while the app's own webhook is down, which only a sync could repair.
 */
function canFailDryRun(object: Manifest): boolean {
  const isWebhook = namesOf(object).type.endsWith("WebhookConfiguration.admissionregistration.k8s.io");
  return isWebhook || runsOnce(object) || syncOptionOf(object, "Force") === "true";
}
