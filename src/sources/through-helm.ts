// A typed chart that uses what only Helm can do: `tpl`, a generated password or dependencies. Helm renders the emitted
// chart for the apps that need it, as it does any other chart.
import { InputError } from "../base/errors.js";
import type { Path } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import type { Project } from "../base/project.js";
import type { ChartDependency } from "../chart/definition.js";
import { fillTemplate, helmNeedsOf } from "../chart/fill.js";
import { withFixedPassword } from "../chart/helm/named-templates.js";
import { STAND_IN_PASSWORD } from "../chart/helpers/helm-only.js";
import type { HelmNeed, Template } from "../chart/template.js";
import { dependencyKeys } from "../chart/values/dependencies.js";
import { openLock } from "../config/lock.js";
import { asChartFiles, type ChartFiles } from "../helm/archive.js";
import { apisAskedIn } from "../helm/capabilities.js";
import { switchesOf } from "../helm/chart.js";
import { filesIn } from "../helm/content.js";
import { defaultAt, hasDefault } from "../helm/defaults.js";
import { deliveredFiles } from "../helm/delivered.js";
import type { Fetcher } from "../helm/fetch.js";
import { openChartFolder } from "../helm/folder.js";
import { findHelm, type Helm } from "../helm/program.js";
import { rendererOf } from "../helm/render.js";
import { identityOf } from "../kubernetes/manifest.js";
import { chartLine, type Rendering, type ResolvedApp, type Source } from "../model/app.js";
import { paths } from "../model/layout.js";
import { positionOfKey } from "./chart-definition.js";
import type { ChartFolder } from "./chart-folders.js";
import { dependencyLines } from "./typed-dependencies.js";

const HELPERS = "templates/_helpers.tpl";

/** An emitted chart in which each generated password is the stand-in. */
export function withoutChance(files: ChartFiles): ChartFiles {
  const helpers = withFixedPassword(files.get(HELPERS)?.toString() ?? "", STAND_IN_PASSWORD);
  return new Map([...files, [HELPERS, Buffer.from(helpers)]]);
}

export type FetcherFor = (label: string) => Promise<Fetcher>;

interface TypedChart extends Pick<Source, "name" | "render" | "printHelmChart"> {
  readonly folder: ChartFolder;
  readonly dependencies: readonly ChartDependency[];
}

/** The emitted chart with its dependencies. Without `fetcherFor`, fleetc.lock is obeyed and not written. */
async function wholeChart(
  project: Project,
  source: TypedChart,
  helm: Helm | string,
  fetcherFor: FetcherFor | undefined,
) {
  const { name, folder, dependencies } = source;
  const files = asChartFiles(source.printHelmChart?.() ?? []);
  if (dependencies.length === 0) return { name, version: "", content: files };
  const at = positionOfKey(folder, ["dependencies"]);
  if (typeof helm === "string") throw lacksHelm(at, `the chart ${name} has dependencies`, helm);
  const fetcher = (await fetcherFor?.(name)) ?? { helm, lock: openLock(project) };
  const lines = dependencyLines(folder, dependencies);
  return openChartFolder({ root: project, folder: `charts/${name}`, at, emitted: { files, lines } }, fetcher);
}

/** What takes the place of a typed chart's own members. */
export async function throughHelm(
  project: Project,
  source: TypedChart,
  template: Template,
  fetcherFor?: FetcherFor,
) {
  const helm = await findHelm(project);
  const chart = await wholeChart(project, source, helm, fetcherFor);
  const keys = dependencyKeys(source.dependencies);

  function renderer(content: ChartFiles, matters: (need: HelmNeed) => boolean): Source["render"] {
    const inHelm = typeof helm === "string" ? helm : rendererOf({ ...chart, content }, helm);
    return async (app) => {
      const needs = helmNeedsOf(template, app).filter(matters);
      if (needs.length === 0 && keys.length === 0) return source.render(app);
      // What the chart refuses may depend on what a template gives, and then only Helm can tell.
      const filled = needs.includes("tpl")
        ? fillTemplate({ ...template, failures: [] }, app)
        : await source.render(app);
      if (typeof inHelm === "string")
        throw lacksHelm(
          chartLine(app),
          `${app.name} has a template in its values or a generated password`,
          inHelm,
        );
      return withOwnParts(await inHelm(app), filled);
    };
  }

  const render = renderer(chart.content, () => true);
  const subcharts = new Map<string, string>();
  const copySubcharts = once(async () => {
    if (typeof helm === "string" || keys.length === 0) return;
    for (const [file, text] of await deliveredFiles(chart.content, helm))
      if (file.startsWith("charts/")) subcharts.set(`${paths.helmChart(source.name)}/${file}`, text);
  });
  return {
    wholeChart: () => chart.content,
    helmFiles: () => subcharts,
    ...(keys.length > 0 && {
      dependencyKeys: keys,
      switches: switchesOf(filesIn(chart.content)),
      askedApis: once(() => apisAskedIn(filesIn(chart.content))),
      defaultAt: (path: Path) => defaultAt(filesIn(chart.content), path),
      chartFiles: () => filesIn(chart.content),
      hasDefault: (path: readonly string[]) => hasDefault(filesIn(chart.content), path),
    }),
    renderSample: renderer(withoutChance(chart.content), (need) => need !== "password"),
    async render(app: ResolvedApp) {
      const rendering = await render(app);
      if (app.delivery === "helm") await copySubcharts();
      return rendering;
    },
  };
}

const lacksHelm = (at: Position, fact: string, reason: string) =>
  InputError.of(at, `${fact}, and so needs helm, which ${reason}`, "Install Helm 3.19 or later.");

/** Helm's objects, with what the fill knows beside them. */
function withOwnParts(rendered: Rendering, { objects, bootstrap, crds, ...filled }: Rendering): Rendering {
  const twins = new Map(objects.map((object) => [identityOf(object), object]));
  return {
    ...rendered,
    bootstrap,
    crds,
    blame(object, path) {
      const twin = twins.get(identityOf(object));
      return twin && filled.blame(twin, path);
    },
  };
}
