// Argo CD runs a hook at every sync, deletes the old object first, and runs delete hooks whenever an
// Application goes. These rewrite an app's hooks so that it ends up with what Helm would give it.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/memo.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { podNeeds } from "../kubernetes/needs.js";
import {
  AFTER_SYNC,
  annotationItems,
  annotationOf,
  ARGO_DELETE_POLICY,
  ARGO_HOOK,
  BEFORE_SYNC,
  firstPhaseOf,
  HELM_DELETE_POLICY,
  HELM_HOOK,
  HELM_WEIGHT,
  hookEventsOf,
  isHook,
  neverPruned,
  SYNC_WAVE,
  waveOf,
  withAnnotations,
} from "./annotations.js";

const ON_DELETE = /^(?:pre-delete|post-delete|PreDelete|PostDelete)$/;
const ON_ROLLBACK = /^(?:pre|post)-rollback$/;

/** Kinds that run and end, and kinds whose loss loses data. */
const TASKS = /^(?:Job|Pod|Workflow)$/;
const STORES = /^(?:PersistentVolumeClaim|PersistentVolume|Namespace|CustomResourceDefinition)$/;

const runsFirst = (object: Manifest) => firstPhaseOf(object) === "PreSync";

/** Each object's replacement, where it has one. Undefined leaves it out. */
export type Replacements = Map<Manifest, Manifest | undefined>;

export interface HookChanges {
  readonly replacements: Replacements;
  /** Hooks that would run when the Application is deleted. */
  readonly onDelete: readonly Manifest[];
  readonly onRollback: readonly Manifest[];
  /** Hooks that must outlast a sync: they hold data, Helm makes them once, or the app has them as ordinary objects too. */
  readonly lasting: readonly Manifest[];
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
  const replacements: Replacements = new Map(
    [...onDelete, ...onRollback].map((hook) => [hook, withoutRemovalEvents(hook)]),
  );
  const current = (object: Manifest) => (replacements.has(object) ? replacements.get(object) : object);

  // Maps each object that stays to the hook whose place in the order it takes.
  const lasting = new Map<Manifest, Manifest>();
  const byIdentity = groupBy(hooks.length > 0 ? objects.filter(current) : [], identityOf);
  for (const [first, ...copies] of byIdentity.values()) {
    if (first === undefined) continue;
    const same = [first, ...copies];
    const ordinary = same.find((object) => !isHook(object));
    if (ordinary) {
      for (const hook of same.filter(isHook)) {
        replacements.set(hook, undefined);
        if (runsFirst(hook) || !lasting.has(ordinary)) lasting.set(ordinary, hook);
      }
      continue;
    }
    const joined = joinCopies(same.flatMap((object) => current(object) ?? []));
    if (joined === undefined) continue;
    for (const copy of copies) replacements.set(copy, undefined);
    if (isMadeOnce(joined)) lasting.set(first, joined);
    replacements.set(first, isMadeOnce(joined) ? asLasting(joined) : joined);
  }

  keepOrder(objects, lasting, replacements);
  keepBeforeUsers(objects, lasting, replacements);
  return { replacements, onDelete, onRollback, lasting: [...lasting.values()] };
}

function withoutRemovalEvents(hook: Manifest): Manifest | undefined {
  const rest = (key: string) =>
    annotationItems(hook, key)
      .filter((event) => !ON_DELETE.test(event) && !ON_ROLLBACK.test(event))
      .join(",") || undefined;
  const changed = withAnnotations(hook, { [HELM_HOOK]: rest(HELM_HOOK), [ARGO_HOOK]: rest(ARGO_HOOK) });
  return isHook(changed) ? changed : undefined;
}

/** One hook for several copies that differ only in their events, since Argo CD keeps just one. */
function joinCopies([first, ...copies]: readonly Manifest[]): Manifest | undefined {
  if (first === undefined || copies.length === 0) return first;
  if (!copies.every((copy) => isDeepStrictEqual(asOrdinary(copy), asOrdinary(first)))) return undefined;
  const joined = (key: string) =>
    [...new Set([first, ...copies].flatMap((hook) => annotationItems(hook, key)))].join(",") || undefined;
  return withAnnotations(first, { [HELM_HOOK]: joined(HELM_HOOK), [ARGO_HOOK]: joined(ARGO_HOOK) });
}

