import { createHash } from "node:crypto";
import { isMap } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { compareText } from "../base/text.js";
import type { Scope } from "../model/layout.js";

/** One finding, and everywhere that it holds. */
export type Grouped<Item extends Scope> = Omit<Item, "target"> & { readonly targets: readonly string[] };

/** Equal for equal data, whatever the order of its keys. Many clusters share one large value, which is read once. */
const fingerprint = byIdentity((value: object) => {
  const text = JSON.stringify(value, (_, part: unknown) =>
    isMap(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => compareText(a, b))) : part,
  );
  return createHash("sha256").update(text).digest("base64");
});

export function keyOf(item: Scope): string {
  const parts = Object.entries({ ...item, target: item.target.split("/").length })
    .filter(([, value]: [string, unknown]) => value !== undefined)
    .map(([key, value]: [string, unknown]) =>
      typeof value === "object" && value !== null
        ? `${key}#${fingerprint(value)}`
        : key + JSON.stringify(value),
    );
  return parts.sort().join("\n");
}

/**
 * Joins findings that are equal but for their target. `general` may give another form of each, which is used
 * where it joins more of them.
 */
export function group<Item extends Scope>(
  items: readonly Item[],
  general?: (item: Item) => Item,
): Grouped<Item>[] {
  const sizes = new Map<string, Set<string>>();
  const counted = (item: Item) => {
    const key = keyOf(item);
    entry(sizes, key, () => new Set<string>()).add(item.target);
    return { item, key };
  };
  const size = ({ key }: { key: string }) => sizes.get(key)?.size ?? 0;
  const forms = items.map((item) => ({ exact: counted(item), other: general && counted(general(item)) }));
  const chosen = forms.map(({ exact, other }) => ({
    exact,
    best: other && size(other) > size(exact) ? other : exact,
  }));

  return [...groupBy(chosen, ({ best }) => best.key).values()].flatMap((same) => {
    const varied = new Set(same.map(({ exact }) => exact.key)).size > 1;
    const targets = [...new Set(same.map(({ exact }) => exact.item.target))].sort(compareText);
    return same.slice(0, 1).map(({ exact, best }) => ({ ...(varied ? best : exact).item, targets }));
  });
}

const AREAS = ["manifests", "values", "chart", "bootstrap", "argocd", "cloud", "other"];

/** By app, with the widest reach first, so that exceptions follow the rule. */
export function compareEntries(a: Grouped<Scope>, b: Grouped<Scope>): number {
  return (
    AREAS.indexOf(a.area) - AREAS.indexOf(b.area) ||
    compareText(a.app, b.app) ||
    b.targets.length - a.targets.length ||
    compareText(a.targets[0] ?? "", b.targets[0] ?? "")
  );
}
