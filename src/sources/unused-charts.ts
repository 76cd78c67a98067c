import { posix } from "node:path";
import { startOf, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { BYTES, TREE } from "../base/questions.js";
import { listSome } from "../base/text.js";
import type { Placement } from "../model/app.js";

/** Call this once every source is open: a chart that another one imports or depends on has been read by then. */
export function unusedChartWarnings(project: Project, placements: readonly Placement[]): Problem[] {
  const named = [...new Set(placements.map(({ name, settings }) => settings.chart ?? name))].map((chart) =>
    typeof chart === "string" ? `charts/${chart}` : (chart.helm ?? chart.kustomize ?? chart.manifests ?? ""),
  );
  const read = project.reads.flatMap(([question, [path = ""]]) =>
    question === TREE.name || question === BYTES.name ? [path] : [],
  );
  const used = new Set([...named, ...read].map((path) => posix.join(path.replaceAll("\\", "/"), ".")));

  const unused = project.names("charts").flatMap((name) => {
    const folder = `charts/${name}`;
    const file = [`${folder}/chart.ts`, `${folder}/Chart.yaml`].find((path) => project.has(path));
    return file === undefined || used.has(folder) || used.has(file) ? [] : [{ name, folder, file }];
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
