// Times a fleet of kustomizations beside Kustomize itself: npx tsx bench/kustomize.ts
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { git } from "../test/support/git.js";
import { kustomizeFleet } from "./kustomizations.js";
import { BUILDS, coldSynth, fleetc, inTurns, programLoop, projectOf, show } from "./measure.js";

const files = kustomizeFleet();
const project = projectOf(files);
git(project, "init");
const overlays = Object.keys(files).filter((path) => /(?<!\/base)\/kustomization\.yaml$/.test(path));

let tag = 0;
function changeOneTag() {
  const file = join(project, overlays[0]);
  writeFileSync(file, readFileSync(file, "utf8").replace(/newTag: .*/, `newTag: 2.0.${++tag}`));
}

const builds = overlays.map((path) => ["build", join(project, dirname(path))]);
const [kustomize, ...ours] = inTurns([
  ["kustomize build, two at a time", () => programLoop("kustomize", builds, 2)],
  ...BUILDS.flatMap((build) => [
    [`${build.prefix}synth, empty cache and empty dist/`, () => coldSynth(build, project)],
    [`${build.prefix}synth, nothing changed`, () => fleetc(build, project, "synth")],
    [`${build.prefix}synth, one tag changed`, () => (changeOneTag(), fleetc(build, project, "synth"))],
  ]),
]);
console.log(`\n${overlays.length} kustomizations`);
const seconds = show(kustomize.label, { seconds: kustomize.result.seconds });
for (const { label, result } of ours) show(label, result, seconds);
