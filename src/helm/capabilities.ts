// What a Helm chart asks about its cluster.
import { isEqual, mapText, stringsIn, type JsonMap } from "../base/json.js";
import type { AskedApis } from "../model/app.js";
import type { ChartFiles } from "./archive.js";
import { rewritten, type ChartContent } from "./content.js";

const USE = /APIVersions\b(?:\.Has\s+"([^"\\]*)")?/g;

/** `tpl` makes a template of any file, so all of them count. */
export function apisAskedIn(files: ChartFiles): AskedApis {
  const uses = [...files.values()]
    .filter((content) => content.includes("APIVersions") && content.includes("{{"))
    .flatMap((content) => [...content.toString().matchAll(USE)]);
  const named = uses.flatMap(([, api]) => api ?? []);
  return named.length < uses.length ? "any" : [...new Set(named)];
}

/** Whether a value is a template that asks for an API. */
export function asksForApis(values: JsonMap): boolean {
  return [...stringsIn(values)].some(({ text }) => text.includes("{{") && text.includes("APIVersions"));
}

/** Helm has no such field, and names it when a template gets there. */
export const VERSION_TRAP = "KubeVersionIsNotSet";

const READS_VERSION = /(?<!\.Chart)\.KubeVersion\b/g;

/** A chart and values that fail where they read the version of Kubernetes. Undefined if they never mention it. */
export function withVersionTrap(chart: ChartContent, values: JsonMap) {
  const trap = (text: string) =>
    text.includes("{{") ? text.replace(READS_VERSION, `.${VERSION_TRAP}`) : text;
  const trapped = { chart: rewritten(chart, trap) ?? chart, values: mapText(values, trap) as JsonMap };
  return trapped.chart === chart && isEqual(trapped.values, values) ? undefined : trapped;
}
