// An Application that makes others gives way to fleetc's ApplicationSet. What else it holds becomes an app.
import { posix } from "node:path";
import { attempt } from "../base/errors.js";
import { formatPath, stringsIn, valueAt } from "../base/json.js";
import type { Problem } from "../base/problem.js";
import { listSome } from "../base/text.js";
import { readData } from "../base/yaml/read.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { groupOf, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified } from "../kubernetes/normalize.js";
import { isSpoke, type ImportedApplication, type ImportedCluster } from "./applications.js";
import type { ExportedApplication, ExportedCluster } from "./export.js";

export function makesApplications({ apiVersion, kind }: Manifest): boolean {
  return groupOf(apiVersion) === "argoproj.io" && /^Application(?:Set)?$/.test(kind);
}

/**
 * The Application for a root's other objects has a new name. Under the root's own it would prune the children,
 * and their finalizers would delete what they deployed.
 */
export function remainderName(root: string): string {
  return `${root.slice(0, 42).replace(/[-.]+$/, "")}-resources`;
}

function makes({ kind, metadata }: Manifest, { name, object }: ExportedApplication): boolean {
  if (kind === "Application") return metadata.name === name;
  return listOf(object.metadata.ownerReferences).some((owner) => valueAt(owner, ["name"]) === metadata.name);
}

export async function withoutRoots(
  cluster: ImportedCluster,
  exported: readonly ExportedCluster[],
  problems: Problem[],
): Promise<ImportedCluster> {
  // On a hub, a root's children are in the files of the clusters that they go to.
  const known = exported
    .filter((one) => one.id === cluster.id || isSpoke(one))
    .flatMap((one) => one.applications);
  const found = cluster.applications.map(async (application): Promise<ImportedApplication[]> => {
    const { name, objects } = application;
    const warn = (fact: string, remedy: string) =>
      problems.push({
        severity: "warning",
        message: `the Application ${name} ${fact}`,
        remedy,
        clusters: [cluster.id],
      });
    const makers = objects.filter(makesApplications);
    if (!makers.some((maker) => known.some((child) => child.name !== name && makes(maker, child))))
      return [application];

    const unknown = makers.filter((maker) => !known.some((child) => makes(maker, child)));
    if (unknown.length > 0)
      warn(
        `holds ${listSome(unknown.map(({ kind, metadata }) => `the ${kind} ${metadata.name}`))}, of which the export has nothing`,
        "No entry deploys that. Export its cluster too, or keep it applied in another way.",
      );
    const stranded = strandedInputs(application, known);
    if (stranded) warn(stranded.fact, stranded.remedy);
    const remedy = "Remove it when its Applications have moved: see docs/migrating.md.";
    if (makers.length === objects.length) {
      warn("gets no entry: it only makes other Applications, as fleetc's root will", remedy);
      return [];
    }
    const successor = remainderName(name);
    warn(`makes other Applications, so only its other objects get an entry, ${successor}`, remedy);
    const sources = application.sources.map(async (source) => {
      const own = application.sources.length === 1 ? objects : await source.render(cluster.capabilities);
      const kinds = new Set(
        own
          .filter(isIdentified)
          .filter(makesApplications)
          .map(({ kind }) => kind),
      );
      return {
        ...source,
        leftOut: [...(source.leftOut ?? []), ...[...kinds].sort().map((kind) => ({ kind }))],
      };
    });
    return [{ ...application, successor, sources: await Promise.all(sources) }];
  });
  return { ...cluster, applications: (await Promise.all(found)).flat() };
}

/** The files from which a root chart makes its Applications, such as the tags that a bot writes. */
function strandedInputs({ sources }: ImportedApplication, children: readonly ExportedApplication[]) {
  const inputs = sources.flatMap(({ chart, helm }) => {
    const folder = chart.repo === undefined ? textOf(chart.helm) : undefined;
    if (folder === undefined || helm === undefined) return [];
    const own = [...helm.files].filter(([path]) => !/^(?:templates\/|charts\/|Chart\.|\.)|\.md$/.test(path));
    return own.map(([path, bytes]) => ({ path: posix.join(folder, path), text: bytes.toString() }));
  });
  if (inputs.length === 0) return undefined;

  const examples = inputs.flatMap(({ path, text }) => {
    const child = children.find(({ name }) => name === posix.parse(path).name);
    const { values, valuesObject } = mapOf(valueAt(child?.spec, ["source", "helm"]));
    const given = valuesObject ?? attempt([], () => readData(textOf(values) ?? "", "")[0]) ?? null;
    const words = text.split(/[\s"']+/);
    const found = [...stringsIn(given)].find(
      (one) => one.text !== "" && one.text !== child?.name && words.includes(one.text),
    );
    return child && found
      ? [{ path, command: `fleetc set ${child.name} ${formatPath(found.path)}=VALUE --push` }]
      : [];
  });
  const paths = [...new Set([...examples, ...inputs].map(({ path }) => path))];
  return {
    fact: `alone reads ${listSome(paths)}, which will no longer have any effect on the apps`,
    remedy: `Whatever edits such a file must edit config/ instead, as with \`${examples[0]?.command ?? "fleetc set APP KEY=VALUE --push"}\`.`,
  };
}
