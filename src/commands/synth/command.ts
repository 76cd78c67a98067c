import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { throwIfErrors, UsageError } from "../../base/errors.js";
import { realPathOf } from "../../base/files.js";
import { count, listSome, printable } from "../../base/text.js";
import { covers, type Selection } from "../../model/selection.js";
import { examples, onlyOption, overlayOption, projectFolder, warningsOption } from "../options.js";
import { colorsFor, print, progress, report, reportProblems } from "../terminal.js";

interface SynthFlags {
  readonly out?: string;
  readonly only?: Selection[];
  readonly overlay?: string[];
  readonly allowRemoval?: boolean;
  readonly updateLock?: boolean;
  readonly watch?: boolean;
  readonly diff?: boolean;
}

export function synth(program: Command): void {
  program
    .command("synth")
    .description("compile the fleet into dist/")
    .option("--out <dir>", "write to this folder instead; --overlay needs it")
    .addOption(onlyOption())
    .addOption(overlayOption())
    .option("--allow-removal", "let whole clusters leave the output (or set FLEETC_ALLOW_REMOVAL=1)")
    .option("--update-lock", "fetch every chart again, and accept its digest into fleetc.lock")
    .addOption(warningsOption())
    .option("--diff", "print what the run changed in the output")
    .option("--watch", "do that again at each save, until interrupted")
    .addHelpText(
      "after",
      examples(
        "fleetc synth",
        "fleetc synth --watch",
        "fleetc synth --only production/us-east-1",
        "fleetc synth --overlay my-image.yaml --out /tmp/try",
      ),
    )
    .action(run);
}

async function run(options: SynthFlags, command: Command): Promise<void> {
  const project = projectFolder(command);
  const { only } = options;
  const allowRemoval =
    options.allowRemoval ?? /^(?:1|true|yes)$/i.test(process.env.FLEETC_ALLOW_REMOVAL ?? "");

  const { startCompile } = await import("../../compile/compile.js");
  const { publish } = await import("../../compile/publish/publish.js");
  const { removalWarnings } = await import("../../compile/publish/guard.js");
  const { ignoredFileProblems } = await import("../../compile/publish/ignored.js");
  const { cdk8sCall } = await import("./cdk8s.js");

  const cdk8s = cdk8sCall();
  const folder = cdk8s?.output === "folder" ? resolve(cdk8s.folder) : resolve(project, options.out ?? "dist");
  const name = cdk8s?.output === "folder" ? cdk8s.folder : (options.out ?? "dist/");
  protectDist(realPathOf(resolve(project, "dist")), realPathOf(folder), options);
  if (options.watch) return (await import("./watch.js")).watchProject(project, folder, options.overlay ?? []);

  const started = await startCompile(project, {
    only,
    overlays: options.overlay,
    updateLock: options.updateLock,
    progress,
  });
  const conclude = (files: number, changes: readonly string[]) => {
    const clusters = started.clusters.filter(({ id }) => covers(only, id.split("/")));
    const summary = `${count(files, "file")}, ${changes.join(", ") || "none changed"}`;
    report(`Compiled ${count(clusters.length, "cluster")} into ${name}: ${summary}.`);
  };
  const saveLock = () => {
    const { lock } = started;
    if (options.overlay !== undefined) return;
    if (lock.added().length > 0) report(printable(`Locked ${listSome(lock.added())}. Commit fleetc.lock.`));
    lock.save(only === undefined);
  };

  // cdk8s wants the files themselves.
  const unchanged = cdk8s ? undefined : await started.lastRun()?.confirm(folder);
  if (unchanged) {
    reportProblems(unchanged.warnings);
    saveLock();
    conclude(unchanged.files, []);
    return;
  }

  const { fleet, files, check } = await started.finish();
  if (cdk8s?.output === "stdout") {
    reportProblems(check());
    cdk8s.stream(files);
    return;
  }

  const approve = async () => {
    // git works while the rules run.
    const ignored = ignoredFileProblems(folder, files, fleet);
    const warnings = check();
    started.lastRun()?.record(fleet, files, warnings);
    const problems = [...warnings, ...(await ignored)];
    throwIfErrors(problems);
    reportProblems(problems);
  };
  const readOutput = async () => (await import("../../stored/folder.js")).readFolder(folder, name);
  const before = options.diff && existsSync(folder) ? await readOutput() : undefined;
  const onWait = () => report(`Waiting for another run of fleetc, which is writing ${name}.`);
  const { missing, edited, extra } = await publish(folder, files, { only, allowRemoval, approve, onWait });
  saveLock();
  reportProblems(removalWarnings(extra, fleet, name));

  const changes = Object.entries({ added: missing, changed: edited, removed: extra })
    .filter(([, paths]) => paths.length > 0)
    .map(([what, paths]) => `${paths.length} ${what}`);
  if (extra.length > 0) report(printable(`Removed ${listSome(extra, MOST_NAMED)}.`));
  conclude(files.size, changes);
  // The first run into an empty folder would list everything.
  if (before?.size && changes.length > 0) {
    const { diffOutputs } = await import("../../diff/diff.js");
    const { formatText } = await import("../../diff/formats/text.js");
    print(formatText(await diffOutputs(before, await readOutput(), { only }), colorsFor(process.stdout)));
  }
  if (cdk8s?.output === "default") cdk8s.leaveReceipt(name, files);
}

const MOST_NAMED = 5;

/** Both paths are real ones, so that no link or variable leads round this. */
function protectDist(dist: string, folder: string, { overlay }: SynthFlags): void {
  if (overlay && folder === dist) {
    throw new UsageError(
      "--overlay needs --out with a folder other than dist/, so that a trial is never committed",
    );
  }
  if (folder.startsWith(dist + sep))
    throw new UsageError("--out cannot be inside dist/, which synth replaces");
}
