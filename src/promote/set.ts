// Sets an app's values on some clusters, to what the command line says or to what other clusters have.
import type { ApplicationReader } from "../api-server/status/applications.js";
import { InputError, throwIfErrors, UsageError } from "../base/errors.js";
import { isEqual, valueAt, type Json, type Path } from "../base/json.js";
import type { Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { count, listSome } from "../base/text.js";
import { resolveFleet } from "../compile/resolve.js";
import { sortWarnings } from "../diff/findings.js";
import type { ResolvedApp } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import type { Fleet } from "../model/fleet.js";
import { regionIdOf } from "../model/layout.js";
import { covers, named, type Selection } from "../model/selection.js";
import { withDrafts, type DraftOptions, type EditResult } from "./drafts.js";
import { entryOf, itemNameAt, pathOfKey, throughVariable, typedLike } from "./keys.js";
import { keepsOff, placeValue } from "./place-value.js";
import { readClusters } from "./rollout.js";

export interface SetOptions extends DraftOptions {
  readonly only?: readonly Selection[];
  /** The clusters that have the values. */
  readonly from?: Selection;
  /** Set when the app must be well on those. */
  readonly ifHealthy?: ApplicationReader;
  readonly healthyFor?: number;
}

export interface SetResult extends EditResult {
  readonly edited: readonly string[];
  /** One line on what was set. */
  readonly subject: string;
}

interface NewValue {
  readonly key: string;
  /** Within the app's entry. */
  readonly path: Path;
  readonly value: Json;
}

/** `items` are `key=value`, or keys alone with `from`. All that can refuse it runs before any file changes. */
export async function setValues(
  project: Project,
  app: string,
  items: readonly string[],
  options: SetOptions,
): Promise<SetResult> {
  const { only, from, ifHealthy } = options;
  const clusters = readClusters(project, [...(only ?? []), ...(from ? [from] : [])]);
  named(new Set(clusters.flatMap(({ settings }) => Object.keys(settings.apps ?? {}))), app, "app");
  const targets = await installsOf(project, app, only);
  const sources = from && (await installsOf(project, app, [from]));
  const assignments = items.map((item) => (sources ? copied(item, sources) : given(item, targets)));
  if (sources && ifHealthy) {
    const { refuseUnlessProven } = await import("./proven.js");
    const paths = assignments.map(({ path }) => path);
    await refuseUnlessProven(project, clusters, sources, {
      paths,
      read: ifHealthy,
      healthyFor: options.healthyFor,
    });
  }

  const what = `${listSome(assignments.map(({ key }) => key))} of ${app}`;
  const subject = `Set ${what}${only ? ` in ${listSome(only.map((part) => part.filter(Boolean).join("/")))}` : ""}`;
  const needed = assignments.filter((one) => !targets.every((target) => holds(target, one)));
  const drafts = draftsFor(project, clusters, app, targets, needed, only);
  // An earlier commit may have set the value and not rendered it, so the compile runs in any case.
  return withDrafts(project, drafts, options, async (after) => {
    if (needed.length > 0)
      refuseUnset(await after.load(targets.map(({ cluster }) => regionIdOf(cluster.id))), targets, needed);
    const found = await after.diff();
    const { brought, earlier, others } = await sortWarnings(after.project, after, found, (file) =>
      project.has(file) ? project.text(file) : undefined,
    );
    refuseUnread(after.warnings, brought);
    const notice =
      needed.length === 0
        ? `${what} is set so already.`
        : `Set ${what} on ${count(targets.length, "cluster")}, in ${listSome([...drafts.keys()])}.`;
    return {
      diff: { ...found, findings: { brought, earlier: earlier.length } },
      warnings: [...others, ...(await after.write())],
      notices: [notice],
      edited: [...drafts.keys()].map((file) => project.realPath(file)),
      subject,
    };
  });
}

async function installsOf(
  project: Project,
  app: string,
  only?: readonly Selection[],
): Promise<ResolvedApp[]> {
  const problems: Problem[] = [];
  const isWanted = (cluster: Cluster) => covers(only, cluster.id.split("/"));
  const { apps } = await resolveFleet(
    project,
    { only, wanted: ({ name, cluster }) => name === app && isWanted(cluster) },
    problems,
  );
  throwIfErrors(problems);
  if (apps.length === 0) throw new UsageError(`${app} runs on none of these clusters`);
  return apps;
}

function given(item: string, targets: readonly ResolvedApp[]): NewValue {
  const [, key, text = ""] = /^((?:"(?:[^"\\]|\\.)*"|[^="])+)=(.*)$/s.exec(item) ?? [];
  if (key === undefined)
    throw new UsageError(
      `give ${item} a value, as in ${item}=v1, or take it from other clusters with --from`,
    );
  const entries = targets.map(entryOf);
  const path = pathOfKey(key, entries);
  const replaced = entries
    .map((entry) => valueAt(entry, path) ?? undefined)
    .find((value) => value !== undefined);
  if (path[0] === "vars" && replaced === undefined)
    throw new UsageError(`${key} is not set for the app, so nothing uses it`);
  return { key, path, value: typedLike(replaced, text, key) };
}

