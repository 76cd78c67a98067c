// Under helm delivery no object can be rewritten. This says what then goes wrong, where no setting helps.
import { listSome } from "../base/text.js";
import { describeObject, type Manifest } from "../kubernetes/manifest.js";
import { podNeeds, providesNeed } from "../kubernetes/needs.js";
import type { Finding, InRender } from "../model/finding.js";
import { annotationOf, ARGO_HOOK, firstPhaseOf, isHook, runsOnce } from "./annotations.js";
import type { HookChanges } from "./hooks.js";
import { isData, isTask, rollsOut } from "./kinds.js";

export function helmDeliveryFindings(
  objects: readonly Manifest[],
  { onDelete, rewrites }: HookChanges,
): Finding<InRender>[] {
  const former = rewrites.filter(({ formerHook }) => formerHook);
  const once = former.filter(({ object }) => runsOnce(object));
  const lasting = former.filter(
    ({ original }) =>
      !isHook(original) || isData(original) || /^(?:Secret|CustomResourceDefinition)$/.test(original.kind),
  );
  const differences = [
    {
      found: lasting.map(({ original }) => original),
      says: "deletes the hook %s at every sync, though it is meant to stay",
    },
    { found: once.map(({ original }) => original), says: "runs the install hook %s again at every sync" },
    {
      found: awaitedHooks(objects),
      says: "starts the hook %s only once the app's pods are ready, and they need what it makes",
    },
    {
      found: onDelete,
      says: "runs the delete hook %s whenever the Application is deleted, also when a cluster's Secret only goes missing",
      unsure: true,
    },
  ];
  return differences
    .filter(({ found }) => found.length > 0)
    .map(({ found, says, unsure }) => ({
      rule: "helm-delivery-differs",
      message: `Argo CD ${says.replace("%s", () => listSome(found.map(describeObject)))}`,
      unsure,
    }));
}

/** Helm's tasks after the sync that name a Secret or ConfigMap which pods need, and which the app does not have. */
function awaitedHooks(objects: readonly Manifest[]): Manifest[] {
  const late = objects.filter(
    (object) =>
      isTask(object) && firstPhaseOf(object) === "PostSync" && annotationOf(object, ARGO_HOOK) === undefined,
  );
  if (late.length === 0) return [];
  const lacking = objects
    .filter(rollsOut)
    .flatMap(podNeeds)
    .filter((need) => !need.optional && /^(?:Secret|ConfigMap)$/.test(need.type))
    .filter((need) => !objects.some((object) => providesNeed(object, need)));
  return late.filter((task) => {
    const words = new Set(JSON.stringify(task.spec).split(/[^\w.-]/));
    // What the task itself needs comes from elsewhere.
    return lacking.some(({ name }) => words.has(name) && !podNeeds(task).some((need) => need.name === name));
  });
}
