import { isDeepStrictEqual } from "node:util";
import { annotationItems, isRecreated, runsOnce, SYNC_OPTIONS } from "../../argocd/annotations.js";
import { isMap, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { CRD, mapOf, textOf, typeOf } from "../../kubernetes/fields.js";
import { at, IMMUTABLE_FIELDS, withoutEmpty } from "../../kubernetes/immutable.js";
import { podOf } from "../../kubernetes/pods.js";
import type { ObjectRisk, Pair } from "../differences.js";
import { rbacGains } from "./rbac.js";

function immutableChanges(before: JsonMap, after: JsonMap, syncOptions: readonly Json[]): ObjectRisk[] {
  if (isRecreated(after, syncOptions) || runsOnce(after)) return [];
  const type = typeOf(after);
  return IMMUTABLE_FIELDS.filter((one) => one.type === type)
    .filter(({ field, stored = (value) => value, when }) => {
      const read = (object: JsonMap) => stored(withoutEmpty(at(object, field) ?? null), object);
      return (when?.(before, after) ?? true) && !isDeepStrictEqual(read(before), read(after));
    })
    .map(({ field }) => ({
      id: "immutable-field",
      message: `${field} cannot change: the server refuses the update until the object is deleted`,
    }));
}

/** What goes with an object of each type. Those that hold data are in departures.ts. */
const LOSSES = new Map([
  [CRD, "deleting it deletes every object of its kind"],
  ["Application.argoproj.io", "what it deployed is deleted, or left running with no owner"],
  ["ApplicationSet.argoproj.io", "deleting it deletes its Applications"],
]);

/** Whether Argo CD deletes an object once it leaves its app. */
export function isPruned(object: JsonMap): boolean {
  return !annotationItems(object, SYNC_OPTIONS).includes("Prune=false");
}

export function removalOf({ before, after }: Pair): ObjectRisk | undefined {
  if (!isMap(before) || after !== undefined || !isPruned(before)) return undefined;
  const loss = LOSSES.get(typeOf(before));
  return loss === undefined ? undefined : { id: "removed", message: `is removed or renamed: ${loss}` };
}

function featureSetChange({ before, after }: Pair): ObjectRisk[] {
  // Taking the file away leaves a hosted cluster's FeatureGate as it is.
  if (!isMap(after) || typeOf(after) !== "FeatureGate.config.openshift.io") return [];
  const setOf = (gate: Json | undefined) => textOf(valueAt(gate, ["spec", "featureSet"])) ?? "";
  const [was, is] = [setOf(before), setOf(after)];
  if (was === is) return [];
  if (was.endsWith("NoUpgrade"))
    return [{ id: "feature-set", message: `leaves ${was}, which a cluster that has it never allows` }];
  const message = `enters ${is}: that cannot be undone, and the cluster can no longer be upgraded`;
  return is.endsWith("NoUpgrade") ? [{ id: "feature-set", message }] : [];
}

/** `image-variant.fleetc.dev/<setting>: <value>` says that a workload's image is built for that value. */
const IMAGE_VARIANT = "image-variant.fleetc.dev/";

function variantChanges(before: JsonMap, after: JsonMap): ObjectRisk[] {
  const annotationsOf = (object: JsonMap) => mapOf(at(object, "metadata.annotations"));
  const imagesOf = (object: JsonMap) => podOf(object)?.containers.map(({ value }) => value.image);
  return Object.entries(annotationsOf(after)).flatMap(([key, value]) => {
    const [was, is] = [textOf(annotationsOf(before)[key]), textOf(value)];
    if (!key.startsWith(IMAGE_VARIANT) || was === undefined || is === undefined || was === is) return [];
    const image = isDeepStrictEqual(imagesOf(before), imagesOf(after))
      ? `its image must be a build for ${is}, and has not changed`
      : `check that its new image is a build for ${is}`;
    return [
      {
        id: "image-variant",
        message: `changes ${key.slice(IMAGE_VARIANT.length)} from ${was} to ${is}: ${image}`,
      },
    ];
  });
}

/** The risks that the two versions of a Kubernetes object show. `syncOptions` are its Application's. */
export function objectRisks(pair: Pair, syncOptions: readonly Json[]): ObjectRisk[] {
  const { before, after } = pair;
  if (!isMap(after)) return [];
  const updates = isMap(before)
    ? [...immutableChanges(before, after, syncOptions), ...variantChanges(before, after)]
    : [];
  return [...updates, ...featureSetChange(pair), ...rbacGains(isMap(before) ? before : undefined, after)];
}

/** Whether running pods are replaced. */
export function restarts({ before, after }: Pair): boolean {
  if (!isMap(before) || !isMap(after) || podOf(after) === undefined) return false;
  if (!/^(?:Deployment|StatefulSet|DaemonSet|Rollout|DeploymentConfig|CloneSet)\./.test(typeOf(after)))
    return false;
  const [was, is] = [mapOf(before.spec), mapOf(after.spec)];
  const idle = was.replicas === 0 || is.replicas === 0 || is.paused === true;
  const manual = mapOf(is.updateStrategy).type === "OnDelete";
  return !idle && !manual && !isDeepStrictEqual(was.template, is.template);
}
