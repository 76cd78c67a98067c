// The kinds of object that need special care in a sync.
import type { JsonMap } from "../base/json.js";
import { isBuiltInGroup } from "../kubernetes/catalog.js";
import { namesOf, textOf } from "../kubernetes/fields.js";
import { groupOf } from "../kubernetes/manifest.js";
import { podOf } from "../kubernetes/pods.js";

const ofType = (types: RegExp) => (object: JsonMap) => types.test(namesOf(object).type);

/** Deleting it deletes data. */
export const isData = ofType(/^(?:PersistentVolumeClaim|PersistentVolume|Namespace)$/);

/** It runs and ends. */
export const isTask = ofType(/^(?:Job\.batch|Pod|Workflow\.argoproj\.io)$/);

export const grantsAccess = ofType(
  /^(?:ServiceAccount|(?:Cluster)?Role(?:Binding)?\.rbac\.authorization\.k8s\.io)$/,
);

/** It has pods only at some later time. */
export const startsPodsLater = ofType(/^(?:CronJob\.batch|PodTemplate|ScaledJob\.keda\.sh)$/);

/** Its old pods keep running until the new ones are ready. */
export function rollsOut(object: JsonMap): boolean {
  return podOf(object) !== undefined && !isTask(object) && !startsPodsLater(object);
}

export function isCustomResource({ apiVersion }: JsonMap): boolean {
  return !isBuiltInGroup(groupOf(textOf(apiVersion) ?? ""));
}
