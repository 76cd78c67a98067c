import { Command } from "commander";
import { packageVersion } from "../data/package.js";
import { bootstrap } from "./commands/bootstrap.js";
import { check } from "./commands/check.js";
import { diff } from "./commands/diff.js";
import { explain } from "./commands/explain.js";
import { generate } from "./commands/generate.js";
import { images } from "./commands/images.js";
import { init } from "./commands/init.js";
import { lint } from "./commands/lint.js";
import { synth } from "./commands/synth.js";
import { verify } from "./commands/verify.js";
import { examples } from "./options.js";

// Each command's file imports its work only when it runs, so that no command pays to load another's.
const COMMANDS = [synth, check, diff, explain, images, lint, verify, bootstrap, init, generate];

const EXIT_CODES =
  "Exit codes: 0 fine; 1 the input is wrong, a rule failed or dist/ is stale; 2 the call is wrong.";

export function createProgram(): Command {
  const program = new Command("fleetc")
    .description(
      "Compile a Kubernetes fleet into manifests, Helm charts, ApplicationSets and cloud resources.",
    )
    .version(packageVersion())
    .option("-C, --directory <dir>", "the project folder (default: the current one)")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText(
      "after",
      `${examples("fleetc init my-fleet", "fleetc synth", "fleetc diff --base origin/main", "fleetc help explain")}\n\n${EXIT_CODES}`,
    )
    .exitOverride();
  for (const register of COMMANDS) register(program);
  return program;
}
