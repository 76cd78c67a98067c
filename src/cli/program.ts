import { Command } from "commander";
import { packageVersion } from "../data/package.js";
import { bootstrap } from "./commands/bootstrap.js";
import { check } from "./commands/check.js";
import { diff } from "./commands/diff.js";
import { generate } from "./commands/generate.js";
import { lint } from "./commands/lint.js";
import { synth } from "./commands/synth.js";
import { verify } from "./commands/verify.js";

// Each command's file imports its work only when it runs, so that no command pays to load another's.
const COMMANDS = [synth, check, diff, lint, verify, bootstrap, generate];

export function createProgram(): Command {
  const program = new Command("fleetc")
    .description(
      "Compile a Kubernetes fleet into manifests, Helm charts, ApplicationSets and cloud resources.",
    )
    .version(packageVersion())
    .option("-C, --directory <dir>", "the project folder (default: the current one)")
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const register of COMMANDS) register(program);
  return program;
}
