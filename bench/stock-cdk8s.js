// The least that cdk8s does for a fleet: finished objects go in, one file for each comes out.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ApiObject, App, Chart, YamlOutputType } from "cdk8s";

const [input, out] = process.argv.slice(2);
const apps = new Map();

for (const { cluster, name, objects } of JSON.parse(readFileSync(input, "utf8"))) {
  if (!apps.has(cluster))
    apps.set(
      cluster,
      new App({ outdir: join(out, cluster), yamlOutputType: YamlOutputType.FILE_PER_RESOURCE }),
    );
  const chart = new Chart(apps.get(cluster), name);
  objects.forEach((object, index) => new ApiObject(chart, String(index), object));
}
for (const app of apps.values()) app.synth();
