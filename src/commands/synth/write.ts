import { existsSync } from "node:fs";
import { throwIfErrors } from "../../base/errors.js";
import type { Project } from "../../base/project.js";
import { count, listSome, printable } from "../../base/text.js";
import { compileChanged, type ChangeOptions, type Compiled } from "../../compile/changed.js";
import { removalWarnings } from "../../compile/publish/guard.js";
import { withOutput, type HeldOutput } from "../../compile/publish/publish.js";
import { stagerOf } from "../../compile/publish/stage.js";
import { requireConfig } from "../../config/discover.js";
import { formatDiff } from "../../diff/formats/format.js";
import { prepareApproval } from "../../losses/approve.js";
import { readFolder } from "../../stored/folder.js";
import { isRemovalAllowed } from "../options.js";
import { colorsFor, print, progress, report, reportProblems, reportWait } from "../terminal.js";
import type { Cdk8sCall } from "./cdk8s.js";
import type { SynthFlags } from "./run.js";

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
  onRegion: ChangeOptions["onRegion"],
): Promise<void> {
  const { only, overlay: overlays, updateLock } = flags;
  const options = { only, overlays, updateLock, progress, onRegion };
  requireConfig(project);
  if (cdk8s?.output === "stdout") {
    const { files, warnings } = await compileChanged(project, { ...options, output: folder });
    reportProblems(warnings);
    cdk8s.stream(files);
    return;
  }

  await withOutput(
    folder,
    () => reportWait(name),
    async (held) => {
      const { output, staging } = held;
      const approve = prepareApproval(project, folder, { only });
      const compiled = await compileChanged(project, { ...options, output, staging });
      const problems = [...compiled.warnings, ...(await approve(compiled))];
      throwIfErrors(problems);
      reportProblems(problems);

      const before = flags.diff && existsSync(folder) ? readFolder(folder, name) : undefined;
      const isChanged = await publish(project, held, compiled, name, flags);
      // The first run into an empty folder would list everything.
      if (before?.size && isChanged) {
        const { diffOutputs } = await import("../../diff/diff.js");
        const diff = await diffOutputs(before, readFolder(folder, name), { only, project });
        print(await formatDiff(diff, "text", colorsFor(process.stdout)));
      }
      if (cdk8s?.output === "default") cdk8s.leaveReceipt(name, compiled.files);
    },
  );
}

/** Resolves to whether a file changed. */
async function publish(
  { root }: Project,
  held: HeldOutput,
  compiled: Compiled,
  name: string,
  flags: SynthFlags,
): Promise<boolean> {
  const { files, lock, clusters } = compiled;
  const { only, overlay } = flags;
  const sets =
    only && (await import("../../diff/application-sets.js")).setsOfSelection(compiled, only, held.output);
  for (const [path, content] of sets?.own ?? []) stagerOf(held.staging)(path, content);

  const added = overlay ? [] : lock.added();
  const { missing, edited, extra } = await held.publish(
    { ...compiled, differing: [...compiled.differing, ...(sets?.own.keys() ?? [])] },
    {
      only,
      allowRemoval: isRemovalAllowed(flags),
      alongside: overlay ? undefined : { root, edits: lock.edits(only === undefined) },
    },
  );
  if (added.length > 0) report(printable(`Locked ${listSome(added)}. Commit fleetc.lock.`));
  reportProblems([...(sets?.warnings ?? []), ...removalWarnings(extra, name)]);
  if (extra.length > 0) report(printable(`Removed ${listSome(extra, MOST_NAMED)}.`));

  const changes = Object.entries({ added: missing, changed: edited, removed: extra })
    .filter(([, paths]) => paths.length > 0)
    .map(([what, paths]) => `${paths.length} ${what}`);
  const total = `${count(clusters.length, "cluster")} into ${name}: ${count(files.size, "file")}`;
  report(`Compiled ${total}, ${changes.join(", ") || "none changed"}.`);
  return changes.length > 0;
}