function copied(key: string, sources: readonly ResolvedApp[]): NewValue {
  if (/^[^"]*=/.test(key)) throw new UsageError("--from gives the values, so name only their keys");
  const entries = sources.map(entryOf);
  const path = pathOfKey(key, entries);
  const values = entries.map((entry) => valueAt(entry, path));
  const [value] = values;
  const [first, other] = [sources[0], sources[values.findIndex((one) => !isEqual(one, value))]];
  if (first && other) {
    const message = `${first.cluster.id} and ${other.cluster.id} disagree on ${key}`;
    throw InputError.of(undefined, message, "Nothing was changed. Name one of them with --from.");
  }
  if (value === undefined) throw new UsageError(`the clusters of --from have no ${key}`);
  return { key, path, value };
}

const holds = (app: ResolvedApp, { path, value }: NewValue) => isEqual(valueAt(entryOf(app), path), value);

function draftsFor(
  project: Project,
  clusters: readonly Cluster[],
  app: string,
  targets: readonly ResolvedApp[],
  assignments: readonly NewValue[],
  within: readonly Selection[] | undefined,
): Map<string, Buffer> {
  const ids = new Set(targets.map(({ cluster }) => cluster.id));
  const edit = { moving: clusters.filter(({ id }) => ids.has(id)), within, isUnaffected: keepsOff(app) };
  const entry = targets[0] && entryOf(targets[0]);
  return assignments.reduce(
    (drafts, { path, value }) =>
      placeValue(
        project,
        clusters,
        {
          ...edit,
          path: ["apps", app, ...throughVariable(path, targets)],
          itemName: itemNameAt(entry, path),
          value,
        },
        drafts,
      ),
    new Map<string, Buffer>(),
  );
}

/** A map merges with what it inherits, and so may come out otherwise than it was written. */
function refuseUnset(
  { apps }: Fleet,
  targets: readonly ResolvedApp[],
  assignments: readonly NewValue[],
): void {
  const idOf = ({ cluster, name }: ResolvedApp) => `${cluster.id}/${name}`;
  const ids = new Set(targets.map(idOf));
  for (const app of apps
    .flatMap((whole) => [whole, ...(whole.parts ?? [])])
    .filter((one) => ids.has(idOf(one)))) {
    const missed = assignments.find(
      (one) => typeof one.value === "object" && one.value !== null && !holds(app, one),
    );
    if (missed === undefined) continue;
    const message = `${missed.key} would keep other keys on ${app.cluster.id}, which a layer sets`;
    throw InputError.of(app.at, message, "Nothing was changed. Set the values within it one by one.");
  }
}

/** A bot that sets a key which nothing reads would deploy nothing, and succeed. */
function refuseUnread(
  warnings: readonly Problem[],
  brought: readonly { id: string; message: string }[],
): void {
  const unread = warnings.filter(({ rule, message }) =>
    brought.some((one) => rule === "value-unused" && one.id === rule && one.message === message),
  );
  throwIfErrors(unread.map((warning) => ({ ...warning, severity: "error" })));
}
