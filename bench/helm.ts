// Times fleets of Helm charts beside Helm itself: npx tsx bench/helm.ts [large|wide|wide-with-code]
// To time a project of your own, which is copied and not changed:
// npx tsx bench/helm.ts REPOSITORY PROJECT-WITHIN-IT CLUSTER APP DOTTED-KEY
import { join } from "node:path";
import { bytesOf, writeFiles } from "../src/base/files.js";
import { compile } from "../src/compile/compile.js";
import { capabilitiesOf } from "../src/helm/template.js";
import { helmLocationOf } from "../src/model/app.js";
import { PATH } from "../test/support/programs.js";
import { mixedFleet } from "./large-charts.js";
import {
  afterEdit,
  BUILDS,
  changeOneValue,
  coldSynth,
  fleetc,
  inTurns,
  newFolder,
  programLoop,
  projectOf,
  repositoryFor,
  ROUNDS,
  show,
} from "./measure.js";
import { wideFleet, withOwnCode } from "./small-charts.js";

/** `edit` is the cluster, the app and the key of the value that changes. */
const SHAPES = {
  large: {
    files: (scale) => mixedFleet(3 * scale),
    edit: ["production/us-east-1/mc01", "app2", "upstream2.replicas"],
    scales: true,
  },
  wide: {
    files: (scale) => wideFleet(6 * scale),
    edit: ["site0/main/site0", "app2", "replicas"],
    scales: true,
  },
  "wide-with-code": {
    files: () => withOwnCode(wideFleet(6)),
    edit: ["site0/main/site0", "app2", "replicas"],
  },
};

/** Helm gets each chart unpacked, with its dependencies, and the same values and APIs. */
async function helmLoopFor({ apps }, project) {
  const charts = newFolder();
  const released = apps.filter(({ source }) => source.helmFiles ?? source.printHelmChart);
  for (const [source, app] of new Map(released.map((one) => [one.source, one]))) {
    await source.render({ ...app, delivery: "helm" });
    const printed = [...(source.printHelmChart?.() ?? [])].map(([path, text]) => [
      `helm/${source.name}/${path}`,
      text,
    ]);
    writeFiles(
      charts,
      [...(source.helmFiles?.() ?? printed)].map(([path, content]) => [path, bytesOf(content)]),
    );
  }
  const runs = released.map(({ name, namespace, cluster: { id, settings }, source }) => [
    ...[
      "template",
      name,
      join(charts, helmLocationOf(source).path),
      "--include-crds",
      `--namespace=${namespace}`,
    ],
    `--values=${project}/dist/values/${id}/${name}.yaml`,
    `--kube-version=${settings.kubernetes?.version ?? "1.34.3"}`,
    `--api-versions=${capabilitiesOf(settings.kubernetes ?? {}).join()}`,
  ]);
  return () => programLoop("helm", runs, 2);
}

async function measure(title, repository, within, { edit, files: filesAt, scales }) {
  const projects = new Map(BUILDS.map((build) => [build, repositoryFor(build, repository, within)]));
  const { fleet, files } = await compile(projects.get(BUILDS[0]));
  const change = (project) =>
    changeOneValue(project, edit, edit[2].endsWith("tag") ? (number) => `v${number}` : undefined);
  const rows = {
    "synth, empty cache and empty dist/": coldSynth,
    "synth, nothing changed": (build, project) => fleetc(build, project, "synth"),
    "check, nothing changed": (build, project) => fleetc(build, project, "check"),
    "synth, one value changed on one cluster": (build, project) => afterEdit(build, project, change, "synth"),
    "explain of one key": (build, project) => fleetc(build, project, "explain", ...edit),
    "diff of one more such change": (build, project) => afterEdit(build, project, change, "diff"),
  };
  const [helm, ...ours] = inTurns([
    ["helm template, two at a time, manifests alone", await helmLoopFor(fleet, projects.get(BUILDS[0]))],
    ...[...projects].flatMap(([build, project]) =>
      Object.entries(rows).map(([label, run]) => [build.prefix + label, () => run(build, project)]),
    ),
  ]);

  const megabytes = [...files].reduce((sum, [, text]) => sum + text.length, 0) / 1e6;
  console.log(
    `\n${title}: ${fleet.clusters.length} clusters, ${fleet.apps.length} apps, ${megabytes.toFixed(0)} MB, the median of ${ROUNDS} runs`,
  );
  const helmSeconds = show(helm.label, { seconds: helm.result.seconds });
  const seconds = ours.map(({ label, result }) => show(label, result, helmSeconds));
  if (!scales) return;

  const tenfold = projectOf(filesAt(10));
  const first = show("ten times the clusters, empty cache, once", coldSynth(BUILDS[0], tenfold));
  const again = show("ten times the clusters, nothing changed, once", fleetc(BUILDS[0], tenfold, "synth"));
  const ratios = [first / seconds[0], again / seconds[1]].map((ratio) => ratio.toFixed(1));
  console.log(`Ten times the clusters take ${ratios.join(" and ")} times as long.`);
}

process.env.PATH = PATH;
const [wanted, within, ...edit] = process.argv.slice(2);
if (within === undefined) {
  for (const [name, shape] of Object.entries(SHAPES))
    if ((wanted ?? name) === name) await measure(name, projectOf(shape.files(1)), ".", shape);
} else await measure(wanted, wanted, within, { edit });
