import { valueAt, type Json } from "../base/json.js";
import { listOf, mapOf, textOf } from "./fields.js";
import { isCrd } from "./manifest.js";

/** Each `group/version` and `group/version/Kind` that the CRDs among some objects serve, as Helm is told them. */
export function apisDefinedBy(objects: readonly Json[]): string[] {
  return objects.filter(isCrd).flatMap(({ spec }) => {
    const group = textOf(valueAt(spec, ["group"])) ?? "";
    const kind = textOf(valueAt(spec, ["names", "kind"])) ?? "";
    return listOf(valueAt(spec, ["versions"]))
      .map(mapOf)
      .filter(({ served }) => served)
      .map(({ name }) => `${group}/${textOf(name) ?? ""}`)
      .flatMap((apiVersion) => [apiVersion, `${apiVersion}/${kind}`]);
  });
}
