import { Command, Option } from "commander";
import { caching } from "../base/cache.js";
import { packageVersion } from "../base/package.js";
import { supervision } from "../base/programs.js";
import { bootstrap } from "./bootstrap.js";
import { check } from "./check.js";
import { compare } from "./compare.js";
import { diff } from "./diff.js";
import { explain } from "./explain.js";
import { generate } from "./generate.js";
import { images } from "./images.js";
import { importCommand } from "./import.js";
import { init } from "./init/command.js";
import { lint } from "./lint/command.js";
import { list } from "./list.js";
import { examples, parseDuration, parseMebibytes } from "./options.js";
import { newCommand } from "./new.js";
import { outdated } from "./outdated.js";
import { packageCommand } from "./package.js";
import { promote } from "./promote/command.js";
import { push } from "./push.js";
import { render } from "./render.js";
import { reportCommand } from "./report.js";
import { set } from "./set.js";
import { status } from "./status/command.js";
import { synth } from "./synth/command.js";
import { reporting, reportSlowTask, reserveStdout } from "./terminal.js";
import { test } from "./test/command.js";
import { upgrade } from "./upgrade.js";
import { verify } from "./verify/command.js";

// Each command's file imports its work only when it runs, so that no command pays to load another's.
const COMMANDS = {
  "Start:": [init, importCommand],
  "Compile:": [synth, check, render, lint],
  "Look and review:": [list, compare, explain, images, diff, reportCommand, verify],
  "Write a chart:": [newCommand, test, generate, packageCommand],
  "Roll out:": [set, push, outdated, upgrade, promote, status, bootstrap],
};

const EXIT_CODES =
  "Exit codes: 0 fine; 1 the input is wrong, a rule failed or dist/ is stale; 2 the call is wrong.";

export function createProgram(): Command {
  const program = new Command("fleetc")
    .description(
      "Compile a Kubernetes fleet into manifests, Helm charts, ApplicationSets and cloud resources.",
    )
    .version(packageVersion())
    .option("-C, --directory <dir>", "the project folder (default: the current one)")
    .addOption(
      new Option("--program-timeout <time>", "end a run of Helm or git after this long (default: 2m)")
        .env("FLEETC_PROGRAM_TIMEOUT")
        .argParser(parseDuration),
    )
    .option("--no-cache", "neither read nor write the cache")
    .addOption(
      new Option("--cache-limit <MiB>", "drop the longest unused entries past this size (default: 1024)")
        .env("FLEETC_CACHE_LIMIT")
        .argParser(parseMebibytes),
    )
    .hook("preAction", prepare)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText(
      "after",
      `${examples("fleetc init my-fleet", "fleetc synth", "fleetc diff --base origin/main", "fleetc help explain")}\n\n${EXIT_CODES}`,
    )
    .exitOverride();
  for (const [task, commands] of Object.entries(COMMANDS)) {
    program.commandsGroup(task);
    for (const register of commands) register(program);
  }
  return program.commandsGroup("Get help:").helpCommand(true);
}

function prepare(program: Command, command: Command): void {
  reporting.foldWarnings = command.opts<{ warnings?: string }>().warnings === "folded";
  reserveStdout();
  const options = program.opts<{ programTimeout?: number; cache: boolean; cacheLimit?: number }>();
  Object.assign(caching, { enabled: options.cache, mostBytes: options.cacheLimit ?? caching.mostBytes });
  supervision.milliseconds = options.programTimeout ?? supervision.milliseconds;
  supervision.onSlow = reportSlowTask;
}
