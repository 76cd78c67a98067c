// The two sides of the law: plain Helm on a copy of a chart's folder, and fleetc.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments, stringify } from "yaml";
import { folder } from "../../support/files.js";
import { run } from "../../support/processes.js";

export const KUBE_VERSION = "1.33.0";

/** Undefined if Helm refuses. As in Argo CD, dependencies are built if the chart lacks one. */
export async function plainHelm(helm, chart, values, flags = []) {
  const env = { KUBECONFIG: "/dev/null", HELM_REPOSITORY_CONFIG: join(folder(), "none.yaml") };
  const args = [
    "template",
    "app",
    chart,
    "--namespace=app",
    `--kube-version=${KUBE_VERSION}`,
    "--include-crds",
    "--values=-",
    ...flags,
  ];
  const template = () =>
    run(helm, args, { env, input: typeof values === "string" ? values : stringify(values) });
  let result = await template();
  if (result.stderr.includes("missing in charts/ directory")) {
    const built = await run(helm, ["dependency", "build", "--skip-refresh", chart], { env });
    result = built.code === 0 ? await template() : built;
  }
  if (result.code !== 0) return undefined;
  const objects = parseAllDocuments(result.stdout, { version: "1.1", uniqueKeys: false }).map((document) =>
    document.toJS(),
  );
  return objects.filter((object) => object && object.metadata.annotations?.["helm.sh/hook"] !== "test");
}

export function copyOf(root) {
  const copy = folder();
  cpSync(root, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}
