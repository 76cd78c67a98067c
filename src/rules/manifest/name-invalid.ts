import { valueAt, type Json, type JsonMap, type Path } from "../../data/json.js";
import { byIdentity } from "../../data/memo.js";
import { CRD, itemsOf, mapOf, specOf, textOf, type Item } from "../objects/fields.js";
import * as formats from "../objects/name-formats.js";
import { podOf, type Pod } from "../objects/pods.js";
import { probesOf } from "../objects/ports.js";
import type { FieldFlaw, ManifestRule } from "../rule.js";
import { namesOf } from "../subject.js";

const { DNS_LABEL, SUBDOMAIN, PORT_NAME, PATH_SEGMENT } = formats;

const OBJECT_NAMES = new Map([
  ["Namespace", DNS_LABEL],
  ["Service", formats.SERVICE_NAME],
  ["StatefulSet.apps", DNS_LABEL],
  // A Job's name becomes a label, and a CronJob adds 11 characters to name its Jobs.
  ["Job.batch", formats.subdomain(63)],
  ["CronJob.batch", formats.subdomain(52)],
]);
const FREELY_NAMED =
  /^(?:Event|PodDisruptionBudget\.policy|IPAddress\..*|CSIDriver\..*|.*\.(?:(?:rbac\.authorization|certificates|apiregistration|events)\.k8s\.io|(?:user|authorization|image|oauth)\.openshift\.io))$/;

/** Collects the names in one object that break their format. */
class Names {
  readonly flaws: FieldFlaw[] = [];

  constructor(private readonly object: JsonMap) {}

  /** An empty or absent name is either allowed or the schema's business. */
  check(what: string, format: formats.NameFormat, name: Json | undefined, path: Path, key?: string): void {
    if (typeof name !== "string" || name === "" || format.accepts(name)) return;
    const shown = name.length > 80 ? `${name.slice(0, 40)}…" (${name.length} characters)` : `${name}"`;
    const message = `"${shown} is not a valid ${what}`;
    this.flaws.push({
      path: key === undefined ? path : [...path, key],
      message,
      remedy: `Use ${format.advice}.`,
    });
  }

  /** The `name` of each item, which must also differ from the others. */
  list(what: string, format: formats.NameFormat, items: readonly Item[]): void {
    const seen = new Set<Json | undefined>();
    for (const { value, path } of items) {
      this.check(what, format, value.name, path, "name");
      if (typeof value.name === "string" && value.name !== "" && seen.has(value.name)) {
        const message = `the ${what} "${value.name}" is used twice`;
        this.flaws.push({ path: [...path, "name"], message, remedy: "Give each its own name." });
      }
      seen.add(value.name);
    }
  }

  map(flawsOf: (map: JsonMap) => readonly FieldFlaw[], ...path: Path): void {
    for (const flaw of flawsOf(mapOf(valueAt(this.object, path))))
      this.flaws.push({ ...flaw, path: [...path, ...flaw.path] });
  }

  metadata(...path: Path): void {
    this.map(labels, ...path, "metadata", "labels");
    this.map(annotations, ...path, "metadata", "annotations");
  }
}

function keyed(what: string, keys: formats.NameFormat, values?: formats.NameFormat) {
  return byIdentity((map: JsonMap) => {
    const names = new Names(map);
    for (const [key, value] of Object.entries(map)) {
      names.check(`${what} key`, keys, key, [key]);
      if (values) names.check(`${what} value`, values, value, [key]);
    }
    return names.flaws;
  });
}

const labels = keyed("label", formats.LABEL_KEY, formats.LABEL_VALUE);
const annotations = keyed("annotation", formats.ANNOTATION_KEY);
const data = keyed("data", formats.DATA_KEY);

function checkPod(names: Names, { templatePath, spec, containers }: Pod): void {
  if (templatePath.length > 0) names.metadata(...templatePath);
  names.map(labels, ...spec.path, "nodeSelector");
  names.check(
    "ServiceAccount name",
    SUBDOMAIN,
    spec.value.serviceAccountName,
    spec.path,
    "serviceAccountName",
  );
  names.check("PriorityClass name", SUBDOMAIN, spec.value.priorityClassName, spec.path, "priorityClassName");
  names.list("volume name", DNS_LABEL, itemsOf(spec, "volumes"));
  names.list("container name", DNS_LABEL, containers);
  for (const container of containers) {
    names.list("port name", PORT_NAME, itemsOf(container, "ports"));
    for (const { value, path } of probesOf(container))
      names.check("port name", PORT_NAME, value.port, path, "port");
    for (const { value, path } of itemsOf(container, "env")) {
      names.check("variable name", formats.VARIABLE_NAME, value.name, path, "name");
    }
  }
}

function checkKind(names: Names, object: JsonMap): void {
  const { type, name } = namesOf(object);
  const spec = specOf(object);
  if (type === "Service") {
    const ports = itemsOf(spec, "ports");
    names.map(labels, "spec", "selector");
    names.list("port name", DNS_LABEL, ports);
    for (const { value, path } of ports)
      names.check("port name", PORT_NAME, value.targetPort, path, "targetPort");
  } else if (type === "ConfigMap" || type === "Secret") {
    for (const field of ["data", "binaryData", "stringData"]) names.map(data, field);
  } else if (type === CRD) {
    const parts = [textOf(mapOf(spec.value.names).plural), textOf(spec.value.group)];
    const expected = {
      accepts: () => !parts.every(Boolean) || name === parts.join("."),
      advice: `its plural and its group: ${parts.join(".")}`,
    };
    names.check("name for this CRD", expected, name, ["metadata", "name"]);
  } else if (type.endsWith(".apps") || type === "PodDisruptionBudget.policy") {
    names.map(labels, "spec", "selector", "matchLabels");
  }
}

export const nameInvalid: ManifestRule = {
  id: "name-invalid",
  severity: "error",
  summary: "A name, label, key or port name is one that the server would refuse.",
  reason: "The sync stops at this object, with the ones before it already applied.",
  remedy: 'Use lower-case letters, digits and "-", within the length that the finding gives.',

  checkObject(object) {
    const names = new Names(object);
    const { type, name } = namesOf(object);
    const free = FREELY_NAMED.test(type) ? PATH_SEGMENT : SUBDOMAIN;
    const unlabelled = type === "Job.batch" && mapOf(object.spec).manualSelector === true;
    names.check("name", unlabelled ? SUBDOMAIN : (OBJECT_NAMES.get(type) ?? free), name, [
      "metadata",
      "name",
    ]);
    names.metadata();
    checkKind(names, object);
    const pod = podOf(object);
    if (pod) checkPod(names, pod);
    return names.flaws;
  },

  // The server ignores the namespace of a cluster-scoped object, and only the cluster knows the scope.
  *checkCluster({ subjects }) {
    for (const subject of subjects) {
      if (subject.namespace === undefined || DNS_LABEL.accepts(subject.namespace)) continue;
      const message = `"${subject.namespace}" is not a valid namespace`;
      yield { subject, path: ["metadata", "namespace"], message, remedy: `Use ${DNS_LABEL.advice}.` };
    }
  },
};
