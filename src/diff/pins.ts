import { groupBy } from "../base/memo.js";
import { isChartFile, isCluster, ownerOf, regionIdOf, type Scope } from "../model/layout.js";
import { differs, indexOutput, type Output, type Sides } from "../model/output.js";
import { pinsAmong, type History } from "../stored/git.js";
import { compareOutputs, type Comparer } from "./compare.js";
import { noDifferences, type Differences, type DiffWarning, type Place } from "./differences.js";
import { withRenames } from "./renames.js";
import { revisionIn, revisionsIn } from "./revisions.js";

export interface PinOptions extends Comparer {
  readonly selected: (target: string) => boolean;
  /** Where pinned revisions are looked up. */
  readonly history?: History;
  /** The commit that a branch is at. @default - a branch has what the two sides have */
  readonly branchAt?: (branch: string) => Promise<string | undefined>;
}

/** Argo CD reads these at a cluster's revision. ApplicationSets follow the root, and people apply stacks. */
function followsPin({ area, app, target }: Scope): boolean {
  return isCluster(target) && app !== "" && area !== "cloud";
}

/** Marks what a pin holds back, and adds what a moved pin deploys. */
export async function applyPins(found: Differences, sides: Sides, options: PinOptions) {
  const { selected, history, branchAt } = options;
  const [before, after] = [revisionsIn(sides.before), revisionsIn(sides.after)];
  const names = new Set([...before.values(), ...after.values()].flatMap((byApp) => [...byApp.values()]));
  const pins = await pinsAmong(names, history);
  const pinOf = (target: string, app = "") =>
    [revisionIn(after, target, app)].find((name) => name !== undefined && pins.has(name));

  const outputAt = async (revision: string, following: Output, regions: ReadonlySet<string>) => {
    if (!pins.has(revision) && !branchAt) return following;
    const commit = await (pins.has(revision) ? history?.commit(revision) : branchAt?.(revision));
    if (!history || commit === undefined) return undefined;
    const wanted = (path: string) => isChartFile(path) || regions.has(ownerOf(path).slice(0, 2).join("/"));
    return indexOutput(await history.output(commit, wanted));
  };

  const promoted = noDifferences();
  const moveOf = (target: string, app: string) => {
    const to = revisionIn(after, target, app) ?? "";
    return { target, app, from: revisionIn(before, target, app) ?? to, to };
  };
  const moves = [...after]
    .filter(([target]) => selected(target))
    .flatMap(([target, byApp]) =>
      [...new Set([...byApp.keys(), ...(before.get(target)?.keys() ?? [])])].map((app) =>
        moveOf(target, app),
      ),
    )
    .filter(({ from, to }) => from !== to && (pins.has(from) || pins.has(to)));
  for (const same of groupBy(moves, ({ from, to }) => `${from}\0${to}`).values()) {
    const [{ from, to } = { from: "", to: "" }] = same;
    const targets = new Set(same.map(({ target }) => target));
    const regions = new Set([...targets].map(regionIdOf));
    const old = await outputAt(from, sides.before, regions);
    const now = await outputAt(to, sides.after, regions);
    if (old && now) {
      const isMoved = ({ target, app }: Scope) => {
        const move = moveOf(target, app);
        return targets.has(target) && move.from === from && move.to === to;
      };
      const wanted = (scope: Scope) => scope.area === "chart" || (followsPin(scope) && isMoved(scope));
      addPromotion(
        await compareOutputs(withRenames({ before: old, after: now }), wanted, options),
        { from, to },
        promoted,
      );
    } else {
      const reason = history
        ? `this clone lacks ${old ? to : from}; fetch it`
        : "two folders have no history";
      const message = `what moving the pin from ${from} to ${to} deploys was not checked: ${reason}`;
      for (const { target, app } of same)
        promoted.warnings.push({ area: "argocd", app, target, id: "not-checked", message });
    }
  }

  const merged = <Item extends Place>(direct: readonly Item[], deployed: readonly Item[]) => {
    // With an older base, a new pin can hold a change that the two sides show too.
    const essence = (item: Item) => JSON.stringify({ ...item, promotion: undefined });
    const known = new Set(deployed.map(essence));
    const rest = direct.filter((item) => known.size === 0 || !known.has(essence(item)));
    const held = (item: Item) => (followsPin(item) ? pinOf(item.target, item.app) : undefined);
    return [...rest.map((item) => (held(item) ? { ...item, waiting: held(item) } : item)), ...deployed];
  };
  const pinnedIn = groupBy(
    [...after.keys()].filter((target) => pinOf(target)),
    regionIdOf,
  );
  const ahead = await cloudAhead(found, sides.after, {
    pinOf: (target) => pinOf(isCluster(target) ? target : (pinnedIn.get(target)?.[0] ?? "")),
    outputAt: (pin, regions) => outputAt(pin, sides.after, regions),
  });
  return {
    risks: merged(found.risks, promoted.risks),
    restarts: merged(found.restarts, promoted.restarts),
    changes: merged(found.changes, promoted.changes),
    warnings: [...ahead, ...found.warnings, ...promoted.warnings],
  };
}

function addPromotion(found: Differences, promotion: Place["promotion"], into: Differences): void {
  const mark = <Item extends Place>(items: readonly Item[], list: Item[]) => {
    for (const item of items) if (item.target !== "") list.push({ ...item, promotion });
  };
  mark(found.risks, into.risks);
  mark(found.restarts, into.restarts);
  mark(found.changes, into.changes);
  into.warnings.push(...found.warnings);
}

interface Pins {
  readonly pinOf: (target: string) => string | undefined;
  readonly outputAt: (pin: string, regions: ReadonlySet<string>) => Promise<Output | undefined>;
}

/** Stacks that change for a pinned cluster, unless its revision has them as they are now. */
async function cloudAhead(
  { changes }: Differences,
  after: Output,
  { pinOf, outputAt }: Pins,
): Promise<DiffWarning[]> {
  const changed = changes.filter(({ area, target }) => area === "cloud" && pinOf(target) !== undefined);
  const warnings = [...groupBy(changed, ({ target }) => pinOf(target) ?? "")].map(async ([pin, some]) => {
    const pinned = await outputAt(pin, new Set(some.map(({ target }) => regionIdOf(target))));
    const ahead = some.filter((scope) => !pinned || differs({ before: pinned, after }, scope));
    const message = `cloud stacks change, but the apps stay at ${pin}: apply them only if those apps can work with them`;
    return [...new Set(ahead.map(({ target }) => target))].map((target): DiffWarning => ({
      area: "cloud",
      app: "",
      target,
      id: "cloud-ahead",
      message,
    }));
  });
  return (await Promise.all(warnings)).flat();
}
