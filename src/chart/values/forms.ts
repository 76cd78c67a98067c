// `f.schema`: the shared forms and the Kubernetes types as zod schemas. Each stands for a `$ref` of JSON Schema.
import { z } from "zod";
import type * as k8s from "../../../imports/kubernetes.js";
import { valueAt, type JsonMap } from "../../base/json.js";
import { once } from "../../base/memo.js";
import { readPackageJson } from "../../base/package.js";
import { suggest } from "../../base/text.js";
import { catalog } from "../../kubernetes/catalog.js";
import { ChartError } from "../../model/chart-error.js";
import type { KubernetesTypes } from "./kubernetes.gen.js";

/** The keyword that carries a `$ref` through zod, which gives `$ref` itself a meaning of its own. */
export const REFERENCE = "x-ref";

type ZodOf<Value> = z.ZodType<Value, Value>;
type Quantities = Record<string, string | number>;

interface Forms {
  /** A DNS label: at most 63 lower-case letters, digits and inner hyphens. */
  readonly label: ZodOf<string>;
  readonly optionalLabel: ZodOf<string>;
  /** An object's name. */
  readonly name: ZodOf<string>;
  /** A Go duration, such as `90s`. */
  readonly duration: ZodOf<string>;
  readonly optionalDuration: ZodOf<string>;
  readonly prometheusDuration: ZodOf<string>;
  readonly optionalUrl: ZodOf<string>;
  /** Such as `:8081` or `[::]:8081`. */
  readonly listenAddress: ZodOf<string>;
  readonly port: ZodOf<number>;
  readonly replicas: ZodOf<number>;
  readonly guid: ZodOf<string>;
  readonly awsAccountId: ZodOf<string>;
  readonly awsRegion: ZodOf<string>;
  /** Such as `250m` or `512Mi`. */
  readonly quantity: ZodOf<string | number>;
  readonly resources: ZodOf<{ requests?: Quantities; limits?: Quantities }>;
  readonly stringMap: ZodOf<Record<string, string>>;
  readonly nodeSelector: ZodOf<Record<string, string>>;
  readonly tolerations: ZodOf<k8s.Toleration[]>;
  readonly affinity: ZodOf<k8s.Affinity>;
  readonly imagePullSecrets: ZodOf<k8s.LocalObjectReference[]>;
  readonly extraArgs: ZodOf<string[]>;
  readonly extraEnv: ZodOf<k8s.EnvVar[]>;
  /** What `f.image` takes: a repository, with a tag or a digest. */
  readonly image: ZodOf<{
    repository: string;
    tag?: string;
    digest?: string;
    pullPolicy?: "Always" | "IfNotPresent" | "Never";
    source?: { commit: string; date?: string };
  }>;
  readonly imageRepository: ZodOf<string>;
  readonly imageReference: ZodOf<string>;
  readonly imageSource: ZodOf<{ commit: string; date?: string }>;
  readonly imageTag: ZodOf<string>;
  readonly imageDigest: ZodOf<string>;
  /** Its default is `IfNotPresent`. */
  readonly imagePullPolicy: ZodOf<"Always" | "IfNotPresent" | "Never">;
  /** The Kubernetes types, as in `f.schema.k8s.PodSecurityContext`. */
  readonly k8s: { readonly [Name in keyof KubernetesTypes]: ZodOf<KubernetesTypes[Name]> };
}

/** An object with a schema under each name that `references` gives. */
function formsOf(label: string, references: () => ReadonlyMap<string, string>, others: object = {}): object {
  return new Proxy(others, {
    get(target, name) {
      if (typeof name === "symbol" || name in target) return Reflect.get(target, name) as unknown;
      const reference = references().get(name);
      const fallback = valueAt(sharedDefinitions(), [name, "default"]);
      const form = z.any().meta({ [REFERENCE]: reference });
      if (reference !== undefined) return fallback === undefined ? form : form.default(fallback);
      throw new ChartError(`${label} has no "${name}"`, suggest(name, [...references().keys()]));
    },
  });
}

const sharedDefinitions = once(
  () => (readPackageJson("schemas/values.schema.json") as { definitions: JsonMap }).definitions,
);

const sharedForms = once(
  () => new Map(Object.keys(sharedDefinitions()).map((name) => [name, `fleetc#/definitions/${name}`])),
);

/** The `$ref` of each Kubernetes type, by its short name. A name that several API groups use is left out. */
export const kubernetesForms = once(() => {
  const all = Object.keys(catalog().definitions).map((id) => [id.replace(/.*\./, ""), id] as const);
  const unique = all.filter(([name]) => all.filter(([other]) => other === name).length === 1);
  return new Map(unique.map(([name, id]) => [name, `kubernetes#/definitions/${id}`]));
});

/** Schemas for the values that many charts have. */
export const schema = formsOf("f.schema", sharedForms, {
  k8s: formsOf("f.schema.k8s", kubernetesForms),
}) as Forms;
