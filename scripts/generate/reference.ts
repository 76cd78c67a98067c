// The reference pages for config keys and chart values, from their schemas.
import { Project } from "../../src/base/project.js";
import { isMap, own } from "../../src/base/json.js";
import { packagePath } from "../../src/base/package.js";
import { defaultsOf, typesOf } from "../../src/base/schema/schema.js";
import { coreSettingsSchema, settingsDeclarations } from "../../src/config/settings.js";
import { chartFolders } from "../../src/sources/chart-folders.js";
import { openTypeScriptChart } from "../../src/sources/typescript.js";
import { GENERATED, markdown } from "./markdown.js";

const code = (text) => `\`${text}\``;

function formOf(schema) {
  if (schema["x-type"]) return schema["x-type"].replace("k8s.", "Kubernetes ");
  if (schema.enum) return schema.enum.map((choice) => code(choice === "" ? '""' : choice)).join(", ");
  if (schema["x-expected"]) return schema["x-expected"];
  if (schema.items) return `list of ${formOf(schema.items)}`;
  const { minimum, maximum } = schema;
  // The bound of a 32-bit field tells a reader nothing.
  const upTo = maximum === undefined || maximum > 2 ** 30 ? "" : ` to ${maximum}`;
  const types = typesOf(schema).join(" or ").replace("object", "map");
  return minimum === undefined ? types : `${types} from ${minimum}${upTo}`;
}

/** The keys of a map, with `<name>` for those that the user chooses. A Kubernetes type is one value. */
function keysOf({ properties, additionalProperties: others, "x-type": kubernetesType }) {
  if (kubernetesType) return [];
  return Object.entries(properties ?? (others?.properties ? { "<name>": others } : {}));
}

/** `listed` has the maps that are in the table already, so that one which comes again takes one row. */
function rowsOf(schema, defaults, prefix = "", listed = new Map()) {
  return keysOf(schema).flatMap(([key, child]) => {
    const path = prefix + key;
    const fallback = isMap(defaults) ? own(defaults, key) : undefined;
    const row = (form, value) => [code(path), form, value, child.description ?? ""];
    if (keysOf(child).length > 0) {
      const shape = JSON.stringify([keysOf(child), fallback]);
      if (listed.has(shape)) return [row(`as ${code(listed.get(shape))}`, "")];
      listed.set(shape, path);
      return [...(child.description ? [row("", "")] : []), ...rowsOf(child, fallback, `${path}.`, listed)];
    }
    const unset = schema.required?.includes(key) ? "required" : "";
    return [row(formOf(child), fallback === undefined ? unset : code(JSON.stringify(fallback)))];
  });
}

function table(schema) {
  const line = (cells) => `| ${cells.map((cell) => markdown(cell).replaceAll("|", "\\|")).join(" | ")} |\n`;
  const head = [
    ["Key", "Form", "Default", "Meaning"],
    ["---", "---", "---", "---"],
  ];
  return [...head, ...rowsOf(schema, defaultsOf(schema))].map(line).join("");
}

export async function referencePages() {
  const root = packagePath("");
  const charts = await Promise.all(
    chartFolders(new Project(root)).map(({ name }) => openTypeScriptChart(new Project(root), name)),
  );
  const sections = charts.map(
    ({ name, description, schema }) => `\n## ${name}\n\n${markdown(description)}\n\n${table(schema)}`,
  );
  const declared = settingsDeclarations(new Project(root)).map(
    ({ chart, schema }) => `\n### ${chart}\n\n${table(schema)}`,
  );
  return {
    "docs/settings.md": `${GENERATED}

# Config keys

Every [layer](config.md#layers) takes these keys, and a file also [groups](config.md#groups). A required key may come from any layer, and one inside an optional
map is required only with that map.

${table(coreSettingsSchema())}
## Keys that the built-in charts declare

Config takes these whether or not it uses the chart, and every chart can read them.
[Your own charts](writing-a-chart.md#settings) can declare more.
${declared.join("")}`,
    "docs/values.md": `${GENERATED}

# Values of the built-in charts

Set these under \`apps.<name>.values\`, or give them to the Helm charts in \`dist/helm\`. fleetc derives those that follow
from the fleet, such as a cluster's name and account, and \`fleetc explain\` shows which. With plain Helm, set those too.

${charts.map(({ name }) => `[${name}](#${name})`).join(" · ")}
${sections.join("")}`,
  };
}
