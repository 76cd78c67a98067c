import { isMap, type Json } from "../../base/json.js";
import { byIdentity, entry } from "../../base/memo.js";
import { imagesOf, registryOf } from "../../kubernetes/images.js";
import { isCrdFile } from "../../model/layout.js";
import type { Output } from "../../model/output.js";
import type { Document, ObjectRisk, Pair } from "../differences.js";
import { documentsIn } from "../documents.js";

function registriesOf(object: Json | undefined): string[] {
  return isMap(object) ? imagesOf(object).map(registryOf) : [];
}

const answers = byIdentity<Output, Map<string, boolean>>(() => new Map());

/** Whether an environment's manifests use a registry. The whole fleet answers for one that is new. */
function usedIn(output: Output, environment: string, registry: string): boolean {
  return entry(answers(output), `${environment}/${registry}`, () => {
    const all = [...output.scopes.values()].filter(({ area }) => area === "manifests" || area === "values");
    const near = all.filter(({ target }) => target.startsWith(`${environment}/`));
    const needle = registry === "docker.io" ? "image" : registry;
    return (near.length > 0 ? near : all).some(({ paths, ...scope }) => {
      const likely = paths.filter((path) => !isCrdFile(path) && output.files.get(path)?.includes(needle));
      if (scope.area === "values") return likely.some((path) => namesRegistry(output, path, registry));
      return documentsIn(output, scope, likely).some(({ value }) => registriesOf(value).includes(registry));
    });
  });
}

/** An app that Helm delivers has only its values to show for its images. */
function namesRegistry({ files }: Output, path: string, registry: string): boolean {
  const named = (files.get(path) ?? "").matchAll(/^ *(?:- )?(?:image|registry|repository): "?([^\s/"]+)/gm);
  return [...named].some(([, host]) => host === registry);
}

/** `earlier` gives the objects that the same app had. */
export function newRegistries(pair: Pair, earlier: () => readonly Document[], base: Output): ObjectRisk[] {
  if (base.scopes.size === 0) return [];
  const [environment = ""] = pair.place.target.split("/");
  return [...new Set(registriesOf(pair.after))]
    .filter((registry) => !registriesOf(pair.before).includes(registry))
    .filter((registry) => !earlier().some(({ value }) => registriesOf(value).includes(registry)))
    .filter((registry) => !usedIn(base, environment, registry))
    .map((registry) => ({
      id: "new-registry",
      message: `pulls from ${registry}, which its environment did not use`,
    }));
}
