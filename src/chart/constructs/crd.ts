import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { ApiObject } from "cdk8s";
import type { Construct } from "constructs";
import { isMap, type Json } from "../../base/json.js";
import { toJson } from "../../base/yaml/node.js";
import { parseDocuments } from "../../base/yaml/parse.js";
import { isCrd, type Manifest } from "../../kubernetes/manifest.js";
import { ChartError } from "../../model/chart-error.js";
import { evaluateConstant } from "../evaluate.js";
import { isConstant } from "../expression.js";
import { runningChart } from "../helpers/chart.js";
import { text } from "../helpers/text.js";
import { field } from "../props.js";
import { release } from "../context.js";
import { nextId, Stated } from "../scopes.js";
import { adopt } from "../trace/calls.js";
import { liftOutput } from "../trace/lift.js";
import { stepsSince } from "../trace/state.js";
import { allow, clusterRole, type Account } from "./rbac.js";

export type CrdOptions =
  | {
      /**
       * `shared` ships a copy, which other apps may ship too. With `external`, something else installs it.
       * @default "shared"
       */
      readonly mode?: "shared" | "external";
    }
  | {
      /** The workload applies it at start-up, so no copy is shipped. */
      readonly mode: "self-applied";
      readonly appliedBy: Account;
      /**
       * Whether to add a ClusterRole that lets the account apply it. Turn it off if the chart's own role does.
       * @default true
       */
      readonly grant?: boolean;
    };

/**
 * Declares a CRD that the chart needs, and how it gets onto the cluster. `definition` is the object, or a file
 * of one or more: `new URL("widgets.yaml", import.meta.url)`.
 */
export function crd(scope: Construct, definition: object | URL, options: CrdOptions = {}): void {
  const { mode = "shared" } = options;
  // Charts are loaded without a type check.
  if (!["shared", "self-applied", "external"].includes(mode))
    throw new ChartError(`"${mode}" is not a CRD mode`, "Use shared, self-applied or external.");
  const applier = options.mode === "self-applied" ? options : undefined;
  if (applier && !isMap(applier.appliedBy))
    throw new ChartError("a self-applied CRD needs appliedBy", "Pass what serviceAccount() returned.");

  for (const one of definitionsIn(definition)) {
    if (mode === "shared") ship(scope, one);
    else
      new Stated(scope, {
        topic: "crd",
        use: liftOutput({ mode, definition: one, appliedBy: applier && field(applier.appliedBy, "name") }),
      });
    if (applier && applier.grant !== false) grant(scope, one.metadata.name, applier.appliedBy);
  }
}

function definitionsIn(definition: object): Manifest[] {
  const written = definition instanceof URL ? readFile(definition) : [definition];
  const expression = liftOutput(written);
  if (!isConstant(expression))
    throw new ChartError("a CRD depends on values", "Every app must have the same copy, so write it out.");
  if (hasNullItem(written)) {
    const remedy =
      "A chart's objects cannot hold one, and it would be lost. Deploy this CRD as {manifests: …}.";
    throw new ChartError("the CRD has a null in a list", remedy);
  }
  const documents = evaluateConstant(expression);
  if (Array.isArray(documents) && documents.length > 0 && documents.every(isCrd)) return documents;
  throw new ChartError(
    "crd() takes only apiextensions.k8s.io/v1 CustomResourceDefinitions",
    'Pass one as an object, or a file of them as new URL("crd.yaml", import.meta.url).',
  );
}

function readFile(url: URL): Json[] {
  const name = decodeURIComponent(url.pathname).replace(/^.*\/(?=charts\/)|^.*\//, "");
  const { root } = runningChart("crd");
  return [...parseDocuments(root.text(relative(root.root, fileURLToPath(url)), name), name)].map(toJson);
}

function hasNullItem(value: unknown): boolean {
  if (Array.isArray(value)) return value.some((item) => item === null || hasNullItem(item));
  return isMap(value) && Object.values(value).some(hasNullItem);
}

/** It needs no annotation to outlive its app: Argo CD marks no CRD as an app's own, and so prunes none. */
function ship(scope: Construct, definition: Manifest): void {
  if (stepsSince([]).length > 0) {
    throw new ChartError(
      "a shared CRD is under a condition on values",
      "Add it for all values. Helm lets releases share only what is in crds/, which takes no condition.",
    );
  }
  // Generators write an empty status, which never matches the server's.
  adopt(new ApiObject(scope, nextId(scope), { ...definition, status: undefined }));
}

/** RBAC cannot limit `create` to a name, as the name is not in the request's path. */
function grant(scope: Construct, name: string, boundTo: Account): void {
  const onCrds = (...verbs: string[]) => allow(verbs, "apiextensions.k8s.io", "customresourcedefinitions");
  clusterRole(scope, {
    name: text`${release.name}-applies-${name}`,
    boundTo,
    rules: [onCrds("create"), { ...onCrds("get", "patch", "update"), resourceNames: [name] }],
  });
}
