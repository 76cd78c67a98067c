// Which of a compile's warnings a change brings. The base is not compiled: the rules run again on the clusters
// that change, with their earlier objects.
import { attempt } from "../base/errors.js";
import { isMap, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { parseCached } from "../base/yaml/cached.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import type { Compiled } from "../compile/changed.js";
import type { BuiltFleet } from "../compile/check.js";
import { identityOf, isManifest } from "../kubernetes/manifest.js";
import type { App } from "../model/app.js";
import { appsByCluster } from "../model/fleet.js";
import { regionIdOf } from "../model/layout.js";
import type { Diff } from "./diff.js";
import type { NewFinding, Update } from "./differences.js";
import { asWritten } from "./normalize.js";

export interface SortedWarnings {
  readonly brought: NewFinding[];
  readonly earlier: Problem[];
  /** Those that no rule gave. */
  readonly others: Problem[];
}

/** `fileAtBase` reads one of the project's files as it was. */
export async function sortWarnings(
  project: Project,
  { warnings, load }: Compiled,
  { updates, selected }: Diff,
  fileAtBase: (file: string) => Promise<string | undefined> | string | undefined,
): Promise<SortedWarnings> {
  const warned = new Set(warnings.flatMap(({ rule, clusters = [] }) => (rule === undefined ? [] : clusters)));
  const changed = groupBy(
    updates.filter(({ scope }) => warned.has(scope.target)),
    ({ scope }) => scope.target,
  );
  const isKnown = (cluster: string) => changed.get(cluster)?.every(({ pairs }) => pairs) ?? true;
  const before =
    changed.size === 0 ? [] : await recheck(await load([...changed.keys()].map(regionIdOf)), changed);
  const known = new Set(
    before.flatMap((one) => (one.clusters ?? []).flatMap((cluster) => keysOf(one, cluster))),
  );
  const isNewLine = newLineTest(project, fileAtBase);

  const sorted: SortedWarnings = { brought: [], earlier: [], others: [] };
  for (const warning of warnings) {
    const { rule: id, message, remedy, at, object, clusters = [] } = warning;
    const isNewOn = (cluster: string) =>
      changed.has(cluster) && !keysOf(warning, cluster).some((key) => known.has(key));
    const fresh = clusters.filter(isNewOn);
    // A release that was not rendered goes with those that were.
    const targets =
      object === undefined && id !== undefined && at && (await isNewLine(at))
        ? clusters
        : clusters.filter((cluster) => isNewOn(cluster) || (fresh.length > 0 && !isKnown(cluster)));
    if (id !== undefined && targets.some(selected)) {
      const found = { area: "manifests" as const, app: "", id, object: object ?? "", remedy, at };
      const fact = object === undefined ? message : message.replace(`${object}: `, "");
      sorted.brought.push(...targets.filter(selected).map((target) => ({ ...found, target, message: fact })));
    } else sorted[id === undefined ? "others" : "earlier"].push(warning);
  }
  return sorted;
}

/** A finding is the same one if it says the same, or is about the same field: a bumped image is unpinned still. */
function keysOf({ rule, message, object, field }: Problem, cluster: string): string[] {
  const subjects = object === undefined ? [[message]] : [[message], [object, field]];
  return subjects.map((subject) => JSON.stringify([cluster, rule, subject]));
}

/** What the rules find on the clusters that change, with their earlier objects. */
async function recheck(
  fleet: BuiltFleet,
  changed: ReadonlyMap<string, readonly Update[]>,
): Promise<readonly Problem[]> {
  const clusters = fleet.clusters.filter(({ id }) => changed.has(id));
  const apps = clusters.flatMap((cluster) => {
    const own = appsByCluster(fleet).get(cluster) ?? [];
    // The objects of an app that is gone still have to be somewhere, for the rules that look across apps.
    const holder = ({ scope }: Update) => own.find(({ name }) => name === scope.app) ?? own[0];
    const updates = groupBy(changed.get(cluster.id) ?? [], holder);
    return own.map((app) => withEarlierObjects(app, updates.get(app) ?? []));
  });
  const { checkRegions } = await import("../compile/check.js");
  return (await checkRegions({ ...fleet, clusters, apps })).problems;
}

function withEarlierObjects(app: App, updates: readonly Update[]): App {
  const pairs = updates.flatMap((update) => update.pairs ?? []);
  if (pairs.length === 0) return app;
  const side = (name: "before" | "after") =>
    pairs.flatMap(({ [name]: object }) => (isMap(object) ? [asWritten(object)] : [])).filter(isManifest);
  const replaced = new Set(side("after").map(identityOf));
  const kept = app.objects.filter((object) => !replaced.has(identityOf(object)));
  return { ...app, objects: [...kept, ...side("before")], blame: () => undefined };
}

/** Tells whether the key at a position in config is one that its file lacked at the base. */
function newLineTest(
  project: Project,
  fileAtBase: (file: string) => Promise<string | undefined> | string | undefined,
) {
  const roots = new Map<string, Promise<{ now?: YamlNode; before?: YamlNode }>>();
  async function read(file: string) {
    const text = await fileAtBase(file);
    if (text === project.text(file)) return {};
    return {
      now: project.document(file),
      before: attempt([], () => parseCached(project.cache, text ?? "", file)),
    };
  }
  return async (at: Position): Promise<boolean> => {
    if (!at.file.startsWith("config/")) return false;
    const { now, before } = await entry(roots, at.file, () => read(at.file));
    const path = now && keyPaths(now).get(`${at.line}:${at.column}`);
    return path !== undefined && !(before && nodeAt(before, path));
  };
}

const keyPaths = byIdentity((root: YamlNode) => {
  const paths = new Map<string, Path>();
  const visit = (node: YamlNode, path: Path) => {
    if (node.kind !== "map") return;
    for (const [name, { key, value }] of node.entries) {
      entry(paths, `${key.at.line}:${key.at.column}`, () => [...path, name]);
      visit(value, [...path, name]);
    }
  };
  visit(root, []);
  return paths;
});
