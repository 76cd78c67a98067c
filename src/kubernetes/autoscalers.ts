import type { JsonMap } from "../base/json.js";
import { mapOf, namesOf, textOf, typeName } from "./fields.js";
import { groupOf } from "./manifest.js";

export const AUTOSCALERS = ["HorizontalPodAutoscaler.autoscaling", "ScaledObject.keda.sh"];

export interface ScaleTarget {
  readonly kind: string;
  readonly type: string;
  readonly name: string;
  readonly namespace: string | undefined;
}

/** What an object scales, if it is a HorizontalPodAutoscaler or a KEDA ScaledObject. */
export function scaleTargetOf(object: JsonMap): ScaleTarget | undefined {
  const { type, namespace } = namesOf(object);
  if (!AUTOSCALERS.includes(type)) return undefined;
  const reference = mapOf(mapOf(object.spec).scaleTargetRef);
  // The defaults are KEDA's.
  const kind = textOf(reference.kind) ?? "Deployment";
  const group = groupOf(textOf(reference.apiVersion) ?? "apps/v1");
  return { kind, type: typeName(group, kind), name: textOf(reference.name) ?? "", namespace };
}
