import { ApiObject, type Chart } from "cdk8s";
import type { IConstruct } from "constructs";
import { ChartError } from "../model/chart-error.js";
import { idOf, literal, walk, type Part } from "./expression.js";
import { hasMarker } from "./marker.js";
import { ReleaseChart } from "./names.js";
import { documentsOf } from "./objects.js";
import { routeOf, Stated, underConditions, type ChartStatement } from "./scopes.js";
import { isTraced, withSession, type Session } from "./session.js";
import { listOf, type Template, type TemplateObject } from "./template.js";
import { sites } from "./trace/cdk8s.js";
import { liftData, liftOutput } from "./trace/lift.js";
import { forOf } from "./trace/lists.js";
import { takeOutsideReads } from "./trace/outside.js";
import { addFailure, resetState, state, within, type Failure } from "./trace/state.js";

/** Runs a chart's code and collects what it made. `build` returns the notes. Throws what the code throws. */
export function buildTemplate(session: Session, build: (chart: Chart) => unknown): Template {
  resetState();
  state.followsCopies = session.followsCopies ?? false;
  return withSession(session, () => {
    const chart = new ReleaseChart();
    const notes = build(chart);
    return { chartInfo: session.chartInfo, ...collect(chart, notes) };
  });
}

function collect(chart: Chart, notes: unknown): Omit<Template, "chartInfo"> {
  const constructs = chart.node.root.node.findAll();
  for (const construct of constructs) validate(construct);

  const stated = <Topic extends ChartStatement["topic"]>(topic: Topic) =>
    constructs.filter(
      (one): one is Stated & { statement: { topic: Topic } } =>
        one instanceof Stated && one.statement.topic === topic,
    );
  const apiObjects = constructs.filter((construct) => construct instanceof ApiObject);
  const documents = documentsOf(chart, apiObjects, stated("labels"));
  const fixed = (text: unknown) => (typeof text === "string" && !hasMarker(text) ? text : undefined);
  const objects = [...documents].map(([object, document]): TemplateObject => ({
    apiVersion: fixed(object.apiVersion),
    kind: fixed(object.kind),
    name: fixed(object.name),
    body: listOf(underConditions(object, document)),
    at: sites.get(object),
  }));
  const bootstrap = stated("bootstrap").map((one) => {
    const parts = [underConditions(one, { node: "spread", of: one.statement.files })];
    return { folder: one.statement.folder, files: { node: "map", nil: "dropped", parts } as const };
  });
  const failures = stated("failure").map((one) => ({
    ...one.statement,
    message: underConditions(one, one.statement.message),
  }));
  const crds = listOf(...stated("crd").map((one) => underConditions(one, one.statement.use)));
  refuseHelmsOutsideTemplates([crds, ...bootstrap.map(({ files }) => files)]);
  const text = notes === undefined ? undefined : liftOutput(notes);
  const output = [
    ...objects.map(({ body }) => body),
    ...bootstrap.map(({ files }) => files),
    ...failures.map(({ message }) => message),
    text ?? literal(""),
  ];
  return {
    objects,
    bootstrap,
    failures: [...failures, ...failuresThatApply([...output, ...state.decisions])],
    crds,
    notes: text,
    decisions: listOf(...state.decisions),
    helmNeeds: listOf(...state.helmNeeds),
    branches: state.branches,
    results: state.results,
    suspects: state.suspects,
    outsideReads: isTraced() ? takeOutsideReads() : [],
  };
}

function refuseHelmsOutsideTemplates(parts: readonly Part[]): void {
  walk(parts, (part) => {
    if (part.node !== "call" || !part.operator.isHelms) return true;
    throw new ChartError(
      "the result of f.tpl() or f.generatedPassword() is in a bundle or names who applies a CRD",
      "Helm computes it, and Helm renders only the chart's own objects. Use the value itself there.",
    );
  });
}

function validate(construct: IConstruct): void {
  const remedy = "Correct the construct's props.";
  state.site = sites.get(construct);
  within(routeOf(construct), () =>
    forOf(construct.node.validate(), (message) => {
      const isCertain = !state.route.some(({ test, loop }) => test ?? loop);
      if (isCertain && typeof message === "string") throw new ChartError(message, remedy);
      addFailure(liftData(message), remedy);
    }),
  );
}

/** What tracing found, once each, and without the limits of results that nothing uses. */
function failuresThatApply(output: readonly Part[]): Failure[] {
  const used = new Set<number>();
  if (state.failures.some(({ ifUsed }) => ifUsed)) {
    const certain = state.failures.filter(({ ifUsed }) => !ifUsed).map(({ message }) => message);
    walk([...output, ...certain], (part) => used.add(idOf(part)).size > 0);
  }
  const applying = state.failures.filter(({ ifUsed }) => !ifUsed || used.has(idOf(ifUsed)));
  const ids = applying.map(({ message }) => idOf(message));
  return applying.filter((_, index) => ids.indexOf(ids[index] ?? -1) === index);
}
