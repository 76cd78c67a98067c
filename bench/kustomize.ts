// Times a fleet of kustomizations beside Kustomize itself: npx tsx bench/kustomize.ts
// To time a project of your own, which is copied and not changed:
// npx tsx bench/kustomize.ts REPOSITORY PROJECT-WITHIN-IT
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { resolveFleet } from "../src/compile/resolve.js";
import { PATH } from "../test/support/programs.js";
import { kustomizeFleet } from "./kustomizations.js";
import {
  afterEdit,
  BUILDS,
  coldSynth,
  fleetc,
  inTurns,
  programLoop,
  projectOf,
  repositoryFor,
  show,
} from "./measure.js";

process.env.PATH = PATH;
const [repository = projectOf(kustomizeFleet()), within = "."] = process.argv.slice(2);
const projects = new Map(BUILDS.map((build) => [build, repositoryFor(build, repository, within)]));
const own = projects.get(BUILDS[0]);
const { apps } = await resolveFleet(own, {}, []);
const folders = [...new Set(apps.flatMap(({ settings }) => settings.chart?.kustomize ?? []))];

const change = (project) => appendFileSync(join(project, folders[0], "kustomization.yaml"), "# An edit\n");

const builds = folders.map((folder) => ["build", join(own, folder)]);
const [kustomize, ...ours] = inTurns([
  ["kustomize build, two at a time", () => programLoop("kustomize", builds, 2)],
  ...[...projects].flatMap(([build, project]) => [
    [`${build.prefix}synth, empty cache and empty dist/`, () => coldSynth(build, project)],
    [`${build.prefix}synth, nothing changed`, () => fleetc(build, project, "synth")],
    [`${build.prefix}synth, one kustomization edited`, () => afterEdit(build, project, change, "synth")],
  ]),
]);
console.log(`\n${folders.length} kustomizations`);
const seconds = show(kustomize.label, { seconds: kustomize.result.seconds });
for (const { label, result } of ours) show(label, result, seconds);
