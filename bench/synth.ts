// Times a fleet of typed charts beside its alternatives: npx tsx bench/synth.ts [REGIONS MANAGEMENT-CLUSTERS]
import { cpSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { compile } from "../src/compile/compile.js";
import { commit, git } from "../test/support/git.js";
import { ROOT } from "../test/support/programs.js";
import { concreteFleet, largeFleet } from "./fleet.js";
import {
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
  ROUNDS,
  show,
} from "./measure.js";

const [regions = 20, managementClusters = 50] = process.argv.slice(2).map(Number);

const synth = (project, build = BUILDS[0]) => coldSynth(build, project);

function helmLoop(apps, dist) {
  const runs = apps.map(({ name, namespace, cluster, source }) => [
    ...["template", name, `${dist}/helm/${source.name}`, `--namespace=${namespace}`],
    `--values=${dist}/values/${cluster.id}/${name}.yaml`,
  ]);
  return programLoop("helm", runs, 1).seconds;
}

const project = projectOf(largeFleet(regions, managementClusters));
const { fleet, files } = await compile(project);
const dist = join(project, "dist");
git(project, "init");
synth(project);
commit(project);
const change = () =>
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
const example = newFolder();
for (const name of ["config", "manifests"])
  cpSync(join(ROOT, name), join(example, name), { recursive: true });

const WHOLE = "synth, empty cache and empty dist/";
const rowsOf = (build) => [
  [build.prefix + WHOLE, () => synth(project, build)],
  [`${build.prefix}synth, nothing changed`, () => fleetc(build, project, "synth")],
  [
    `${build.prefix}synth, one value changed on one cluster`,
    () => (change(), fleetc(build, project, "synth")),
  ],
  [
    `${build.prefix}diff of one more such change`,
    () => (commit(project), change(), fleetc(build, project, "diff")),
  ],
  [`${build.prefix}the example fleet, first synth`, () => synth(example, build)],
  [
    `${build.prefix}the example fleet, second check`,
    () => (fleetc(build, example, "check"), fleetc(build, example, "check")),
  ],
];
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
show(
  "5,000 apps of a concrete chart, in a heap of 512 MB",
  node("--max-old-space-size=512", "lib/cli/main.js", "synth", "-C", projectOf(concreteFleet(100, 50))),
);
console.log(`Ten times the regions take ${(large / whole).toFixed(1)} times as long.`);
