import type { JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { itemsOf, listOf, mapOf, textOf } from "../../kubernetes/fields.js";
import { podOf } from "../../kubernetes/pods.js";
import type { Finding } from "../../model/finding.js";
import type { ManifestRule } from "../rule.js";

const holdsSecret = ({ secret, projected }: JsonMap) =>
  secret !== undefined ||
  listOf(mapOf(projected).sources).some((source) => mapOf(source).secret !== undefined);

const writableMounts = byIdentity((object: JsonMap): Finding[] => {
  const pod = podOf(object);
  if (pod === undefined) return [];
  const secrets = listOf(pod.spec.value.volumes).map(mapOf).filter(holdsSecret);
  return pod.containers.flatMap((container) =>
    itemsOf(container, "volumeMounts")
      .filter(({ value }) => value.readOnly !== true && secrets.some(({ name }) => name === value.name))
      .map(({ value, path }) => ({
        path: [...path, "readOnly"],
        message: `container "${container.name}" mounts the Secret volume "${textOf(value.name) ?? ""}" without readOnly`,
      })),
  );
});

export const secretMountWritable: ManifestRule = {
  id: "secret-mount-writable",
  severity: "warning",
  readsPolicy: true,
  summary:
    "A TypeScript chart mounts a Secret without `readOnly`. Other people's charts and `lint` are exempt.",
  reason:
    "The kubelet mounts it read-only all the same, so the manifest promises a write that fails, and policy checks flag it.",
  remedy: "Set readOnly: true on the mount.",

  *checkCluster({ subjects }) {
    for (const subject of subjects) {
      if (!subject.origin.isApp || subject.origin.thirdParty) continue;
      for (const finding of writableMounts(subject.object)) yield { ...finding, subject };
    }
  },
};
