// Argo CD runs a hook at every sync, deletes the old object first, never prunes it, and runs delete hooks whenever
// an Application goes. These rewrite an app's hooks so that it ends up with what Helm would give it.
import { isDeepStrictEqual } from "node:util";
import { withoutField } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { mapOf, namesOf } from "../kubernetes/fields.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import {
  annotationItems,
  annotationOf,
  ARGO_DELETE_POLICY,
  ARGO_HOOK,
  firstPhaseOf,
  HELM_DELETE_POLICY,
  HELM_HOOK,
  HELM_WEIGHT,
  hookEventsOf,
  isHook,
  isTemporary,
  neverPruned,
  RUNS,
  SYNC_WAVE,
  withAnnotations,
} from "./annotations.js";
import { grantsAccess, isData, isTask } from "./kinds.js";

const ON_DELETE = /^(?:pre-delete|post-delete|PreDelete|PostDelete)$/;
const ON_ROLLBACK = /^(?:pre|post)-rollback$/;

/** One of an app's objects, on its way to what Argo CD gets. */
export interface RewrittenObject {
  readonly original: Manifest;
  readonly object: Manifest;
  /** The hook that it was, and whose place in the order it takes. */
  readonly formerHook?: Manifest;
}

export interface HookChanges {
  readonly rewrites: readonly RewrittenObject[];
  /** Hooks that would run when the Application is deleted. */
  readonly onDelete: readonly Manifest[];
  readonly onRollback: readonly Manifest[];
}

/** `preserved` says whether the app's objects are to outlive its Application. */
export function rewriteHooks(objects: readonly Manifest[], preserved: boolean): HookChanges {
  const hooks = objects.filter(isHook);
  const having = (event: RegExp) =>
    hooks.filter(
      (hook) =>
        preserved &&
        [HELM_HOOK, ARGO_HOOK].some((key) => annotationItems(hook, key).some((one) => event.test(one))),
    );
  const [onDelete, onRollback] = [having(ON_DELETE), having(ON_ROLLBACK)];
  const onRemoval = new Set([...onDelete, ...onRollback]);
  const all = objects.flatMap((original) => {
    const object = onRemoval.has(original) ? withoutRemovalEvents(original) : hookIfExpiring(original);
    return object ? [{ original, object }] : [];
  });
  if (hooks.length === 0) return { rewrites: all, onDelete, onRollback };
  const copies = groupBy(all, ({ object }) => identityOf(object));
  return { rewrites: [...copies.values()].flatMap(rewriteCopies), onDelete, onRollback };
}

function withoutRemovalEvents(hook: Manifest): Manifest | undefined {
  const rest = (key: string) =>
    annotationItems(hook, key)
      .filter((event) => !ON_DELETE.test(event) && !ON_ROLLBACK.test(event))
      .join(",") || undefined;
  const changed = withAnnotations(hook, { [HELM_HOOK]: rest(HELM_HOOK), [ARGO_HOOK]: rest(ARGO_HOOK) });
  return isHook(changed) ? changed : undefined;
}

/** Helm makes an expired Job again at the next upgrade, and self-heal at once. A hook is made again at the next sync. */
function hookIfExpiring(object: Manifest): Manifest {
  const expires =
    namesOf(object).type === "Job.batch" && typeof mapOf(object.spec).ttlSecondsAfterFinished === "number";
  return expires && !isHook(object) ? withAnnotations(object, { [ARGO_HOOK]: "Sync" }) : object;
}

/** Of all that have one identity, Argo CD keeps just one. */
function rewriteCopies(copies: readonly RewrittenObject[]): readonly RewrittenObject[] {
  const hooks = copies.map(({ object }) => object).filter(isHook);
  const [first] = copies;
  if (first === undefined || hooks.length === 0) return copies;
  if (hooks.length < copies.length) {
    const formerHook = hooks.find((hook) => firstPhaseOf(hook) === "PreSync") ?? hooks[0];
    return copies.filter(({ object }) => !isHook(object)).map((ordinary) => ({ ...ordinary, formerHook }));
  }
  const hook = joined(first.object, hooks);
  if (hook === undefined) return copies;
  const object = ordinaryForm(hook);
  return [object ? { ...first, object, formerHook: hook } : { ...first, object: hook }];
}

/** One hook for several copies that differ only in their events. */
function joined(first: Manifest, copies: readonly Manifest[]): Manifest | undefined {
  if (copies.length === 1) return first;
  if (!copies.every((copy) => isDeepStrictEqual(withoutHook(copy), withoutHook(first)))) return undefined;
  const events = (key: string) =>
    [...new Set(copies.flatMap((hook) => annotationItems(hook, key)))].join(",") || undefined;
  return withAnnotations(first, { [HELM_HOOK]: events(HELM_HOOK), [ARGO_HOOK]: events(ARGO_HOOK) });
}

/** What a hook becomes if it must not be made again at every sync, or must be pruned with its app. */
function ordinaryForm(hook: Manifest): Manifest | undefined {
  const phase = firstPhaseOf(hook);
  if (phase === undefined) return undefined;
  // A wave counts within a phase, so the wave of a hook before or after the sync means nothing in it.
  const object = withAnnotations(withoutHook(hook), phase === "Sync" ? {} : { [SYNC_WAVE]: undefined });
  // Argo CD's own annotation has no event for "only at install".
  const isOnlyAtInstall =
    annotationOf(hook, ARGO_HOOK) === undefined &&
    !hookEventsOf(hook).some((event) => event.endsWith("-upgrade"));
  if (isTask(hook)) return isOnlyAtInstall ? runningOnce(object) : undefined;
  if (isTemporary(hook)) return undefined;
  if (grantsAccess(hook)) return object;
  return isOnlyAtInstall || isData(hook) || hook.kind === "CustomResourceDefinition"
    ? neverPruned(object)
    : undefined;
}

/** The finished task stays, as the record that it ran. */
function runningOnce(task: Manifest): Manifest {
  const lasting = withoutField(task, ["spec", "ttlSecondsAfterFinished"]) as Manifest;
  return withAnnotations(lasting, { [RUNS]: "once" });
}

function withoutHook(hook: Manifest): Manifest {
  const keys = [HELM_HOOK, HELM_WEIGHT, HELM_DELETE_POLICY, ARGO_HOOK, ARGO_DELETE_POLICY];
  return withAnnotations(hook, Object.fromEntries(keys.map((key) => [key, undefined])));
}
