import type { Files } from "../base/files.js";
import { isMap, valueAt, type JsonMap } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { textOf } from "../kubernetes/fields.js";
import { paths, type Area, type Scope } from "../model/layout.js";
import { pathsIn, type Output } from "../model/output.js";
import { parseFile } from "./parse.js";

/** An app on a cluster, as a stored output has it. */
export interface AppState {
  /** What its file in dist/apps says of its Application. */
  readonly settings: JsonMap;
  readonly delivery: "rendered" | "helm";
  /** The folder of its Helm chart, if Argo CD reads that from this repository. */
  readonly chart?: string;
}

/** Undefined if the output does not have the app on that cluster. */
export function storedApp(output: Output, { target, app }: Scope): AppState | undefined {
  const scope = (area: Area) => ({ area, target, app });
  const [file] = pathsIn(output, scope("argocd"));
  const settings = file === undefined ? undefined : valueAt(parseFile(output, file)?.[0], ["app"]);
  if (isMap(settings)) {
    if (!isMap(settings.helm)) return { settings, delivery: "rendered" };
    return { settings, delivery: "helm", chart: textOf(settings.path) };
  }
  // Without that file, the folders tell.
  if (pathsIn(output, scope("manifests")).length > 0) return { settings: {}, delivery: "rendered" };
  if (pathsIn(output, scope("values")).length === 0) return undefined;
  return { settings: {}, delivery: "helm", chart: paths.helmChart(app) };
}

const chartsIn = byIdentity<Output, Map<string, Files>>(() => new Map());

/** The files below a folder: the same map each time. */
export function chartFiles(output: Output, folder: string | undefined): Files {
  return entry(chartsIn(output), folder ?? "", () => {
    const prefix = `${folder ?? ""}/`;
    const inside = [...output.files].filter(([path]) => path.startsWith(prefix));
    return new Map(inside.map(([path, text]) => [path.slice(prefix.length), text]));
  });
}
