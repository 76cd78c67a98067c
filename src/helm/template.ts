// How `helm template` is called, for a compile and for a diff alike.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../base/files.js";
import { byIdentity } from "../base/memo.js";
import { sharedScratchFolder } from "../base/scratch.js";
import { builtInApis, catalog } from "../kubernetes/catalog.js";
import type { ChartFiles } from "./archive.js";
import { zoneAhead } from "./clock.js";
import type { ChartContent } from "./content.js";
import { archiveIn, withHelm, withHelmIn } from "./program.js";

/** All that a render depends on, beside the chart and Helm. */
export interface Release {
  readonly name: string;
  readonly namespace: string;
  /** @default - the version of the schemas that ship with fleetc */
  readonly kubeVersion?: string;
  /** Those beside the built-in ones. */
  readonly apiVersions?: readonly string[];
  /** A values file. */
  readonly values: string;
  readonly skipSchemaValidation?: boolean;
  /** More flags, which may name files that they write into the folder. */
  readonly flags?: (folder: string) => string[];
}

/** What a cluster of a version tells Helm that it serves, with some APIs of its own. */
export function capabilitiesOf({
  kubeVersion = catalog().version,
  apiVersions = [],
}: Pick<Release, "kubeVersion" | "apiVersions">): string[] {
  return [...new Set([...apiVersions, ...builtInApis(kubeVersion)])];
}

export interface TemplateResult {
  readonly output: Buffer;
  /** What Helm printed beside it. */
  readonly said: string;
}

/** Throws a HelmError with what Helm said. */
export async function helmTemplate(chart: ChartContent, release: Release): Promise<Buffer> {
  return (await runTemplate(chart, release)).output;
}

export function runTemplate(chart: ChartContent, release: Release, hoursAhead = 0): Promise<TemplateResult> {
  const { name, namespace, kubeVersion = catalog().version, values } = release;
  return copyOf(chart)((open) =>
    withHelmIn(open, async (run, folder) => {
      const args = [
        ...["template", "--include-crds", "--values=-"],
        `--namespace=${namespace}`,
        `--kube-version=${kubeVersion}`,
        ...capabilitiesOf(release).map((api) => `--api-versions=${api}`),
        ...(release.skipSchemaValidation ? ["--skip-schema-validation"] : []),
        ...(release.flags?.(mkdtempSync(join(folder, "flags-"))) ?? []),
        ...["--", name, join(folder, CHART)],
      ];
      let said = "";
      const onWarnings = (text: string) => (said = text);
      const output = await run(args, {
        task: `helm template of ${name}`,
        input: values,
        timeZone: zoneAhead(hoursAhead, folder),
        onWarnings,
      });
      return { output, said };
    }),
  );
}

const CHART = "chart";

/** Writes an exact copy of a chart into a folder, and gives its path. Helm then reads the very bytes that were hashed. */
export function writeChart(folder: string, chart: ChartContent): string {
  const path = join(folder, CHART);
  if (Buffer.isBuffer(chart)) writeFileSync(path, chart);
  else writeFiles(path, chart);
  return path;
}

/** What `helm package` makes of a chart's files. Throws a HelmError. */
export function helmPackage(files: ChartFiles): Promise<Buffer> {
  return withHelm(async (run, folder) => {
    await run(["package", writeChart(folder, files), `--destination=${folder}`], { task: "helm package" });
    return archiveIn(folder);
  });
}

/** A chart is written once for all the renders that wait for it. */
const copyOf = byIdentity((chart: ChartContent) =>
  sharedScratchFolder((folder) => void writeChart(folder, chart)),
);
