import { fileURLToPath } from "node:url";
import { parse } from "yaml";
import { template, yamlOf } from "../rules/support.js";
import { readTree } from "../support/files.js";
import { exampleConfig } from "../support/project.js";

/** The charts that these tests deploy, as files of a project. */
const CHARTS = readTree(fileURLToPath(new URL("fixtures", import.meta.url)));

/** The example fleet's entry for each of our own charts. */
export const EXAMPLE_APPS = parse(exampleConfig()["config/defaults.yaml"]).apps;

/** For a fleet that does not run the chart, which would otherwise be a warning. */
export const ECHO_OFF = { "config/test/defaults.yaml": "apps: {echo: {enabled: false}}" };

export const REPO = "https://git.example.com/fleet.git";

/** An app that is one ConfigMap, which holds `data`. */
export const echo = (data = {}, settings = {}) => ({ chart: "echo", values: { data }, ...settings });

/** An object without a namespace. */
export const manifest = (apiVersion, kind, name, rest = {}, annotations = undefined) => ({
  apiVersion,
  kind,
  metadata: { name, annotations },
  ...rest,
});

export const HOOK = "argocd.argoproj.io/hook";
export const WAVE = "argocd.argoproj.io/sync-wave";

export const claim = (name, annotations = undefined) =>
  manifest(
    "v1",
    "PersistentVolumeClaim",
    name,
    {
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    },
    annotations,
  );

export const job = (name, { annotations = undefined, pod = {}, ...spec } = {}) =>
  manifest(
    "batch/v1",
    "Job",
    name,
    {
      spec: { template: template({ pod: { restartPolicy: "Never", ...pod } }), ...spec },
    },
    annotations,
  );

/** Apps of plain manifests, from each one's objects and other settings: the config's `apps`, and the project's files. */
export function plainApps(objectsByApp, settingsByApp = {}) {
  const entries = Object.entries(objectsByApp);
  return {
    apps: Object.fromEntries(
      entries.map(([name]) => [name, { chart: { manifests: `plain/${name}` }, ...settingsByApp[name] }]),
    ),
    files: Object.fromEntries(entries.map(([name, objects]) => [`plain/${name}/all.yaml`, yamlOf(objects)])),
  };
}

/** A project with such apps on one cluster, test/one/mc01. */
export function plainFleet(objectsByApp, settingsByApp = {}, region = {}) {
  const { apps, files } = plainApps(objectsByApp, settingsByApp);
  const config = Object.entries(fleetFiles({ "test/one": { apps, ...region } }));
  // A chart that no app uses would be a warning.
  const isUsed = JSON.stringify([region, settingsByApp]).includes("echo");
  const needed = config.filter(([path]) => isUsed || !(path in CHARTS));
  return { ...Object.fromEntries(needed), ...files };
}

/** The same with one app, `app`, under helm delivery. `template` is its objects, or its chart's one template. */
export function releaseFleet(template, settings = {}, region = {}) {
  const app = { chart: { helm: "./chart" }, ...settings, argocd: { delivery: "helm", ...settings.argocd } };
  return {
    ...plainFleet({}, {}, { ...region, apps: { app } }),
    "chart/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n",
    "chart/templates/all.yaml": typeof template === "string" ? template : yamlOf(template),
  };
}

/** A project's files, from the content of each region's file by `<environment>/<region>`. */
export function fleetFiles(regions, git = { repo: REPO }) {
  const files = Object.entries(regions).map(([id, config]) => [
    `config/${id}.yaml`,
    { clusters: { mc01: { role: "management" } }, ...config },
  ]);
  return { ...CHARTS, "config/defaults.yaml": { git }, ...Object.fromEntries(files) };
}
