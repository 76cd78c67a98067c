// The config that a pod reads only when it starts. A plain volume follows its ConfigMap, and these do not.
import { isMap, own, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { itemsOf, listOf, mapOf, namesOf, textOf } from "./fields.js";
import { podOf, type Pod } from "./pods.js";

export interface StartUpRead {
  readonly type: "ConfigMap" | "Secret";
  readonly name: string;
  /** Undefined where it reads every key. */
  readonly key?: string;
}

function readOf(type: StartUpRead["type"], name: Json | undefined, key?: Json): StartUpRead[] {
  return typeof name === "string" ? [{ type, name, key: textOf(key) }] : [];
}

/** What a workload that keeps its pods reads through `env`, `envFrom` or a `subPath`. */
export const startUpReadsOf = byIdentity((workload: JsonMap): StartUpRead[] => {
  const isKept = /^(?:Deployment|StatefulSet|DaemonSet|Rollout|DeploymentConfig|CloneSet)\./.test(
    namesOf(workload).type,
  );
  const pod = isKept ? podOf(workload) : undefined;
  if (pod === undefined) return [];
  return pod.containers.flatMap((container) => [
    ...itemsOf(container, "env").flatMap(({ value }) => {
      const { configMapKeyRef, secretKeyRef } = mapOf(value.valueFrom);
      const [config, secret] = [mapOf(configMapKeyRef), mapOf(secretKeyRef)];
      return [...readOf("ConfigMap", config.name, config.key), ...readOf("Secret", secret.name, secret.key)];
    }),
    ...itemsOf(container, "envFrom").flatMap(({ value }) => [
      ...readOf("ConfigMap", mapOf(value.configMapRef).name),
      ...readOf("Secret", mapOf(value.secretRef).name),
    ]),
    ...itemsOf(container, "volumeMounts").flatMap(({ value }) => throughSubPath(pod, value)),
  ]);
});

function throughSubPath(pod: Pod, { name, subPath, subPathExpr }: JsonMap): StartUpRead[] {
  if (!subPath && !subPathExpr) return [];
  const volume = itemsOf(pod.spec, "volumes").find(({ value }) => value.name === name)?.value ?? {};
  return [volume, ...listOf(mapOf(volume.projected).sources).map(mapOf)].flatMap(({ configMap, secret }) => {
    const source = mapOf(configMap ?? secret);
    // With `items`, a file's name is not its key.
    const key = source.items === undefined ? subPath : undefined;
    return readOf(configMap ? "ConfigMap" : "Secret", source.name ?? source.secretName, key);
  });
}

/** The part of a ConfigMap or a Secret that a read gets. */
export function contentRead(object: Json | undefined, { key }: StartUpRead): Json {
  const { data, binaryData, stringData } = mapOf(object);
  return [data, binaryData, stringData].map((entries) => {
    if (!isMap(entries)) return null;
    return key === undefined ? entries : (own(entries, key) ?? null);
  });
}
