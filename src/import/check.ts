// `import --check`: proves config/ as it is against an export, and writes nothing.
import { consolidate, error, type Problem } from "../base/problem.js";
import { count, listSome } from "../base/text.js";
import { namesOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Application } from "../model/fleet.js";
import { importCluster } from "./applications.js";
import { readExport, type ExportedApplication, type ExportedCluster } from "./export.js";
import { configuredNames, selector, type ImportOptions, type ImportResult } from "./import.js";
import { configuredClusters, repositoryUrl, withTools } from "./project.js";
import { checkSecret, prove, type Succession } from "./prove.js";
import { makesApplications, remainderName } from "./roots.js";
import { destinationNamespace, type Tools } from "./sources.js";
import { listedResources } from "./status.js";
import { compileTrial, runRules, type TrialCompile } from "./trial.js";

export async function checkImport({
  project,
  folder,
  label,
  apps,
  progress,
  ...options
}: ImportOptions): Promise<ImportResult> {
  const configured = await configuredClusters(project);
  const repo = repositoryUrl(options.repo, configured);
  const exported = readExport(folder, label);
  const wantedIn = selector(exported, apps);

  const problems: Problem[] = [];
  return withTools(project, repo, problems, async (tools) => {
    const trial = await compileTrial(project, { progress });
    progress?.("Comparing");
    const found = exported.map(async (cluster) => {
      const own = configured.get(cluster.id);
      if (own) problems.push(...checkSecret(cluster, own, "error"));
      const pairs = pairUp(cluster, wantedIn(cluster), configuredNames(own), trial, problems);
      const absent = wantedIn(cluster).filter(
        (one) => !pairs.some(({ witness }) => witness === one) && !isOnlyRoot(one),
      );
      if (absent.length > 0)
        problems.push({
          severity: apps ? "error" : "warning",
          message: `config/ lacks ${count(absent.length, "Application")} of the export: ${listSome(
            absent.map(({ name }) => name),
            10,
          )}`,
          remedy: "They stay with their present owner, and are not checked. Add each with --app NAME.",
          clusters: [cluster.id],
        });
      return withOwnRenders(cluster, pairs, tools, problems);
    });
    const pairs = (await Promise.all(found)).flat();
    if (pairs.length === 0)
      problems.push(
        error(
          undefined,
          "config/ has no Application of the export, so nothing was proven",
          "Check that the export's folders name the clusters as config/ does.",
        ),
      );
    const proof = await prove(pairs, problems);
    const rules = await runRules(trial);
    const all = consolidate([...problems, ...trial.problems, ...rules.problems]).map(
      trial.fleet.hideCredentials,
    );
    return { written: [], proof, suppressions: rules.suppressions, problems: all };
  });
}

function objectsOf(application: ExportedApplication): readonly Manifest[] {
  return application.manifests ?? listedResources(application)?.map(({ object }) => object) ?? [];
}

function isOnlyRoot(application: ExportedApplication): boolean {
  return objectsOf(application).length > 0 && objectsOf(application).every(makesApplications);
}

/** An Application goes with the one of its name in config/, or else with a new one that deploys some of its objects. */
function pairUp(
  cluster: ExportedCluster,
  wanted: readonly ExportedApplication[],
  names: readonly string[],
  trial: TrialCompile,
  problems: Problem[],
): Succession[] {
  const claimed = cluster.applications.flatMap(({ name }) => [name, remainderName(name)]);
  const unclaimed = names
    .filter((name) => !claimed.includes(name))
    .flatMap((name) => trial.application(cluster.id, name) ?? []);
  return wanted.flatMap((witness) => {
    const name = [witness.name, remainderName(witness.name)].find((one) => names.includes(one));
    if (name !== undefined) return [{ cluster, witness, successor: trial.application(cluster.id, name) }];
    const successor = unclaimed.find((one) => sharesObjects(one, witness));
    if (successor === undefined) return [];
    problems.push({
      severity: "warning",
      message: `the Application ${witness.name} is called ${successor.name} in config/, so the two would deploy the same objects`,
      remedy: `Set apps.${successor.app.name}.argocd.name: ${witness.name}, or remove the old one without its finalizer.`,
      clusters: [cluster.id],
    });
    return [{ cluster, witness, successor }];
  });
}

function sharesObjects({ app }: Application, witness: ExportedApplication): boolean {
  const keyIn = (namespace: string) => (object: Manifest) =>
    [namesOf(object).type, object.metadata.namespace ?? namespace, object.metadata.name].join("/");
  const theirs = new Set(objectsOf(witness).map(keyIn(destinationNamespace(witness))));
  return (
    "objects" in app &&
    (app.objects as readonly Manifest[]).map(keyIn(app.namespace)).some((key) => theirs.has(key))
  );
}

/** An entry may be written by hand for a source that import cannot read. Argo CD's word is then the only witness. */
async function withOwnRenders(
  cluster: ExportedCluster,
  pairs: readonly Succession[],
  tools: Tools,
  problems: Problem[],
): Promise<Succession[]> {
  const refuse = (application: ExportedApplication, { message, ...problem }: Problem) => {
    if (application.manifests) return;
    const isListed = listedResources(application) !== undefined;
    problems.push({
      ...problem,
      severity: isListed ? "warning" : "error",
      message: `the Application ${application.name} is ${isListed ? "compared only by name" : "not checked"}: ${message}`,
      remedy: "Export its manifests too.",
    });
  };
  // What was said of the sources when they were imported is no news.
  const { applications } = await importCluster(
    cluster,
    pairs.map(({ witness }) => witness),
    tools,
    [],
    refuse,
  );
  return pairs.flatMap((pair) => {
    const imported = applications.find(({ name }) => name === pair.witness.name);
    return imported || objectsOf(pair.witness).length > 0
      ? [{ ...pair, witness: imported ?? pair.witness }]
      : [];
  });
}
