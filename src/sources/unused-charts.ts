import { posix } from "node:path";
import { startOf, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { BYTES, TREE, type Read } from "../base/questions.js";
import { listSome } from "../base/text.js";
import type { Placement } from "../model/app.js";

/**
 * The folders in charts/ that some apps name or have read. Call this once every source is open: a chart that another
 * one imports or depends on has been read by then.
 */
export function usedCharts(placements: readonly Placement[], reads: readonly Read[]): string[] {
  const named = [...new Set(placements.map(({ name, settings }) => settings.chart ?? name))].map((chart) =>
    typeof chart === "string" ? `charts/${chart}` : (chart.helm ?? chart.kustomize ?? chart.manifests ?? ""),
  );
  const read = reads.flatMap(([question, [path = ""]]) =>
    question === TREE.name || (question === BYTES.name && path.endsWith("/chart.ts")) ? [path] : [],
  );
  const paths = [...named, ...read].map((path) => posix.join(path.replaceAll("\\", "/"), "."));
  return [
    ...new Set(paths.flatMap((path) => /^(charts\/[^/]+)(?:\/chart\.ts)?$/.exec(path)?.[1] ?? [])),
  ].sort();
}

/** `used` are the folders that the whole fleet uses. */
export function unusedChartWarnings(project: Project, used: ReadonlySet<string>): Problem[] {
  const unused = project.names("charts").flatMap((name) => {
    const folder = `charts/${name}`;
    const file = [`${folder}/chart.ts`, `${folder}/Chart.yaml`].find((path) => project.has(path));
    return file === undefined || used.has(folder) ? [] : [{ name, folder, file }];
  });
  return unused.slice(0, 1).map(({ name, folder, file }) => {
    const app = file.endsWith(".ts") ? "{}" : `{chart: {helm: ./${folder}}}`;
    return {
      severity: "warning",
      at: startOf(file),
      message: `no app uses ${listSome(unused.map((chart) => chart.folder))}`,
      remedy: `To deploy a chart, list it under apps in config/defaults.yaml, as in \`${name}: ${app}\`. With enabled: false it deploys nowhere.`,
    };
  });
}
