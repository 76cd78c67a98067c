import { isList, mapChildren, type Json, type JsonMap, type Path } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { fromBase64 } from "../../base/secrets.js";
import type { Finding } from "../../model/finding.js";

const NONE: readonly Finding<{ path: Path }>[] = [];

/**
 * Makes a search of every string in a tree. `inspect` also gets the string's key, or its index in a list.
 * A subtree that several objects share is searched once, unless `areShared` says that this is not worth remembering.
 */
export function stringSearch(
  inspect: (text: string, step: string | number) => Finding | undefined,
  { areShared = true } = {},
) {
  function searchAnew(tree: JsonMap | readonly Json[]): readonly Finding<{ path: Path }>[] {
    let found: Finding<{ path: Path }>[] | undefined;
    const visit = (child: Json | undefined, step: string | number) => {
      if (typeof child === "string") {
        const finding = inspect(child, step);
        if (finding) (found ??= []).push({ ...finding, path: [step] });
      } else if (typeof child === "object" && child !== null) {
        for (const finding of search(child))
          (found ??= []).push({ ...finding, path: [step, ...finding.path] });
      }
    };
    if (isList(tree)) tree.forEach(visit);
    else for (const key of Object.keys(tree)) visit(tree[key], key);
    return found ?? NONE;
  }
  const search = areShared ? byIdentity(searchAnew) : searchAnew;
  return search;
}

/** Runs a search on an object. A Secret's `data` is searched as plain text. */
export function searchDecoded(
  search: ReturnType<typeof stringSearch>,
  object: JsonMap,
): readonly Finding<{ path: Path }>[] {
  if (object.kind !== "Secret") return search(object);
  const decode = (value: Json) =>
    typeof value === "string" && /^[\w+/=\s]*$/.test(value) ? fromBase64(value) : value;
  return search({ ...object, data: mapChildren(object.data ?? null, decode) });
}
