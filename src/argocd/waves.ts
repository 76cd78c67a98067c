// Argo CD applies objects by phase and wave, and waits for each wave to be healthy. Helm waits only for a hook.
// These choose the waves in which nothing waits for what comes later.
import { listOf, mapOf, namesOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { podNeeds, providesNeed } from "../kubernetes/needs.js";
import { mountedClaims } from "../kubernetes/storage.js";
import {
  AFTER_SYNC,
  annotationOf,
  ARGO_HOOK,
  BEFORE_SYNC,
  compareTurns,
  firstPhaseOf,
  hookEventsOf,
  isHook,
  isTemporary,
  runsOnce,
  SYNC_WAVE,
  turnOf,
  waveOf,
  withAnnotations,
  type Turn,
} from "./annotations.js";
import type { RewrittenObject } from "./hooks.js";
import { isTask, startsPodsLater } from "./kinds.js";

const placeOf = ({ formerHook, object }: RewrittenObject) => formerHook ?? object;
const inPhase = (phase: Turn["phase"]) => (one: RewrittenObject) => firstPhaseOf(placeOf(one)) === phase;

export function inWorkingOrder(rewrites: readonly RewrittenObject[]): readonly RewrittenObject[] {
  const waves = rewrites.filter(inPhase("Sync")).map((one) => waveOf(placeOf(one)));
  if (waves.length === rewrites.length && waves.every((wave) => wave === 0)) return rewrites;
  const early = withEarlyHooks(rewrites, Math.min(0, ...waves));
  return withNeedsFirst(withLateHooks(early, Math.max(0, ...waves)));
}

/**
 * Only hooks can come before the sync. If one needs an ordinary object, or has become one, they all join the
 * sync, in waves before `firstWave`.
 */
function withEarlyHooks(rewrites: readonly RewrittenObject[], firstWave: number): readonly RewrittenObject[] {
  const early = rewrites.filter(inPhase("PreSync"));
  const running = early.filter(({ object }) => isHook(object) || runsOnce(object));
  const involved = [...early, ...running.flatMap((one) => neededBy(one, rewrites))];
  if (running.length === 0 || involved.every(({ object }) => isHook(object))) return rewrites;

  const heaviest = Math.max(...early.map((one) => waveOf(placeOf(one))));
  return rewrites.map((one) => {
    // A claim may stay Pending until a pod mounts it, and would hold up every later wave.
    const isClaim = one.object.kind === "PersistentVolumeClaim" && !isHook(one.object);
    if (!early.includes(one) || isClaim) return one;
    const wave = waveOf(placeOf(one)) - heaviest + firstWave - 1;
    return { ...one, object: movedTo({ phase: "Sync", wave }, one.object, BEFORE_SYNC) };
  });
}

/** Helm starts the first task after an install or upgrade at once, and the app's pods may be waiting for it. */
function withLateHooks(rewrites: readonly RewrittenObject[], lastWave: number): readonly RewrittenObject[] {
  const isHelms = (one: RewrittenObject) => annotationOf(placeOf(one), ARGO_HOOK) === undefined;
  const late = rewrites.filter(inPhase("PostSync")).filter(isHelms);
  const tasks = late.filter(({ object }) => isTask(object));
  if (tasks.length === 0) return rewrites;

  const lightest = Math.min(...tasks.map((one) => waveOf(placeOf(one))));
  const hasOrdinaryTask = tasks.some(({ object }) => runsOnce(object));
  return rewrites.map((one) => {
    if (!late.includes(one) || !(isHook(one.object) || isTask(one.object))) return one;
    const wave = lastWave + Math.max(0, waveOf(placeOf(one)) - lightest);
    // A sync waits for an ordinary task only if a phase follows. Without one, it would delete the task's helpers under it.
    const outlasts = hasOrdinaryTask && isTemporary(one.object) && !isTask(one.object);
    return {
      ...one,
      object: movedTo({ phase: "Sync", wave }, one.object, outlasts ? undefined : AFTER_SYNC),
    };
  });
}

/** Each object comes no later than the first pods that need it. */
function withNeedsFirst(rewrites: readonly RewrittenObject[]): readonly RewrittenObject[] {
  const turns = new Map<RewrittenObject, Turn>();
  for (const user of rewrites) {
    const turn = turnOf(user.object);
    if (turn === undefined || startsPodsLater(user.object)) continue;
    for (const needed of neededBy(user, rewrites)) {
      const current = turns.get(needed) ?? turnOf(needed.object);
      if (current && compareTurns(turn, current) < 0) turns.set(needed, turn);
    }
  }
  return rewrites.map((one) => {
    const turn = turns.get(one);
    return turn ? { ...one, object: movedTo(turn, one.object) } : one;
  });
}

/** A hook keeps its other phases, but not those of the events in `leaving`. */
function movedTo({ phase, wave }: Turn, object: Manifest, leaving?: RegExp): Manifest {
  const others = hookEventsOf(object)
    .filter((event) => !leaving?.test(event))
    .map((event) => (BEFORE_SYNC.test(event) ? "PreSync" : AFTER_SYNC.test(event) ? "PostSync" : event))
    .filter((event) => /^[A-Z]/.test(event));
  return withAnnotations(object, {
    [ARGO_HOOK]: isHook(object) ? [...new Set([phase, ...others])].join(",") : undefined,
    [SYNC_WAVE]: wave === waveOf(object) ? annotationOf(object, SYNC_WAVE) : String(wave),
  });
}

/** What an object's pods cannot start without. A task cannot finish without its permissions either. */
function neededBy({ object: user }: RewrittenObject, all: readonly RewrittenObject[]): RewrittenObject[] {
  const needs = podNeeds(user);
  const { namespace } = user.metadata;
  const direct = all.filter(({ object, formerHook }) => {
    if ((object.metadata.namespace ?? namespace) !== (namespace ?? object.metadata.namespace)) return false;
    if (object.kind === "PersistentVolumeClaim") return mountedClaims(user).includes(object.metadata.name);
    return needs.some((need) => (!need.optional || formerHook) && providesNeed(object, need));
  });
  const account = needs.find(({ type }) => type === "ServiceAccount")?.name;
  return isTask(user) && account !== undefined ? [...direct, ...permissionsOf(account, all)] : direct;
}

function permissionsOf(account: string, all: readonly RewrittenObject[]): RewrittenObject[] {
  const bindings = all.filter(
    ({ object }) =>
      namesOf(object).type.endsWith("RoleBinding.rbac.authorization.k8s.io") &&
      listOf(object.subjects)
        .map(mapOf)
        .some(({ kind, name }) => kind === "ServiceAccount" && name === account),
  );
  const references = bindings.map(({ object }) => mapOf(object.roleRef));
  const roles = all.filter(({ object }) =>
    references.some(({ kind, name }) => kind === object.kind && name === object.metadata.name),
  );
  return [...bindings, ...roles];
}
