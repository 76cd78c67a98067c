import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { readTree } from "../support/files.js";
import { exampleConfig } from "../support/project.js";

/** The charts that these tests deploy, as files of a project. */
const CHARTS = readTree(fileURLToPath(new URL("fixtures", import.meta.url)));

/** The example fleet's entry for each of our own charts. */
export const EXAMPLE_APPS = parse(exampleConfig()["config/defaults.yaml"]).apps;

export const REPO = "https://git.example.com/fleet.git";

/** An app that is one ConfigMap, which holds `data`. */
export const echo = (data = {}, settings = {}) => ({ chart: "echo", values: { data }, ...settings });

/** A project's files, from the content of each region's file by `<environment>/<region>`. */
export function fleetFiles(regions, git = { repo: REPO }) {
  const files = Object.entries(regions).map(([id, config]) => [
    `config/${id}.yaml`,
    { clusters: { mc01: { role: "management" } }, ...config },
  ]);
  return { ...CHARTS, "config/defaults.yaml": { git }, ...Object.fromEntries(files) };
}
