// The `terraform` key. One backend is written for the whole fleet, and every stack needs a state of its own.
import { formatPath, isMap, mapChildren, type Json, type JsonMap } from "../base/json.js";
import { error, type Problem } from "../base/problem.js";
import { merge } from "../config/merge.js";
import { isLateBound } from "../config/placeholders.js";
import { expand, variablesWith, type VariableProblem } from "../config/variables.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import type { Stack } from "../model/stack.js";
import type { StackDraft } from "./declare.js";

/** Completes a stack with its provider's settings and its backend. */
export function completeStack(draft: StackDraft, problems: Problem[]): Stack {
  const { provider, account, app } = draft;
  const { backend, providers, tags } = terraformSettingsOf(draft, problems);
  const tenant = app.cluster.settings.azure?.tenantId;
  const pinned: JsonMap =
    provider === "aws"
      ? {
          region: app.cluster.region,
          allowed_account_ids: [account],
          ...(isMap(tags) && { default_tags: { tags } }),
        }
      : { subscription_id: account, ...(tenant !== undefined && { tenant_id: tenant }), features: {} };
  return Object.assign(draft, {
    providerSettings: { ...pinned, ...mapOf(mapOf(providers)[provider]) },
    backend: backendOf(draft, mapOf(backend), problems),
  });
}

/**
 * The `terraform` key, expanded for the stack rather than its cluster: a management cluster's tables are in
 * another account than the cluster, and a shared stack must not change when one of its clusters goes.
 */
function terraformSettingsOf(
  { provider, account, shared, app: { cluster } }: StackDraft,
  problems: Problem[],
): JsonMap {
  const layers = shared ? regionLayersOf(cluster) : cluster.layers;
  const written = layers.reduce<JsonMap>(
    (base, { data: { terraform } }) => (terraform === undefined ? base : merge(base, { terraform })),
    {},
  );
  const variables = variablesWith(
    { ...cluster, layers },
    { ...(shared && { cluster: "_region" }), ...(provider === "aws" && { "aws.accountId": account }) },
  );
  const unset: VariableProblem[] = [];
  const expanded = expand(written.terraform ?? {}, variables, unset);
  // For a cluster's own stack, an unset variable was reported when its settings were resolved.
  for (const { path, message } of shared ? unset : []) {
    const key = ["terraform", ...path];
    const remedy = "A region's clusters share this stack, so set the variable for the whole region.";
    problems.push(error(positionOf(layers, key) ?? cluster.at, `${formatPath(key)} ${message}`, remedy));
  }
  return mapOf(expanded);
}

/** Every layer but the cluster's own, which is the last that its region's file gives. */
function regionLayersOf({ layers, at }: Cluster): Cluster["layers"] {
  const own = layers.findLast(({ node }) => node?.at.file === at.file);
  return layers.filter((layer) => layer !== own);
}

const STACK = "${stack}";
const EXAMPLE = "${fleet.environment}-${fleet.region}-${fleet.cluster}-${stack}";

/** For the backends that keep states under a path: the setting that holds it, and the ending that it takes. */
const STATE_PATHS = new Map<string, readonly [string, string]>([
  ["s3", ["key", ".tfstate"]],
  ["azurerm", ["key", ".tfstate"]],
  ["gcs", ["prefix", ""]],
  ["cos", ["prefix", ""]],
  ["oss", ["prefix", ""]],
  ["consul", ["path", ""]],
]);

/** Settings that say who reads a state, rather than where it is. */
const CALLER = new Set(["assume_role", "assume_role_with_web_identity", "role_arn", "profile", "region"]);

/** The user's backend, with `${stack}` filled in. Without one, the stack's folder is added to the state's path. */
function backendOf(stack: StackDraft, written: JsonMap, problems: Problem[]): JsonMap | undefined {
  const [type] = Object.keys(written);
  if (type === undefined) return undefined;
  const given = mapOf(written[type]);
  let settings = mapOf(named(given, stack.name));
  const [key, ending] = STATE_PATHS.get(type) ?? [];
  if (settings === given && key !== undefined) {
    const prefix = (textOf(given[key]) ?? "").replace(/\/+$/, "");
    settings = { ...given, [key]: `${prefix}${prefix && "/"}${stack.id}${ending ?? ""}` };
  }

  // Terraform takes a backend's strings as they are and OpenTofu as templates, so no escape suits both.
  if (/[$%]\{/.test(JSON.stringify(settings))) {
    problems.push(
      isLateBound(settings)
        ? backendProblem(
            stack,
            "uses a fromCluster value, which a backend cannot hold",
            "Write the value itself.",
          )
        : backendProblem(
            stack,
            "holds ${ or %{, which a backend cannot",
            "Only ${stack} and ${fleet.…} expand here.",
          ),
    );
  }
  return { [type]: settings };
}

function named(value: Json, stack: string): Json {
  return typeof value === "string"
    ? value.replaceAll(STACK, stack)
    : mapChildren(value, (child) => named(child, stack));
}

/** Two stacks with one state would each destroy the other's resources. */
export function sharedStates(stacks: readonly Stack[]): Problem[] {
  const seen = new Set<string>();
  return stacks.flatMap((stack) => {
    const place = placeOfState(stack);
    if (place === undefined) return [];
    if (seen.has(place))
      return [
        backendProblem(
          stack,
          "gives several stacks one state",
          `Name the state after the stack: ${EXAMPLE}.`,
        ),
      ];
    seen.add(place);
    return [];
  });
}

/** Equal for two stacks that share a state. Undefined if it is in the stack's own folder. */
export function placeOfState({ backend = {} }: Stack): string | undefined {
  const [type, settings] = Object.entries(backend)[0] ?? [];
  if (type === undefined || isInOwnFolder(type, mapOf(settings))) return undefined;
  return JSON.stringify([type, Object.entries(mapOf(settings)).filter(([key]) => !CALLER.has(key))]);
}

function isInOwnFolder(type: string, { path }: JsonMap): boolean {
  return type === "local" && !/^\/|^[A-Za-z]:|\.\./.test(textOf(path) ?? "");
}

function backendProblem({ app: { cluster } }: Pick<Stack, "app">, message: string, remedy: string): Problem {
  const at = positionOf(cluster.layers, ["terraform", "backend"]) ?? cluster.at;
  return { ...error(at, `terraform.backend ${message}`, remedy), clusters: [cluster.id] };
}