/** Argo CD's annotation has no event for "only at install", so under it only a kind that holds data is made once. */
function isMadeOnce(hook: Manifest): boolean {
  const policies = [HELM_DELETE_POLICY, ARGO_DELETE_POLICY].flatMap((key) => annotationItems(hook, key));
  const isTemporary = policies.includes("hook-succeeded") || policies.includes("HookSucceeded");
  if (TASKS.test(hook.kind) || isTemporary || firstPhaseOf(hook) === undefined) return false;
  const isOnlyAtInstall =
    annotationOf(hook, ARGO_HOOK) === undefined &&
    !hookEventsOf(hook).some((event) => event.endsWith("-upgrade"));
  return STORES.test(hook.kind) || isOnlyAtInstall;
}

function asOrdinary(hook: Manifest): Manifest {
  const keys = [HELM_HOOK, HELM_WEIGHT, HELM_DELETE_POLICY, ARGO_HOOK, ARGO_DELETE_POLICY];
  return withAnnotations(hook, Object.fromEntries(keys.map((key) => [key, undefined])));
}

/** A wave counts within a phase, so the wave of a hook before or after the sync means nothing in it. */
function asLasting(hook: Manifest): Manifest {
  const object = neverPruned(asOrdinary(hook));
  return firstPhaseOf(hook) === "Sync" ? object : withAnnotations(object, { [SYNC_WAVE]: undefined });
}

/** The objects that stay, each with its current form. */
function remaining(objects: readonly Manifest[], replacements: Replacements) {
  return objects.flatMap((object) => {
    const now = replacements.has(object) ? replacements.get(object) : object;
    return now ? [{ object, now }] : [];
  });
}

/**
 * A hook that runs before the sync may need an object that is no longer a hook. Then all of them join the sync,
 * in waves before every other object's.
 */
function keepOrder(
  objects: readonly Manifest[],
  lasting: ReadonlyMap<Manifest, Manifest>,
  replacements: Replacements,
): void {
  const pairs = remaining(objects, replacements);
  const early = pairs.filter(({ now }) => runsFirst(now));
  const needed = pairs.flatMap((pair) => {
    const hook = lasting.get(pair.object);
    return hook && runsFirst(hook) ? [{ ...pair, hook }] : [];
  });
  if (early.length === 0 || needed.length === 0) return;

  const firstOrdinary = Math.min(0, ...pairs.filter(({ now }) => !isHook(now)).map(({ now }) => waveOf(now)));
  const lastEarly = Math.max(
    ...early.map(({ now }) => waveOf(now)),
    ...needed.map(({ hook }) => waveOf(hook)),
  );
  const shifted = (hook: Manifest) => waveOf(hook) - lastEarly + firstOrdinary - 1;
  for (const { object, now } of early) {
    const others = hookEventsOf(now).filter((event) => !BEFORE_SYNC.test(event));
    const phases = others
      .map((event) => (AFTER_SYNC.test(event) ? "PostSync" : event))
      .filter((phase) => /^[A-Z]/.test(phase));
    replacements.set(
      object,
      withAnnotations(now, {
        [ARGO_HOOK]: [...new Set(["Sync", ...phases])].join(","),
        [SYNC_WAVE]: String(shifted(now)),
      }),
    );
  }
  for (const { object, now, hook } of needed) {
    // A claim may stay Pending until a pod mounts it, and would hold up every later wave.
    const mounts = early.filter((user) => needs(user.now, now));
    const waves =
      now.kind === "PersistentVolumeClaim" ? mounts.map((user) => shifted(user.now)) : [shifted(hook)];
    if (waves.length > 0)
      replacements.set(object, withAnnotations(now, { [SYNC_WAVE]: String(Math.min(...waves)) }));
  }
}

/** A former hook was there before every wave of the sync. It now goes in the first wave that needs it. */
function keepBeforeUsers(
  objects: readonly Manifest[],
  lasting: ReadonlyMap<Manifest, Manifest>,
  replacements: Replacements,
): void {
  if (lasting.size === 0) return;
  const inSync = remaining(objects, replacements).filter(({ now }) => firstPhaseOf(now) === "Sync");
  for (const { object, now } of inSync) {
    const hook = lasting.get(object);
    if (hook === undefined || !runsFirst(hook)) continue;
    const wave = Math.min(...inSync.filter((user) => needs(user.now, now)).map((user) => waveOf(user.now)));
    if (wave < waveOf(now)) replacements.set(object, withAnnotations(now, { [SYNC_WAVE]: String(wave) }));
  }
}

/** A custom resource may hold a pod anywhere, so a claim is looked for in all of it. */
function needs(user: Manifest, { kind, metadata }: Manifest): boolean {
  if (kind === "PersistentVolumeClaim")
    return JSON.stringify(user).includes(`"claimName":${JSON.stringify(metadata.name)}`);
  return podNeeds(user).some(({ type, name }) => type === kind && name === metadata.name);
}
