import { ApiObject, JsonPatch, type ApiObjectProps } from "cdk8s";
import { Namespace } from "cdk8s-plus-28";
import type { Construct } from "constructs";
import type * as k8s from "../../../imports/kubernetes.js";
import { create } from "../plus.js";
import { release } from "../context.js";
import { nextId, Stated } from "../scopes.js";
import { isTraced } from "../session.js";
import { TracedApiObject } from "../trace/cdk8s.js";
import { branch } from "../trace/control.js";
import { field } from "../props.js";
import { lower, marked } from "../symbolic.js";
import type { WrittenObject } from "../types.js";

export type Labels = WrittenObject<Record<string, string>>;

type BuiltIns = {
  [Type in k8s.BuiltInObject as `${Type["apiVersion"]}/${Type["kind"]}`]: WrittenObject<
    Omit<Type, "apiVersion" | "kind">
  >;
};

/** An object of a built-in kind is checked against its type. Any other is taken as written. */
type Body<Type> = Type extends keyof BuiltIns
  ? BuiltIns[Type]
  : { readonly metadata?: WrittenObject<k8s.ObjectMeta>; readonly [field: string]: unknown };

export interface ManifestOptions {
  /**
   * For a custom kind whose CRD is not in the chart. The scope of other kinds is known.
   * @default false
   */
  readonly clusterScoped?: boolean;
}

/** Adds an object, written as in YAML. Its name and namespace default to the release's. */
export function manifest<const ApiVersion extends string, const Kind extends string>(
  scope: Construct,
  object: {
    readonly apiVersion: ApiVersion;
    readonly kind: Kind;
  } & Body<`${NoInfer<ApiVersion>}/${NoInfer<Kind>}`>,
  options: ManifestOptions = {},
): ApiObject {
  const added = new (isTraced() ? TracedApiObject : ApiObject)(
    scope,
    nextId(scope),
    lower(object) as ApiObjectProps,
  );
  branch(field(options, "clusterScoped"), () => added.addJsonPatch(JsonPatch.remove("/metadata/namespace")));
  return added;
}

/** Adds the release's Namespace. */
export function namespace(scope: Construct): Namespace {
  return create(scope, Namespace, { metadata: { name: marked(release.namespace) } });
}

/** Puts Kubernetes' recommended name and instance labels on every object, and returns them for use as a selector. */
export function standardLabels(chart: Construct, name: string): Record<string, string> {
  const labels = { "app.kubernetes.io/name": name, "app.kubernetes.io/instance": release.name };
  new Stated(chart, { topic: "labels", labels: { ...labels } });
  return labels;
}

/** Lets Argo CD sync an app whose custom resource arrives before its CRD does. */
export const SKIP_DRY_RUN: { "argocd.argoproj.io/sync-options": string } = Object.freeze({
  "argocd.argoproj.io/sync-options": "SkipDryRunOnMissingResource=true",
});
