// Holds what config/ gives against what Argo CD says of each Application.
import { argoCdNamespace } from "../argocd/names.js";
import { selectorOf } from "../argocd/selector.js";
import { formatPath, valueAt, type JsonMap } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { Problem, Severity } from "../base/problem.js";
import { count, listSome } from "../base/text.js";
import { allImagesOf, fullRepositoryOf, imagesOf, parseImage, type ImageName } from "../kubernetes/images.js";
import type { App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import type { Application } from "../model/fleet.js";
import { compareObjects, type ObjectOutcome, type ObjectVerdict, type Witness } from "./compare.js";
import type { ExportedCluster } from "./export.js";
import { metadataLeaves } from "./policy.js";
import { destinationNamespace } from "./sources.js";
import { isOutOfSync, runningImages } from "./status.js";

/** An exported Application, and the one that config/ gives in its place. That is absent if its entry does not compile. */
export interface Succession {
  readonly cluster: ExportedCluster;
  readonly witness: Witness;
  readonly successor?: Application;
}

export interface Proof {
  readonly applications: number;
  readonly counts: Readonly<Record<"proven" | "named" | "unproven" | "explained" | "unexplained", number>>;
  /** Each once, with the clusters that have it. */
  readonly unexplained: readonly string[];
  /** Each reason once, with the objects that it explains. */
  readonly explained: readonly string[];
  readonly failed: ReadonlySet<Succession>;
}

type Report = (severity: Severity, fact: string, remedy: string) => void;

/** Adds an error for each Application that does not compile, or that differs for no known reason. */
export async function prove(pairs: readonly Succession[], problems: Problem[]): Promise<Proof> {
  const failed = new Set<Succession>();
  const results = await Promise.all(
    pairs.map(async (pair) => {
      const { cluster, witness, successor } = pair;
      const report: Report = (severity, fact, remedy) => {
        const [message, at] = [
          `the Application ${witness.name} ${fact}`,
          witness.locate(["metadata", "name"]),
        ];
        problems.push({ severity, message, remedy, at, clusters: [cluster.id] });
        if (severity === "error") failed.add(pair);
      };
      if (successor === undefined) {
        report("error", "is in config/, but does not compile", "Correct its entry, as the other errors say.");
        return [];
      }
      if (!isRendered(successor.app)) {
        report(
          "error",
          "is decommissioned in config/, so all of its objects would be pruned",
          "Do that after the switch.",
        );
        return [];
      }
      const { app, name, file } = { ...successor, app: successor.app };
      const verdicts = await compareObjects(witness, app, name !== witness.name);
      reportObjects(verdicts, witness, file, report);
      checkImages(witness, app, report);
      checkSettings(pair, app, file, report);
      return [verdicts.map((verdict) => ({ ...verdict, app: app.name, cluster: cluster.id }))];
    }),
  );

  const verdicts = results.flat(2);
  const having = (...outcomes: ObjectOutcome[]) =>
    verdicts.filter(({ outcome }) => outcomes.includes(outcome));
  const [explained, unexplained] = [having("explained"), having("pruned", "different")];
  const nameOf = ({ app, object }: (typeof verdicts)[number]) => `${app}: ${object}`;
  return {
    applications: results.flat().length,
    counts: {
      proven: having("proven").length,
      named: having("named").length,
      unproven: having("unproven").length,
      explained: explained.length,
      unexplained: unexplained.length,
    },
    unexplained: [...groupBy(unexplained, (one) => `${nameOf(one)} ${one.text ?? ""}`)].map(
      ([text, same]) =>
        `${text} (${listSome(
          same.map(({ cluster }) => cluster),
          1,
        )})`,
    ),
    explained: [...groupBy(explained, ({ text }) => text)].map(([text = "", same]) => {
      const [first = ""] = same.map(nameOf);
      return `${first} ${text}${same.length > 1 ? ` (and ${same.length - 1} more)` : ""}`;
    }),
    failed,
  };
}

const isRendered = (app: Application["app"]): app is App => "objects" in app;

const CORRECT = "Correct its entry in config/ before you switch over.";

function reportObjects(
  verdicts: readonly ObjectVerdict[],
  witness: Witness,
  file: JsonMap,
  report: Report,
): void {
  const having = (wanted: ObjectOutcome) =>
    verdicts.filter(({ outcome }) => outcome === wanted).map(({ object }) => object);
  const [pruned, different, leftover] = [having("pruned"), having("different"), having("leftover")];
  if (pruned.length > 0) {
    const remedy =
      "If a chart asks for an API, list that in kubernetes.apiVersions. Otherwise correct its entry before you switch over.";
    report("error", `runs ${listSome(pruned)}, which fleetc would prune`, remedy);
  }
  if (different.length > 0) report("error", `differs in ${count(different.length, "object")}`, CORRECT);
  if (leftover.length === 0) return;
  // If today's Application prunes and they are still there, they are marked to stay.
  const prunes = (holder: JsonMap, key: string) =>
    valueAt(holder, [key, "syncPolicy", "automated", "prune"]) === true;
  const isNew = prunes(file, "app") && !prunes(witness.object, "spec");
  const fact = `runs ${listSome(leftover)}, which its source no longer has${isNew ? ", and which fleetc would prune" : ""}`;
  report(
    isNew ? "error" : "warning",
    fact,
    "Prune that now, or bring it back into the source. Any sync with pruning deletes it.",
  );
}

/** The status lists the images of all pods, those of sidecars and operators too. So only a rival of one of the app's is an error. */
function checkImages(witness: Witness, app: App, report: Report): void {
  const isSame = (a: ImageName, b: ImageName) =>
    fullRepositoryOf(a) === fullRepositoryOf(b) &&
    (a.digest && b.digest ? a.digest === b.digest : (a.tag ?? "latest") === (b.tag ?? "latest"));
  const lastName = ({ repository }: ImageName) => repository.replace(/.*\//, "");
  const running = runningImages(witness).map((reference) => ({ reference, ...parseImage(reference) }));
  const given = app.objects.flatMap(allImagesOf);
  const idle = app.objects
    .flatMap(imagesOf)
    .filter((ours) => !running.some((theirs) => isSame(ours, theirs)));
  const foreign = running.filter((theirs) => !given.some((ours) => isSame(ours, theirs)));
  const rivalOf = (image: ImageName) => idle.find((ours) => lastName(ours) === lastName(image));

  const replaced = foreign.flatMap((image) => {
    const rival = rivalOf(image);
    return rival ? [`${image.reference} where config/ gives ${rival.reference}`] : [];
  });
  // Argo CD's manifests are the better witness, and a cluster that is out of sync runs something else anyway.
  const isCertain = witness.manifests === undefined && !isOutOfSync(witness);
  if (replaced.length > 0) {
    const remedy = isCertain
      ? CORRECT
      : "Its pods lag its source, or a webhook changes their images. Find out which before you switch over.";
    report(isCertain ? "error" : "warning", `runs ${listSome(replaced)}`, remedy);
  }
  const unknown = foreign.filter((image) => !rivalOf(image)).map(({ reference }) => reference);
  if (unknown.length > 0 && witness.manifests === undefined)
    report(
      "warning",
      `runs ${listSome(unknown)}, which none of its objects in config/ names`,
      "That is right for what an operator or a webhook adds. To be sure, export its manifests too.",
    );
}

/** A change to these may be meant, as when the first sync is to be manual. */
function checkSettings({ cluster, witness }: Succession, app: App, file: JsonMap, report: Report): void {
  const { spec } = witness;
  const isAutomated = (policy: JsonMap | undefined) => {
    const automated = valueAt(policy, ["syncPolicy", "automated"]);
    return Boolean(automated) && valueAt(automated, ["enabled"]) !== false;
  };
  const ours = file.app as JsonMap;
  const settings = [
    ["the project", spec.project || "default", ours.project],
    ["the namespace", destinationNamespace(witness), ours.namespace],
    ["automated sync", isAutomated(spec), isAutomated(ours)],
    ...metadataLeaves(witness).map(
      ({ path, value }) => [formatPath(path), value, valueAt(ours, path.slice(1))] as const,
    ),
  ] as const;
  const changed = settings.filter(([, before, after]) => before !== after).map(([name]) => name);
  if (changed.length > 0)
    report(
      "warning",
      `and its entry differ in ${listSome(changed)}`,
      "If that is not meant, correct the entry.",
    );
  if (argoCdNamespace(app.cluster) !== cluster.argoCdNamespace)
    report(
      "error",
      `is in the namespace ${cluster.argoCdNamespace}, and config/ has it in ${argoCdNamespace(app.cluster)}`,
      `Set argocd.namespace: ${cluster.argoCdNamespace}.`,
    );
}

/** Reports a Secret that its cluster's selector would not find. */
export function checkSecret(exported: ExportedCluster, cluster: Cluster, severity: Severity): Problem[] {
  const { labels, secret = "", argoCdNamespace: namespace, id } = exported;
  const lacking = Object.entries(selectorOf(cluster)).filter(
    ([key, value]) => labels && labels[key] !== value,
  );
  if (lacking.length === 0) return [];
  const wanted = lacking.map((label) => label.join("=")).join(" ");
  const message = `the Secret ${secret} lacks labels that tell ${id} from other clusters, so it would get no apps`;
  const remedy = `Before you switch over, run: kubectl -n ${namespace} label --overwrite secret ${secret} ${wanted}`;
  return [{ severity, message, remedy, clusters: [id] }];
}
