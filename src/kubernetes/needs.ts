// The objects that a pod cannot start without.
import type { JsonMap, Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { itemsOf, itemUnder, namesOf, textOf, type Item } from "./fields.js";
import { podOf } from "./pods.js";
import { secretsProvidedBy } from "./secrets.js";

/** An object in the pod's namespace. */
export interface PodNeed {
  readonly type: "ConfigMap" | "Secret" | "PersistentVolumeClaim" | "ServiceAccount";
  readonly name: string;
  /** The field that holds the name. */
  readonly path: Path;
  readonly optional: boolean;
  /** The references to its keys. Each has the field `key`. */
  readonly keys: readonly Item[];
}

const CONFIG_FIELDS = [
  ["ConfigMap", "configMap"],
  ["Secret", "secret"],
] as const;

export const podNeeds = byIdentity((object: JsonMap): readonly PodNeed[] => {
  const pod = podOf(object);
  if (pod === undefined) return [];
  const needs: PodNeed[] = [];
  const add = (type: PodNeed["type"], { value, path }: Item, nameKey: string, keys: readonly Item[] = []) => {
    const name = textOf(value[nameKey]);
    if (name) needs.push({ type, name, path: [...path, nameKey], optional: value.optional === true, keys });
  };
  const addConfig = (holder: Item, suffix: string) => {
    for (const [type, field] of CONFIG_FIELDS) {
      if (holder.value[field + suffix] === undefined) continue;
      const source = itemUnder(holder, field + suffix);
      const keys = suffix === "KeyRef" ? [source] : itemsOf(source, "items");
      add(type, source, "secretName" in source.value ? "secretName" : "name", keys);
    }
  };

  add(
    "ServiceAccount",
    pod.spec,
    pod.spec.value.serviceAccountName ? "serviceAccountName" : "serviceAccount",
  );
  for (const container of pod.containers) {
    for (const variable of itemsOf(container, "env"))
      if (variable.value.valueFrom) addConfig(itemUnder(variable, "valueFrom"), "KeyRef");
    for (const source of itemsOf(container, "envFrom")) addConfig(source, "Ref");
  }
  for (const volume of itemsOf(pod.spec, "volumes")) {
    add("PersistentVolumeClaim", itemUnder(volume, "persistentVolumeClaim"), "claimName");
    for (const holder of [volume, ...itemsOf(itemUnder(volume, "projected"), "sources")])
      addConfig(holder, "");
  }
  return needs;
});

/** Whether an object is what pods need, or makes an operator create it. Namespaces are not compared. */
export function providesNeed(object: JsonMap, { type, name }: PodNeed): boolean {
  const names = namesOf(object);
  if (names.type === type) return names.name === name;
  return type === "Secret" && secretsProvidedBy(object).some((secret) => secret.name === name);
}

/** What an object's pods cannot start without, and `provider` gives them. One without a namespace is in its app's. */
export function needMetIn(user: JsonMap, provider: JsonMap): PodNeed | undefined {
  const [here, there] = [namesOf(user).namespace, namesOf(provider).namespace];
  if ((here ?? there) !== (there ?? here)) return undefined;
  return podNeeds(user).find((need) => !need.optional && providesNeed(provider, need));
}
