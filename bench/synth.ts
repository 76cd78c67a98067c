// Times a fleet of typed charts beside its alternatives: npx tsx bench/synth.ts [REGIONS MANAGEMENT-CLUSTERS]
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { compile } from "../src/compile/compile.js";
import { concreteFleet, largeFleet } from "./fleet.js";
import {
  afterEdit,
  asFile,
  BUILDS,
  changeOneValue,
  coldSynth,
  fleetc,
  inTurns,
  newFolder,
  node,
  programLoop,
  projectOf,
  repositoryFor,
  ROUNDS,
  show,
} from "./measure.js";

const [regions = 20, managementClusters = 50] = process.argv.slice(2).map(Number);

const synth = (project) => coldSynth(BUILDS[0], project);

function helmLoop(apps, dist) {
  const runs = apps.map(({ name, namespace, cluster, source }) => [
    ...["template", name, `${dist}/helm/${source.name}`, `--namespace=${namespace}`],
    `--values=${dist}/values/${cluster.id}/${name}.yaml`,
  ]);
  return programLoop("helm", runs, 1).seconds;
}

const typed = projectOf(largeFleet(regions, managementClusters));
const { fleet, files } = await compile(typed);
synth(typed);
const dist = join(typed, "dist");
const change = (project) =>
  changeOneValue(
    project,
    ["production/us-east-1/mc01", "kube-applier", "kubeApplier.config.logVerbosity"],
    (number) => number % 10,
  );

const objects = asFile(
  fleet.apps.map(({ cluster, name, objects }) => ({ cluster: cluster.id, name, objects })),
);
const tree = asFile([...files]);
const [tenth, tenfold] = [Math.ceil(regions / 10), regions * 10].map((amount) =>
  projectOf(largeFleet(amount, managementClusters)),
);

/** Each build has an example fleet of its own. */
function exampleOf({ root }) {
  const example = newFolder();
  for (const name of ["config", "manifests"])
    cpSync(join(root, name), join(example, name), { recursive: true });
  return example;
}

const WHOLE = "synth, empty cache and empty dist/";
function rowsOf(build) {
  const project = repositoryFor(build, projectOf(largeFleet(regions, managementClusters)));
  const example = repositoryFor(build, exampleOf(build));
  const rows = {
    [WHOLE]: () => coldSynth(build, project),
    "synth, nothing changed": () => fleetc(build, project, "synth"),
    "synth, one value changed on one cluster": () => afterEdit(build, project, change, "synth"),
    "diff of one more such change": () => afterEdit(build, project, change, "diff"),
    "the example fleet, first synth": () => coldSynth(build, example),
    "the example fleet, second check": () => (
      fleetc(build, example, "check"),
      fleetc(build, example, "check")
    ),
  };
  return Object.entries(rows).map(([label, run]) => [build.prefix + label, run]);
}

// Each round has a share of the Helm loop, so that a slow minute on the machine slows every contestant.
let helm = 0;
const shareOfHelm = (round) => ({
  seconds: (helm += helmLoop(
    fleet.apps.filter((_, index) => index % ROUNDS === round),
    dist,
  )),
});
const [, ...contestants] = inTurns([
  ["helm", shareOfHelm],
  ...BUILDS.flatMap(rowsOf),
  [
    "cdk8s, one App for each cluster, manifests alone",
    () => node("bench/stock-cdk8s.js", objects, newFolder()),
  ],
  ["only writing the same files", () => node("bench/write-only.js", tree, newFolder())],
  ["synth, a tenth of the regions", () => synth(tenth)],
]);

console.log(`Node ${process.version} on ${cpus().length} cores, the median of ${ROUNDS} runs`);
console.log(`${fleet.clusters.length} clusters, ${fleet.apps.length} apps, ${files.size} files\n`);
show("helm template for each app, manifests alone, once", { seconds: helm });
const seconds = new Map(
  contestants.map(({ label, result }) => [
    label,
    show(label, result, /^(beside: )?(synth, (empty|nothing|one)|diff)/.test(label) ? helm : undefined),
  ]),
);
const whole = seconds.get(WHOLE);
const large = show("synth, ten times the regions, once", synth(tenfold));
for (const { root, prefix } of BUILDS) {
  const concrete = projectOf(concreteFleet(100, 50));
  show(
    `${prefix}5,000 apps of a concrete chart, heap of 512 MB`,
    node("--max-old-space-size=512", join(root, "lib/cli/main.js"), "synth", "-C", concrete),
  );
}
console.log(`Ten times the regions take ${(large / whole).toFixed(1)} times as long.`);
