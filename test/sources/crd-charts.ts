import { widgetCrd, yamlOf } from "../rules/support.js";
import { fleet } from "./fleet.js";

export const WIDGETS = widgetCrd({ properties: { size: { type: "integer" } } });
export const NEWER_WIDGETS = widgetCrd({ properties: { size: { type: "string" } } });

/** The files of a chart with a ServiceAccount, `account`, and a CRD in `file`. `code` starts on line 9. */
export function crdChart(name, code, definition = WIDGETS) {
  return {
    [`charts/${name}/widgets.yaml`]: yamlOf(definition),
    [`charts/${name}/values.schema.json`]:
      '{"type": "object", "properties": {"wanted": {"type": "boolean", "default": true}}}',
    [`charts/${name}/chart.ts`]: `import * as f from "fleetc";

const file = new URL("widgets.yaml", import.meta.url);

export default f.chart({
  description: "Needs widgets.",
  build(chart, values) {
    const account = f.serviceAccount(chart, { name: f.release.name });
    ${code}
  },
});
`,
  };
}

export const SHARED = "f.crd(chart, file);";
export const EXTERNAL = 'f.crd(chart, file, { mode: "external" });';
export const SELF_APPLIED = 'f.crd(chart, file, { mode: "self-applied", appliedBy: account });';

/** A fleet with an app for each chart, given as `{name: [code, definition]}`. */
export function crdFleet(charts, settings = {}) {
  const apps = Object.fromEntries(Object.keys(charts).map((name) => [name, { chart: name }]));
  const files = Object.entries(charts).map(([name, [code, definition]]) => crdChart(name, code, definition));
  return Object.assign(fleet(apps, settings), ...files);
}
