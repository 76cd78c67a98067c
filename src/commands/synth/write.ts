import { existsSync } from "node:fs";
import { throwIfErrors } from "../../base/errors.js";
import { realPathOf } from "../../base/files.js";
import { once } from "../../base/memo.js";
import { Project } from "../../base/project.js";
import { listSome, printable } from "../../base/text.js";
import { compileUnchecked } from "../../compile/compile.js";
import { recordRun, withDigests } from "../../compile/last-run.js";
import { removalWarnings } from "../../compile/publish/guard.js";
import { ignoredFileProblems } from "../../compile/publish/ignored.js";
import { publish } from "../../compile/publish/publish.js";
import { acceptancesOf } from "../../config/accept.js";
import { formatDiff } from "../../diff/formats/format.js";
import { checkLosses } from "../../losses/check.js";
import { covers } from "../../model/selection.js";
import { readFolder } from "../../stored/folder.js";
import { colorsFor, print, progress, report, reportProblems, reportWait } from "../terminal.js";
import type { Cdk8sCall } from "./cdk8s.js";
import { isWhole, summaryOf, type SynthFlags } from "./run.js";

interface Destination {
  readonly folder: string;
  /** The folder as messages name it. */
  readonly name: string;
  readonly cdk8s: Cdk8sCall | undefined;
}

const MOST_NAMED = 5;

/** Compiles, publishes, and says what changed. */
export async function compileInto(
  project: Project,
  { folder, name, cdk8s }: Destination,
  flags: SynthFlags,
): Promise<void> {
  const { only, overlay: overlays, updateLock } = flags;
  const allowRemoval = flags.allowRemoval ?? /^(?:1|true|yes)$/i.test(process.env.FLEETC_ALLOW_REMOVAL ?? "");
  const { fleet, files, check, lock } = await compileUnchecked(project, {
    only,
    overlays,
    updateLock,
    progress,
  });
  if (cdk8s?.output === "stdout") {
    reportProblems(check());
    cdk8s.stream(files);
    return;
  }

  const warnings = once(check);
  const before = flags.diff && existsSync(folder) ? readFolder(folder, name) : undefined;
  const onWait = () => reportWait(name);
  const added = overlays ? [] : lock.added();
  const alongside = overlays ? undefined : () => lock.prepareSave(only === undefined);
  const shared =
    only && (await import("../../diff/application-sets.js")).setsOfSelection(fleet, only, folder);
  const written = shared?.own.size ? new Map([...files, ...shared.own]) : withDigests(files);
  const accepted = acceptancesOf(fleet.clusters);
  const isDist = realPathOf(folder) === realPathOf(project.absolute("dist"));
  const approve = async () => {
    // git works while the rules run.
    const ignored = ignoredFileProblems(folder, files, fleet);
    const problems = [...warnings(), ...(await ignored)];
    if (isDist) problems.push(...(await checkLosses(project, { files: written, only, accepted })));
    throwIfErrors(problems);
    reportProblems(problems);
  };
  const { missing, edited, extra } = await publish(folder, written, {
    only,
    allowRemoval,
    approve,
    alongside,
    onWait,
  });
  if (added.length > 0) report(printable(`Locked ${listSome(added)}. Commit fleetc.lock.`));
  reportProblems(shared?.warnings ?? []);
  // Whether an entry is still needed depends on git too.
  if (isWhole(flags) && accepted.length === 0)
    recordRun({ fleet, files: written, warnings: warnings(), lock });
  reportProblems(removalWarnings(extra, name));

  const changes = Object.entries({ added: missing, changed: edited, removed: extra })
    .filter(([, paths]) => paths.length > 0)
    .map(([what, paths]) => `${paths.length} ${what}`);
  if (extra.length > 0) report(printable(`Removed ${listSome(extra, MOST_NAMED)}.`));
  const clusters = fleet.clusters.filter(({ id }) => covers(only, id.split("/"))).length;
  report(summaryOf({ clusters, files: files.size }, name, changes));
  // The first run into an empty folder would list everything.
  if (before?.size && changes.length > 0) {
    const { diffOutputs } = await import("../../diff/diff.js");
    const diff = await diffOutputs(before, readFolder(folder, name), { only, project });
    print(await formatDiff(diff, "text", colorsFor(process.stdout)));
  }
  if (cdk8s?.output === "default") cdk8s.leaveReceipt(name, files);
}
