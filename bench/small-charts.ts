// A fleet in the shape of lsst-sqre/phalanx: 72 small charts, 40 of which have a dependency beside them. Each cluster
// runs half of them, each with a file of values of its own, so no two apps are alike.
import { join } from "node:path";
import { stringify } from "yaml";
import { readTree } from "../test/support/files.js";
import { ROOT } from "../test/support/programs.js";
import { smallChart } from "./large-charts.js";

const CHARTS = 72;
const WITH_DEPENDENCY = 40;
const HELMIGNORE = ".DS_Store\n.git/\n*.swp\n*.bak\n*.tmp\n*~\n.idea/\n";

/** 56 lines. */
function valuesFor(cluster, index) {
  const options = Array.from(
    { length: 24 },
    (_, at) => `  # What option ${at} is for\n  option${at}: ${cluster}-${index}-${at}`,
  );
  return `cluster: ${cluster}\nreplicas: ${1 + (index % 3)}\nresources:\n  limits:\n    cpu: "1"\n    memory: ${256 + index}Mi\n\nconfig:\n${options.join("\n")}\n`;
}

/** Each cluster is an environment of its own. Six have 216 apps and 12,000 lines of values. */
export function wideFleet(clusters) {
  const files = {};
  const add = (folder, chart) => {
    for (const [path, text] of Object.entries({ ...chart, ".helmignore": HELMIGNORE }))
      files[`${folder}/${path}`] = text;
  };
  const apps = {};
  for (let index = 0; index < CHARTS; index++) {
    const [name, inner] = [`app${index}`, `part${index}`];
    const dependencies =
      index < WITH_DEPENDENCY
        ? [{ name: inner, version: "1.0.0", repository: `file://../../shared/${inner}` }]
        : [];
    add(`applications/${name}`, {
      ...smallChart(name, 2),
      "Chart.yaml": stringify({ apiVersion: "v2", name, version: "1.0.0", dependencies }),
    });
    if (dependencies.length > 0) add(`shared/${inner}`, smallChart(inner, 1, "store"));
    const valuesFiles = [`applications/${name}/values-\${fleet.cluster}.yaml`];
    apps[name] = { chart: { helm: `./applications/${name}` }, valuesFiles, enabled: false };
  }
  for (let number = 0; number < clusters; number++) {
    const cluster = `site${number}`;
    const running = Object.keys(apps).filter((_, index) => (index + number) % 2 === 0);
    for (const [index, name] of running.entries())
      files[`applications/${name}/values-${cluster}.yaml`] = valuesFor(cluster, index);
    const enabled = Object.fromEntries(running.map((name) => [name, { enabled: true }]));
    files[`config/${cluster}/main.yaml`] = stringify({ clusters: { [cluster]: { apps: enabled } } });
  }
  const git = { repo: "https://git.example.com/fleet.git" };
  return { ...files, "config/defaults.yaml": stringify({ git, kubernetes: { version: "1.34.3" }, apps }) };
}

/** The starter project's chart on the first cluster, and a rule. */
export function withOwnCode(files) {
  const chart = Object.entries(readTree(join(ROOT, "template/charts"))).map(([path, text]) => [
    `charts/${path}`,
    text,
  ]);
  const image = { repository: "registry.example.com/hello", digest: `sha256:${"1".repeat(64)}` };
  return {
    ...files,
    ...Object.fromEntries(chart),
    "config/site0/defaults.yaml": stringify({ apps: { hello: { values: { image } } } }),
    "rules/named.ts": `import * as f from "fleetc";
      export default f.defineRule({
        description: "No name is longer than 60 characters.",
        severity: "warning",
        check({ objects, report }) {
          for (const object of objects) if (object.metadata.name.length > 60) report(object, { message: "has a long name" });
        },
      });`,
  };
}
