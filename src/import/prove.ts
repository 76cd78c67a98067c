// Compares the objects that the new config gives with those that Argo CD renders for each Application.
import { adaptToArgoCd } from "../argocd/adapt.js";
import { formatPath, valueAt, type Json, type Path } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import { withoutCredentials } from "../base/secrets.js";
import { count, listSome } from "../base/text.js";
import { pathsThatDiffer } from "../helm/repeatable.js";
import { describeObject, identityOf, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects } from "../kubernetes/normalize.js";
import type { App } from "../model/app.js";
import type { ImportedApplication } from "./applications.js";
import type { ClusterSettings } from "./settings.js";

export interface Proof {
  readonly applications: number;
  readonly objects: number;
  readonly equal: number;
  readonly explained: number;
  /** Each once, with the clusters that have it. */
  readonly differences: readonly { readonly text: string; readonly isExplained: boolean }[];
}

interface ObjectComparison {
  readonly cluster: string;
  /** Absent when the two are equal. */
  readonly text?: string;
  readonly isExplained: boolean;
}

/** Adds a problem for each Application that did not compile or that differs for no known reason. */
export async function prove(
  clusters: readonly ClusterSettings[],
  apps: readonly App[],
  problems: Problem[],
): Promise<Proof> {
  const compiled = new Map(apps.map((app) => [`${app.cluster.id}/${app.name}`, app]));
  const jobs = clusters.flatMap(({ cluster, apps: entries }) =>
    [...entries].flatMap(([name, application]) =>
      application ? [{ cluster, application, app: compiled.get(`${cluster.id}/${name}`) }] : [],
    ),
  );
  const results = await Promise.all(
    jobs.map(async ({ cluster, application, app }) => {
      const refuse = (fact: string, remedy: string) =>
        problems.push({
          ...error(
            application.locate(["metadata", "name"]),
            `the Application ${application.name} ${fact}`,
            remedy,
          ),
          clusters: [cluster.id],
        });
      if (app === undefined) {
        refuse("is in config/, but does not compile", "Correct its entry, as the other errors say.");
        return [];
      }
      // Two more renders show what the chart leaves to chance.
      const again = async () =>
        (await Promise.all(application.sources.map((source) => source.render(cluster.capabilities)))).flat();
      const found = compare(
        application,
        app,
        app.delivery === "helm" ? await Promise.all([again(), again()]) : [],
      );
      const unexplained = found.filter(({ isExplained }) => !isExplained).length;
      if (unexplained > 0)
        refuse(
          `differs in ${count(unexplained, "object")}`,
          "Correct its entry in config/ before you switch over.",
        );
      return [found.map((verdict) => ({ ...verdict, cluster: cluster.id }))];
    }),
  );

  const verdicts: ObjectComparison[] = results.flat(2);
  const differing = verdicts.filter(({ text }) => text !== undefined);
  return {
    applications: results.flat().length,
    objects: verdicts.length,
    equal: verdicts.length - differing.length,
    explained: differing.filter(({ isExplained }) => isExplained).length,
    differences: [...groupBy(differing, ({ text }) => text)].map(([text = "", same]) => ({
      text: `${text} (${listSome(
        same.map(({ cluster }) => cluster),
        1,
      )})`,
      isExplained: same.every(({ isExplained }) => isExplained),
    })),
  };
}

function compare(
  application: ImportedApplication,
  app: App,
  repeats: readonly (readonly Json[])[],
): Omit<ObjectComparison, "cluster">[] {
  const normal = (objects: readonly Json[]) =>
    normalizeObjects(objects.filter(isIdentified), application.namespace);
  const index = (objects: readonly Manifest[]) =>
    new Map(objects.map((object) => [identityOf(object), object]));
  const rendered = normal(application.objects);
  const [theirs, ours, expected] = [
    rendered,
    app.objects,
    adaptToArgoCd({ ...app, objects: rendered }).objects,
  ].map(index);
  const others = repeats.map((objects) => index(normal(objects)));

  return [...new Map([...(ours ?? []), ...(theirs ?? [])])].map(([id, object]) => {
    const [before, after] = [theirs?.get(id), ours?.get(id)];
    const paths = [...pathsThatDiffer(before, after)];
    if (paths.length === 0) return { isExplained: true };
    const name = `${app.name}: ${describeObject(object)}`;
    const byChance = new Set(
      others.flatMap((other) => [...pathsThatDiffer(before, other.get(id))]).map(formatPath),
    );
    const unknown = [...pathsThatDiffer(expected?.get(id), after)].filter(
      (path) => !byChance.has(formatPath(path)),
    );
    if (unknown.length > 0)
      return {
        text: `${name} ${unknown.map((path) => describe(path, expected?.get(id), after)).join("; ")}`,
        isExplained: false,
      };
    const what = after ? listSome(paths.map(formatPath)) : "is left out";
    const why = byChance.size > 0 ? "the chart makes it anew each time" : "fleetc adapts it to Argo CD";
    return { text: `${name} ${after ? `differs in ${what}` : what}, as ${why}`, isExplained: true };
  });
}

function describe(path: Path, before: Manifest | undefined, after: Manifest | undefined): string {
  if (!before || !after) return before ? "is missing" : "is new";
  if (before.kind === "Secret") return `differs in ${formatPath(path)}`;
  const show = (object: Manifest) => {
    const value = valueAt(object, path);
    return value === undefined
      ? "absent"
      : JSON.stringify(withoutCredentials(value, path.at(-1))).slice(0, 80);
  };
  return `has ${formatPath(path)} ${show(after)}, not ${show(before)}`;
}
