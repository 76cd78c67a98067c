// A layer's file x.yaml may have a folder x.d/, whose files belong to the same layer.
import { attempt } from "../base/errors.js";
import { formatPath, type Path } from "../base/json.js";
import { error, formatPosition, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { YamlEntry, YamlNode } from "../base/yaml/node.js";

export const IS_YAML = /\.ya?ml$/i;

/** The files of the layer whose own file is `file`, which need not exist. */
export function filesOfLayer(project: Project, file: string): string[] {
  const below = (folder: string): string[] =>
    project
      .names(folder)
      .filter((name) => !name.startsWith("."))
      .map((name) => `${folder}/${name}`)
      .flatMap((path) => (project.kind(path) === "folder" ? below(path) : IS_YAML.test(path) ? [path] : []));
  const parts = file.startsWith("config/") ? below(file.replace(IS_YAML, ".d")) : [];
  return parts.length > 0 && !project.has(file) ? parts : [file, ...parts];
}

/** The own file of the layer that a file belongs to, without its extension. */
export const layerNameOf = (file: string) => file.replace(/\.d\/.*|\.ya?ml$/i, "");

/** A layer's files as one document, in which each part keeps its position. Undefined if one is broken. */
export function readLayerFiles(
  project: Project,
  file: string,
  problems: Problem[],
): { root?: YamlNode } | undefined {
  const before = problems.length;
  const documents = filesOfLayer(project, file).flatMap(
    (one) => attempt(problems, () => project.document(one)) ?? [],
  );
  const [first, ...others] = documents;
  const root = first && others.reduce((all, next) => joined(all, next, [], problems), first);
  return problems.length > before ? undefined : { root };
}

/** A section whose lines are all commented out says nothing. */
const isBlank = (node: YamlNode) => node.kind === "scalar" && node.plain && node.text === "";

function joined(one: YamlNode, other: YamlNode, path: Path, problems: Problem[]): YamlNode {
  if (one.kind === "map" && other.kind === "map") {
    const entries = new Map<string, YamlEntry>(one.entries);
    for (const [name, entry] of other.entries) {
      const earlier = entries.get(name);
      const value = earlier && joined(earlier.value, entry.value, [...path, name], problems);
      entries.set(name, earlier && value ? { key: earlier.key, value } : entry);
    }
    return { ...one, entries };
  }
  // Every entry of policy.accept counts, wherever it stands.
  if (one.kind === "list" && other.kind === "list" && formatPath(path.slice(-2)) === "policy.accept")
    return { ...one, items: [...one.items, ...other.items] };
  if (isBlank(one) && other.kind === "map") return other;
  const holdsAnchors = String(path[0]).startsWith("x-");
  if (holdsAnchors || (isBlank(other) && one.kind === "map")) return one;
  const message = `${formatPath(path) || "the whole layer"} is also set at ${formatPosition(one.at)}, in the same layer`;
  problems.push(error(other.at, message, "The files of one layer have no order. Remove one of the two."));
  return one;
}
