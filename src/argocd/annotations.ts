// The annotations by which an object steers Argo CD, and Helm's that Argo CD reads too.
import { own, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";

export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
export const COMPARE_OPTIONS = "argocd.argoproj.io/compare-options";
export const SYNC_WAVE = "argocd.argoproj.io/sync-wave";
export const ARGO_HOOK = "argocd.argoproj.io/hook";
export const ARGO_DELETE_POLICY = "argocd.argoproj.io/hook-delete-policy";
export const HELM_HOOK = "helm.sh/hook";
export const HELM_WEIGHT = "helm.sh/hook-weight";
export const HELM_DELETE_POLICY = "helm.sh/hook-delete-policy";
/** `once`, on a task that was a hook of the install alone. */
export const RUNS = "fleetc.dev/runs";

export function annotationOf(object: JsonMap, key: string): string | undefined {
  return textOf(own(mapOf(mapOf(object.metadata).annotations), key));
}

/** The items of an annotation that is a list with commas. */
export function annotationItems(object: JsonMap, key: string): string[] {
  return (annotationOf(object, key)?.split(",") ?? []).map((item) => item.trim()).filter(Boolean);
}

/** Sets annotations, and removes those that are undefined. */
export function withAnnotations(
  object: Manifest,
  changes: Readonly<Record<string, string | undefined>>,
): Manifest {
  const { annotations, ...metadata } = object.metadata;
  const kept = Object.entries({ ...mapOf(annotations), ...changes }).filter(
    (pair): pair is [string, Json] => pair[1] !== undefined,
  );
  return {
    ...object,
    metadata: kept.length > 0 ? { ...metadata, annotations: Object.fromEntries(kept) } : metadata,
  };
}

/** `Prune`, for `Prune=false`. */
export function optionName(option: string): string {
  return option.replace(/=.*/, "");
}

/** Adds an option to a list of them, unless the object sets that option itself. */
export function withOption(object: Manifest, key: string, option: string): Manifest {
  const options = annotationItems(object, key);
  if (options.map(optionName).includes(optionName(option))) return object;
  return withAnnotations(object, { [key]: [...options, option].join(",") });
}

/** The value that a list of options gives one of them. */
export function optionValue(options: readonly Json[], name: string): string | undefined {
  const option = options.map(textOf).find((one) => one?.startsWith(`${name}=`));
  return option?.slice(name.length + 1);
}

/** The value that an object gives one of its sync options. */
export const syncOptionOf = (object: JsonMap, name: string) =>
  optionValue(annotationItems(object, SYNC_OPTIONS), name);

/** Argo CD leaves such an object on the cluster when it leaves the app, and still calls the app Synced. Its own `Prune` wins. */
export function neverPruned(object: Manifest): Manifest {
  if ((syncOptionOf(object, "Prune") ?? "false") !== "false") return object;
  return withOption(withOption(object, SYNC_OPTIONS, "Prune=false"), COMPARE_OPTIONS, "IgnoreExtraneous");
}

/** Helm leaves such an object on the cluster, and Argo CD does not. */
export function isKeptByHelm(object: JsonMap): boolean {
  return annotationOf(object, "helm.sh/resource-policy")?.trim().toLowerCase() === "keep";
}

/** A hook's events, from Argo CD's annotation or else from Helm's. Empty for an ordinary object. */
export function hookEventsOf(object: JsonMap): string[] {
  const events = annotationItems(
    object,
    annotationOf(object, ARGO_HOOK) === undefined ? HELM_HOOK : ARGO_HOOK,
  );
  return events.filter((event) => event !== "crd-install");
}

export const isHook = (object: JsonMap) => hookEventsOf(object).length > 0;

/** Whether a hook is deleted once the sync has succeeded. */
export function isTemporary(hook: JsonMap): boolean {
  const policies = [HELM_DELETE_POLICY, ARGO_DELETE_POLICY].flatMap((key) => annotationItems(hook, key));
  return policies.includes("hook-succeeded") || policies.includes("HookSucceeded");
}

export const runsOnce = (object: JsonMap) => annotationOf(object, RUNS) === "once";

export const BEFORE_SYNC = /^(?:pre-install|pre-upgrade|PreSync)$/;
export const AFTER_SYNC = /^(?:post-install|post-upgrade|PostSync)$/;

const PHASES = ["PreSync", "Sync", "PostSync"] as const;

/** The first phase of a sync that applies an object. Undefined for a hook that no successful sync runs. */
export function firstPhaseOf(object: JsonMap): (typeof PHASES)[number] | undefined {
  const events = hookEventsOf(object);
  if (events.some((event) => BEFORE_SYNC.test(event))) return "PreSync";
  if (events.length === 0 || events.includes("Sync")) return "Sync";
  return events.some((event) => AFTER_SYNC.test(event)) ? "PostSync" : undefined;
}

/** Objects are applied in rising waves. */
export function waveOf(object: JsonMap): number {
  const waves = [SYNC_WAVE, HELM_WEIGHT].map((key) => Number.parseInt(annotationOf(object, key) ?? "", 10));
  return waves.find(Number.isInteger) ?? 0;
}

/** When a sync first applies an object. */
export interface Turn {
  readonly phase: (typeof PHASES)[number];
  readonly wave: number;
}

export const turnOf = byIdentity((object: JsonMap): Turn | undefined => {
  const phase = firstPhaseOf(object);
  return phase && { phase, wave: waveOf(object) };
});

export function compareTurns(a: Turn, b: Turn): number {
  return PHASES.indexOf(a.phase) - PHASES.indexOf(b.phase) || a.wave - b.wave;
}

/** `Replace` wins over `ServerSideApply`. An object can opt out of its Application's `ServerSideApply`, but not of its `Replace`. */
export function applyMethodOf(
  object: JsonMap,
  ofApplication: readonly Json[],
): "server-side" | "client-side" | "replace" {
  const ofObject = annotationItems(object, SYNC_OPTIONS);
  const options = [...ofObject, ...ofApplication];
  if (options.includes("Replace=true")) return "replace";
  const isServerSide =
    options.includes("ServerSideApply=true") && !ofObject.includes("ServerSideApply=false");
  return isServerSide ? "server-side" : "client-side";
}

/** Whether Argo CD deletes an object and creates it again, rather than update it. It reads `Force` only on the object. */
export function isRecreated(object: JsonMap, ofApplication: readonly Json[]): boolean {
  const isForced = annotationItems(object, SYNC_OPTIONS).includes("Force=true");
  return isHook(object) || (isForced && applyMethodOf(object, ofApplication) === "replace");
}
