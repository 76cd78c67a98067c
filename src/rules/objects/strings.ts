import { isList, type Json, type JsonMap } from "../../data/json.js";
import { byIdentity } from "../../data/memo.js";
import type { FieldFlaw, Flaw } from "../rule.js";

const NONE: readonly FieldFlaw[] = [];

/**
 * Makes a search of every string in a tree. `inspect` also gets the string's key, or its index in a list.
 * A subtree that several objects share is searched once.
 */
export function stringSearch(inspect: (text: string, step: string | number) => Flaw | undefined) {
  const search = byIdentity((tree: JsonMap | readonly Json[]): readonly FieldFlaw[] => {
    let found: FieldFlaw[] | undefined;
    const visit = (child: Json | undefined, step: string | number) => {
      if (typeof child === "string") {
        const flaw = inspect(child, step);
        if (flaw) (found ??= []).push({ ...flaw, path: [step] });
      } else if (typeof child === "object" && child !== null) {
        for (const flaw of search(child)) (found ??= []).push({ ...flaw, path: [step, ...flaw.path] });
      }
    };
    if (isList(tree)) tree.forEach(visit);
    else for (const key of Object.keys(tree)) visit(tree[key], key);
    return found ?? NONE;
  });
  return search;
}
