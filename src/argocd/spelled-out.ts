// Server-side apply removes only the fields that it set. What the server itself fills in has no owner, and stays when
// a later commit needs it gone. So an object's file spells that out. The server stores the same either way.
import { mapChildren, type JsonMap } from "../base/json.js";
import { mapOf, namesOf, textOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { isHook, withAnnotations } from "./annotations.js";

/** To Argo CD the two spellings are equal, so this is what starts the sync that takes the field over. */
const OWNS = "fleetc.dev/owns";

/** The `rollingUpdate` that the server fills in. No other type of strategy may have one. */
const STRATEGIES = new Map<
  string,
  { field: string; typesFilledIn: (string | undefined)[]; rollingUpdate: JsonMap }
>([
  [
    "Deployment.apps",
    {
      field: "strategy",
      typesFilledIn: [undefined, "RollingUpdate"],
      rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" },
    },
  ],
  [
    "StatefulSet.apps",
    { field: "updateStrategy", typesFilledIn: [undefined], rollingUpdate: { partition: 0 } },
  ],
]);

/** The field of an object's spec in which the server fills in a `rollingUpdate`, with what it then holds. */
export function filledStrategyOf(object: JsonMap): { field: string; value: JsonMap } | undefined {
  const strategy = STRATEGIES.get(namesOf(object).type);
  if (strategy === undefined) return undefined;
  const { field, typesFilledIn, rollingUpdate } = strategy;
  const written = mapOf(mapOf(object.spec)[field]);
  if (written.rollingUpdate || !typesFilledIn.includes(textOf(written.type))) return undefined;
  return { field, value: { ...written, type: "RollingUpdate", rollingUpdate } };
}

export function spelledOut(object: Manifest): Manifest {
  if (isHook(object)) return object;
  const strategy = filledStrategyOf(object);
  if (strategy === undefined) return namesOf(object).type === "Secret" ? withoutStringData(object) : object;
  const spec = { ...mapOf(object.spec), [strategy.field]: strategy.value };
  return withAnnotations({ ...object, spec }, { [OWNS]: `spec.${strategy.field}` });
}

function withoutStringData(secret: Manifest): Manifest {
  const { stringData, ...rest } = secret;
  // What SOPS has encrypted is signed as it stands.
  if (Object.keys(mapOf(stringData)).length === 0 || secret.sops !== undefined) return secret;
  const encoded = mapChildren(mapOf(stringData), (text) =>
    Buffer.from(textOf(text) ?? "").toString("base64"),
  );
  return withAnnotations({ ...rest, data: { ...mapOf(secret.data), ...mapOf(encoded) } }, { [OWNS]: "data" });
}
