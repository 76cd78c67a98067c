// One chart on one made-up cluster, for tests.
import { InputError } from "../base/errors.js";
import type { JsonMap } from "../base/json.js";
import { startOf, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { compareText } from "../base/text.js";
import type { YamlNode } from "../base/yaml/node.js";
import { parseDocuments } from "../base/yaml/parse.js";
import { resolveApp } from "../config/app.js";
import { resolveRegion } from "../config/cluster.js";
import { layerOf } from "../config/load.js";
import { mergeKeepingNulls } from "../config/merge.js";
import { placementsOf } from "../config/placement.js";
import { settingsSchema } from "../config/settings.js";
import { catalog } from "../kubernetes/catalog.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { ResolvedApp, Source } from "../model/app.js";
import { manifestFileName } from "../model/layout.js";

export const SAMPLE_CLUSTER = "test/us-east-1/cluster";

/** A layer with what every cluster needs, and `settings` on top. All of it is said to stand at the start of `file`. */
export function sampleLayer(file: string, settings: object): YamlNode[] {
  const needed = {
    role: "management",
    git: { repo: "file:///" },
    kubernetes: { version: catalog().version },
  };
  const text = JSON.stringify(mergeKeepingNulls(needed, settings as JsonMap));
  return [...parseDocuments(text, file, { at: startOf(file) })];
}

/** The one app that some layers of config give a cluster. */
export function resolveSample(
  project: Project,
  source: Source,
  cluster: string,
  nodes: readonly YamlNode[],
): ResolvedApp {
  const [environment = "", region = "", name = ""] = cluster.split("/");
  const problems: Problem[] = [];
  const schema = settingsSchema(project);
  const layers = nodes.flatMap((node) => layerOf(node, schema, [], problems) ?? []);
  const at = startOf(nodes[0]?.at.file ?? "options");
  const clusters = resolveRegion({ environment, region, clusters: [{ name, at, layers }], schema }, problems);
  const [app] = clusters
    .flatMap(placementsOf)
    .map((placement) => resolveApp(project, placement, source, problems));
  if (app === undefined || problems.length > 0) throw new InputError(problems);
  return app;
}

export function inApplyOrder(objects: readonly Manifest[], { namespace }: ResolvedApp): Manifest[] {
  const fileOf = (object: Manifest) => manifestFileName(object, namespace);
  return objects.toSorted((a, b) => compareText(fileOf(a), fileOf(b)));
}
