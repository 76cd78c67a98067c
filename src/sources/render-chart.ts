import { copyData } from "../base/json.js";
import { entry, once } from "../base/memo.js";
import type { Schema } from "../base/schema/schema.js";
import { buildTemplate } from "../chart/build.js";
import { askedApi, asksForApi } from "../chart/context.js";
import {
  DEFAULT_VERSION,
  type ChartDefinition,
  type Published,
  type TypedChartProps,
} from "../chart/definition.js";
import type { Bindings } from "../chart/evaluate.js";
import { bindingsOf, evaluateList, fillTemplate } from "../chart/fill.js";
import { plainValues, refuseDisagreement } from "../chart/plain-run.js";
import type { Session } from "../chart/session.js";
import { unknownValues } from "../chart/symbolic.js";
import { walkTemplate, type Template } from "../chart/template.js";
import { DEAD_END } from "../chart/trace/control.js";
import { takeOutsideReads } from "../chart/trace/outside.js";
import { resetState, state } from "../chart/trace/state.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { digestOfObject } from "../kubernetes/object-store.js";
import { factsOf, type AskedApis, type Rendering, type ResolvedApp, type Source } from "../model/app.js";
import type { ChartFolder } from "./chart-folders.js";
import { inputErrorFor, runChartCode } from "./import-chart.js";
import { importTraced } from "./import-traced.js";
import { CopyError } from "../chart/trace/copies.js";

interface ChartRenderer extends Pick<Source, "render" | "compareWithPlainRun" | "askedApis"> {
  /** The chart built once, for any values. */
  readonly template?: Template;
}

export async function rendererOf(
  definition: ChartDefinition,
  folder: ChartFolder,
  schema: Schema,
): Promise<ChartRenderer> {
  const { version = DEFAULT_VERSION, appVersion = "" } = definition as Published;
  const chartInfo = { Name: folder.name, Version: version, AppVersion: appVersion };
  if (definition.kind === "typed")
    return typedRenderer(
      definition,
      folder,
      await trace(folder, schema, { mode: "traced", chart: folder, chartInfo }),
    );
  const seen = new Map<string, Manifest>();
  const shared = (object: Manifest) => entry(seen, digestOfObject(object), () => object);
  // Only a run shows whether the code asks.
  let hasAsked = false;
  const watched = (bindings: Bindings): Bindings => ({
    ...bindings,
    get Capabilities() {
      hasAsked = true;
      return bindings.Capabilities;
    },
  });
  return {
    askedApis: () => (hasAsked ? "any" : []),
    render(app) {
      // Values are shared between clusters, so a chart that changes them gets a copy.
      const build = () =>
        buildTemplate(
          {
            mode: "plain",
            isConcrete: true,
            chart: folder,
            chartInfo,
            bindings: watched(bindingsOf(chartInfo, app)),
          },
          (chart) => {
            definition.build(chart, copyData(app.values), copyData(factsOf(app)));
          },
        );
      const { objects, bootstrap, crds } = fillTemplate(runChartCode(folder, build), app);
      // No field can be traced to a value here, so nothing of the build is kept. What apps have in common is kept once.
      return { objects: objects.map(shared), bootstrap, crds, blame: () => undefined };
    },
  };
}

function buildForAnyValues(session: Session, definition: TypedChartProps<unknown>, schema: Schema): Template {
  return buildTemplate(session, (chart) => {
    const values = unknownValues(schema);
    definition.build(chart, values);
    return typeof definition.notes === "function" ? definition.notes(values) : definition.notes;
  });
}

/** Most charts never change what a search gave, so only one that does gets the longer templates for that. */
export async function trace(folder: ChartFolder, schema: Schema, session: Session): Promise<Template> {
  try {
    takeOutsideReads();
    const definition = (await importTraced(folder)) as TypedChartProps<unknown>;
    return buildForAnyValues(session, definition, schema);
  } catch (thrown) {
    if (!(thrown instanceof CopyError) || session.followsCopies)
      throw inputErrorFor(thrown, folder, thrown === DEAD_END ? state.failures.at(-1)?.at : state.site);
  } finally {
    resetState();
  }
  return trace(folder, schema, { ...session, followsCopies: true });
}

function typedRenderer(
  definition: TypedChartProps<unknown>,
  folder: ChartFolder,
  template: Template,
): ChartRenderer {
  const { chartInfo } = template;
  function compare(app: ResolvedApp, filled: Rendering): void {
    const session: Session = {
      mode: "plain",
      chart: folder,
      chartInfo,
      bindings: bindingsOf(chartInfo, app),
    };
    const build = () =>
      buildTemplate(session, (chart) => {
        definition.build(chart, plainValues(app.values));
      });
    refuseDisagreement(template, app, filled, fillTemplate(runChartCode(folder, build), app));
  }

  const compared = new Set<string>();
  return {
    template,
    askedApis: once(() => apisAskedBy(template)),
    compareWithPlainRun: (app) => compare(app, fillTemplate(template, app)),
    render(app) {
      const scope = bindingsOf(chartInfo, app);
      const filled = fillTemplate(template, app, scope);
      const branches = JSON.stringify(evaluateList(template.decisions, scope));
      if (!compared.has(branches)) compare(app, filled);
      compared.add(branches);
      return filled;
    },
  };
}

function apisAskedBy(template: Template): AskedApis {
  const asked: (string | undefined)[] = [];
  walkTemplate(template, (part) => part.node === "call" && asksForApi(part) && asked.push(askedApi(part)));
  return asked.every((api) => api !== undefined) ? asked : "any";
}
