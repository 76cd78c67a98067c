// An edit to a list misses the clusters for which a later layer has a whole list of its own.
import { attempt } from "../base/errors.js";
import { formatPath, isEqual, valueAt, type Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { formatPosition } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { parseCached } from "../base/yaml/cached.js";
import { locate, nodeAt, toJson, type YamlNode } from "../base/yaml/node.js";
import { resolveFleet, type CompileOptions } from "../compile/resolve.js";
import { IS_YAML } from "../config/layer-files.js";
import { MERGE, REMOVE } from "../config/lists.js";
import type { Layer } from "../model/layer.js";
import type { History } from "../stored/git.js";
import type { DiffWarning } from "./differences.js";

/** Each list in a document that is not within another, by its path. */
const listsIn = byIdentity((node: YamlNode): (readonly [Path, YamlNode])[] => {
  if (node.kind === "scalar") return [];
  if (node.kind === "list" || node.entries.has(MERGE) || node.entries.has(REMOVE)) return [[[], node]];
  return [...node.entries].flatMap(([key, { value }]) =>
    listsIn(value).map(([path, list]) => [[key, ...path], list] as const),
  );
});

/** The positions of the lists that a commit had too, with other items. */
async function editedLists(project: Project, history: History, commit: string): Promise<Set<string>> {
  const files = (await history.changedSources(commit)).filter(
    (file) => IS_YAML.test(file) && project.has(file),
  );
  const found = files.map(async (file) => {
    const read = (text: string | undefined) =>
      attempt([], () => parseCached(project.cache, text ?? "", file, true));
    const [before, now] = [
      read(await history.file(commit, file)),
      read(attempt([], () => project.text(file))),
    ];
    const data = before && toJson(before);
    const isEdited = ([path, list]: readonly [Path, YamlNode]) =>
      valueAt(data, path) !== undefined && !isEqual(valueAt(data, path), toJson(list));
    return (now ? listsIn(now) : []).filter(isEdited).map(([, list]) => formatPosition(list.at));
  });
  return new Set((await Promise.all(found)).flat());
}

export async function replacedLists(
  project: Project,
  history: History,
  commit: string,
  { only, overlays }: CompileOptions,
): Promise<DiffWarning[]> {
  const edited = await editedLists(project, history, commit);
  if (edited.size === 0) return [];
  const isEdited = (list: YamlNode) => edited.has(formatPosition(list.at));

  function missedIn(layers: readonly Layer[], isWanted: (path: Path) => boolean): string[] {
    return layers.flatMap(({ node }, index) =>
      (node ? listsIn(node) : []).flatMap(([path, list]) => {
        if (!isEdited(list) || !isWanted(path)) return [];
        const later = layers.slice(index + 1).flatMap((layer) => layer.node ?? []);
        const replacer = later.findLast((root) => {
          const own = nodeAt(root, path);
          return own?.kind === "list" && !own.isMerged;
        });
        if (replacer === undefined || isEdited(locate(replacer, path).node)) return [];
        const { file, line } = locate(replacer, path).at;
        return `does not get the edit to ${formatPath(path)} in ${list.at.file}, since ${file}:${line} replaces that list. To inherit it, use ${MERGE} there`;
      }),
    );
  }

  const { apps } = await resolveFleet(project, { only, overlays }, []);
  return apps.flatMap(({ cluster, name, valueLayers }) => {
    const isSetting = ([top, app, key]: Path) =>
      top === "apps" && app === name && key !== "values" && key !== "valuesFiles";
    const messages = [...missedIn(valueLayers, () => true), ...missedIn(cluster.layers, isSetting)];
    return messages.map((message): DiffWarning => ({
      area: "values",
      target: cluster.id,
      app: name,
      id: "list-replaced",
      message,
    }));
  });
}
