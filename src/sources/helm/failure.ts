import type { App } from "../../config/app.js";
import { nearestPositionOf, positionOf } from "../../config/layer.js";
import { isLateBound } from "../../config/placeholders.js";
import { formatPath, isList, valueAt, type Path } from "../../data/json.js";
import { closest } from "../../data/text.js";
import { error, type Problem } from "../../problems/problem.js";
import { childOf, type Schema } from "../../schema/schema.js";
import type { Complaint } from "../../schema/validate.js";
import { chartLine } from "../reference.js";

const UNKNOWN_KEY = "is not a known key";

/** What Helm said, at the config lines behind it. */
export function problemsFor(said: string, app: App): Problem[] {
  const complaints = schemaComplaints(said, app).filter((one) => !isAboutStandIn(one, app));
  if (complaints.length === 0) {
    const message = `Helm cannot render ${app.name}: ${said.replace(/\s*\n\s*/g, " ").slice(0, 1000)}`;
    const remedy = said.includes("requires kubeVersion")
      ? "Set kubernetes.version to the cluster's, or use a version of the chart that supports it."
      : `Correct apps.${app.name}.values, or the chart.`;
    return [error(chartLine(app), message, remedy)];
  }
  return complaints.map(({ path, message, remedy }) => {
    const at = positionOf(app.valueLayers, path) ?? nearestPositionOf(app.valueLayers, path);
    return error(
      at ?? chartLine(app),
      `${formatPath(["apps", app.name, "values", ...path])} ${message}`,
      remedy,
    );
  });
}

export function refusesOnlyStandIns(said: string, app: App): boolean {
  const complaints = schemaComplaints(said, app);
  return complaints.length > 0 && complaints.every((one) => isAboutStandIn(one, app));
}

/** A stand-in need not look like the real value, so what a schema says of its form does not count. */
function isAboutStandIn({ path, message }: Complaint, { helmValues }: App): boolean {
  const value = valueAt(helmValues, path);
  return typeof value === "string" && isLateBound(value) && message !== UNKNOWN_KEY;
}

/**
 * Helm lists what a values.schema.json refuses under each chart's name, as `- at '/image/tag': got number, want
 * string`, with the reasons for a failed choice indented below it. None if it said anything else.
 */
function schemaComplaints(said: string, app: App): Complaint[] {
  if (!said.startsWith("values don't meet the specifications")) return [];
  const complaints: Complaint[] = [];
  let chart = app.source.name;
  let explained = Infinity;
  for (const line of said.split("\n").slice(1)) {
    chart = /^(\S+):$/.exec(line)?.[1] ?? chart;
    const [, indent = "", pointer = "", fault] = /^( *)- at '(.*?)': (.*)$/.exec(line) ?? [];
    if (fault === undefined || indent.length > explained) continue;
    const isHeading = /^(?:validation|'allOf') failed$/.test(fault);
    explained = isHeading ? Infinity : indent.length;
    const path = pathOf(`${chart === app.source.name ? "" : `/${chart}`}${pointer}`, app);
    if (!isHeading) complaints.push(...explain(fault, path, app));
  }
  return complaints;
}

function explain(fault: string, path: Path, { source }: App): Complaint[] {
  const keys = [...fault.matchAll(/'(.*?)'/g)].map(([, key = ""]) => key);
  const authority = "The chart's values.schema.json says what it takes.";
  if (fault.startsWith("missing propert"))
    return keys.map((key) => ({
      path: [...path, key],
      message: "is required",
      remedy: `Set it. ${authority}`,
    }));
  if (!fault.startsWith("additional properties"))
    return [{ path, message: `is not valid: ${fault}`, remedy: `Correct it. ${authority}` }];

  const parent = path.reduce<Schema | undefined>(
    (schema, step) => childOf(schema, step) || undefined,
    source.schema,
  );
  return keys.map((key) => {
    const meant = closest(key, Object.keys(parent?.properties ?? {}));
    const remedy = meant === undefined ? `Remove it. ${authority}` : `Did you mean "${meant}"?`;
    return { path: [...path, key], message: UNKNOWN_KEY, remedy };
  });
}

function pathOf(pointer: string, { helmValues }: App): Path {
  return pointer
    .split("/")
    .slice(1)
    .reduce<Path>((path, step) => {
      const key = step.replaceAll("~1", "/").replaceAll("~0", "~");
      return [...path, isList(valueAt(helmValues, path)) ? Number(key) : key];
    }, []);
}
