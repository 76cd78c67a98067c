import { chmodSync, chownSync, existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { errorCode, errorMessage, InputError } from "../../base/errors.js";
import { readIfPossible, realPathOf, type Files } from "../../base/files.js";
import type { PendingWrite } from "../../base/folder.js";
import { FORMAT, MARKER } from "../../model/layout.js";
import type { Selection } from "../../model/selection.js";
import { compareFolder, isCurrent, listOutput, type Comparison } from "./compare.js";
import { rescueForeign, takeBackForeign } from "./foreign.js";
import { refuseClusterRemoval, refuseSharedChartChange } from "./guard.js";
import { withLock } from "./lock.js";
import { stage } from "./stage.js";

export interface PublishOptions {
  /** Files outside these parts of the fleet stay as they are. */
  readonly only?: readonly Selection[];
  readonly allowRemoval?: boolean;
  /** Runs while the new tree is being written, and throws to keep the old one. */
  readonly approve?: () => void | Promise<void>;
  /** A file that changes with the folder or not at all. It is prepared last, under the same lock. */
  readonly alongside?: () => PendingWrite | undefined;
  /** Called once, if another run is writing the folder. */
  readonly onWait?: () => void;
}

/**
 * Makes a folder hold `files`. Argo CD prunes what disappears, so the new tree is built beside the old and
 * swapped in by two renames: whatever happens, the folder is the old tree, the new one, or briefly neither.
 */
export async function publish(
  target: string,
  files: Files,
  options: PublishOptions = {},
): Promise<Comparison> {
  try {
    const folder = realPathOf(target);
    const workspace = workspaceOf(folder);
    refuseMountPoint(folder);
    return await withLock(workspace, () => replace(folder, workspace, files, options), options.onWait);
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    // A bind mount within one file system shows only when it is renamed.
    if (errorCode(thrown) === "EBUSY") throw mountPointError(target);
    const remedy = "Nothing was changed. Check the free space and the permissions there, then run again.";
    throw InputError.of(undefined, `cannot write ${target}: ${errorMessage(thrown)}`, remedy);
  }
}

/** Where the next tree is built. It exists only while a run writes, or after one was killed. */
export function workspaceOf(folder: string): string {
  return join(dirname(folder), `.${basename(folder)}.fleetc`);
}

async function replace(folder: string, workspace: string, files: Files, options: PublishOptions) {
  const [staging, previous] = [join(workspace, "next"), join(workspace, "previous")];
  const spare = join(workspace, "spare");
  const discard = () => {
    for (const leftover of [previous, staging, spare]) rmSync(leftover, { recursive: true, force: true });
  };
  const recover = () => {
    // A run that stopped between its two renames left the last good tree here, and its own beside it.
    if (existsSync(previous) && existsSync(staging) && !existsSync(folder)) renameSync(previous, folder);
    rescueForeign(previous, folder);
    discard();
  };

  recover();
  refuseForeignFolder(folder);
  const comparison = compareFolder(folder, files, options);
  const approve = async () => {
    await options.approve?.();
    if (!options.allowRemoval) refuseClusterRemoval(comparison.extra, files);
    if (options.only) refuseSharedChartChange(folder, comparison, options.only);
  };
  if (isCurrent(comparison)) {
    await approve();
    options.alongside?.()?.commit();
    return comparison;
  }
  let pending: PendingWrite | undefined;
  try {
    makeFolderLike(folder, staging);
    await meanwhile(stage(staging, folder, files, comparison), approve);
    pending = options.alongside?.();
    if (existsSync(folder)) renameSync(folder, previous);
    renameSync(staging, folder);
    pending?.commit();
    takeBackForeign(previous, folder, comparison.kept, spare);
    discard();
  } finally {
    pending?.discard();
    recover();
  }
  return comparison;
}

/** Waits for the writing to end even if `work` throws, so that what it wrote can be removed. */
async function meanwhile(writing: Promise<void>, work: () => Promise<void>): Promise<void> {
  const [approval, written] = await Promise.allSettled([work(), writing]);
  for (const outcome of [approval, written]) if (outcome.status === "rejected") throw outcome.reason;
}

/** Makes a folder with the mode of `model` and, as far as this user may, its owner. */
function makeFolderLike(model: string, folder: string): void {
  mkdirSync(folder);
  const stats = statSync(model, { throwIfNoEntry: false });
  if (stats === undefined) return;
  try {
    chownSync(folder, process.getuid?.() === 0 ? stats.uid : -1, stats.gid);
  } catch (thrown) {
    if (!["EPERM", "EINVAL"].includes(errorCode(thrown) ?? "")) throw thrown;
  }
  chmodSync(folder, stats.mode);
}

function refuseMountPoint(folder: string): void {
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats?.isDirectory() && stats.dev !== statSync(dirname(folder)).dev) throw mountPointError(folder);
}

function mountPointError(folder: string): InputError {
  const remedy =
    "Nothing was changed. Mount the folder above it instead, or name a folder inside it with --out.";
  return InputError.of(undefined, `${folder} is a mount point, so it cannot be replaced in one step`, remedy);
}

function refuseForeignFolder(folder: string): void {
  const stats = statSync(folder, { throwIfNoEntry: false });
  // A fresh clone of a repository for the output is as good as empty.
  const isEmpty = () => listOutput(folder).every((path) => path.startsWith(".git"));
  const format = /^format: (\d+)/m.exec(readIfPossible(join(folder, MARKER.path)) ?? "")?.[1];
  if (stats !== undefined && format === undefined && !(stats.isDirectory() && isEmpty())) {
    const remedy = `fleetc replaces only an empty folder, or one that holds its ${MARKER.path} file. Name another, or empty this one.`;
    throw InputError.of(undefined, `${folder} is not empty, and fleetc did not write it`, remedy);
  }
  if (Number(format) > FORMAT) {
    throw InputError.of(
      undefined,
      `${folder} was written by a newer fleetc, in format ${format}`,
      "Upgrade fleetc.",
    );
  }
}
