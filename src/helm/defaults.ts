import { isMap, valueAt, type Json, type Path } from "../base/json.js";
import { listOf, textOf } from "../kubernetes/fields.js";
import type { ChartFiles } from "./archive.js";
import { dataIn, dependenciesOf, scalarText, subchartsOf } from "./chart.js";

/** Whether Helm has a default for a value, in the chart's values.yaml or from one of its dependencies. In doubt it has. */
export function hasDefault(files: ChartFiles, path: readonly string[], folder = ""): boolean {
  if (valueAt(dataIn(files, `${folder}values.yaml`), path) !== undefined) return true;
  // A dependency's globals also come from every chart above it.
  if (path.indexOf("global") > 0) return true;
  const [first = "", ...rest] = path;
  const subcharts = subchartsOf(files, folder);
  const within = (key: string, inner: readonly string[]) =>
    subcharts.some((one) => one.keys.includes(key) && hasDefault(files, inner, one.folder));
  if (first === "global") return subcharts.some((one) => hasDefault(files, path, one.folder));
  if (within(first, rest)) return true;

  const stepsOf = (text: Json | undefined) => (textOf(text) ?? "").split(".").filter(Boolean);
  return dependenciesOf(files, folder).some((dependency) => {
    const key = scalarText(dependency.alias ?? dependency.name);
    return listOf(dependency["import-values"]).some((item) => {
      const [child, parent] = isMap(item)
        ? [stepsOf(item.child), stepsOf(item.parent)]
        : [["exports", ...stepsOf(item)], []];
      if (parent.some((step, index) => index < path.length && step !== path[index])) return false;
      const source = [...child, ...path.slice(parent.length)];
      return (
        within(key, source) || valueAt(dataIn(files, `${folder}values.yaml`), [key, ...source]) !== undefined
      );
    });
  });
}

/** The default at a path, from the chart's values.yaml or else from a dependency's. */
export function defaultAt(files: ChartFiles, path: Path, folder = ""): Json | undefined {
  const [first, ...rest] = path;
  const subchart = subchartsOf(files, folder).find(({ keys }) => keys.includes(String(first)));
  return (
    valueAt(dataIn(files, `${folder}values.yaml`), path) ??
    (subchart && defaultAt(files, rest, subchart.folder))
  );
}
