import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { errorCode, InputError } from "../../base/errors.js";
import { takeLock } from "../../base/file-lock.js";
import { readIfPossible, realPathOf } from "../../base/files.js";
import { cleanUpAtExit } from "../../base/programs.js";
import type { FileEdits } from "../../base/project.js";
import { Transaction } from "../../base/transaction.js";
import { FORMAT, MARKER } from "../../model/layout.js";
import type { Selection } from "../../model/selection.js";
import { listOutput } from "../survey.js";
import { compareFolder, isCurrent, type Comparison, type OutputChange } from "./compare.js";
import { refuseClusterRemoval, refuseSharedChartChange } from "./guard.js";
import { writeError } from "./stage.js";
import { placesOf, recover, removeEmptyFolders, swap, type Places } from "./swap.js";

/** An output folder that no other run is writing. */
export interface HeldOutput {
  /** Its real path. */
  readonly output: string;
  /** Where the files that are to change are written first. */
  readonly staging: string;
  /** Makes the folder hold `files`, of which the differing ones are staged. All of it changes, or nothing. */
  publish(next: OutputChange, options?: PublishOptions): Promise<Comparison>;
}

export interface PublishOptions {
  /** Files outside these parts of the fleet stay as they are. */
  readonly only?: readonly Selection[];
  readonly allowRemoval?: boolean;
  /** The project's files that change with the folder, or not at all. */
  readonly alongside?: { readonly root: string; readonly edits: FileEdits };
}

/** Runs `work` while no other run does for the same folder. `onWait` is called once, if one does. */
export function withOutput<Result>(
  target: string,
  onWait: (() => void) | undefined,
  work: (held: HeldOutput) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(target, onWait, async (places) => {
    await writing(target, () => {
      refuseMountPoint(places.folder);
      refuseForeignFolder(places.folder);
    });
    return work({
      output: places.folder,
      staging: places.staging,
      publish: (next, options = {}) => writing(target, () => publish(places, next, options)),
    });
  });
}

/** For a command that edits a project and leaves its dist/ alone. The edits last only if `work` succeeds. */
export function withTransaction<Result>(
  root: string,
  work: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  return withWorkspace(join(root, "dist"), undefined, async ({ edits }) => {
    const transaction = new Transaction(root, edits);
    try {
      const result = await work(transaction);
      transaction.commit();
      return result;
    } finally {
      transaction.close();
    }
  });
}

/** Takes a folder's lock, and first repairs what a killed run has left. */
async function withWorkspace<Result>(
  target: string,
  onWait: (() => void) | undefined,
  work: (places: Places) => Promise<Result>,
): Promise<Result> {
  const folder = await writing(target, () => realPathOf(target));
  // It exists only while a run writes, or after one was killed.
  const workspace = join(dirname(folder), `.${basename(folder)}.fleetc`);
  const places = placesOf(folder, workspace);
  const release = await writing(target, () => takeLock(join(workspace, "lock"), onWait));
  function leave(): void {
    release();
    // Another run may be using it, and will remove it in turn.
    removeEmptyFolders(dirname(workspace), basename(workspace));
  }
  try {
    await writing(target, () => recover(places));
    return await work(places);
  } finally {
    await writing(target, () => recover(places)).finally(leave);
  }
}

async function writing<Written>(target: string, step: () => Written | Promise<Written>): Promise<Written> {
  try {
    return await step();
  } catch (thrown) {
    // A bind mount within one file system shows only when it is renamed.
    throw errorCode(thrown) === "EBUSY" ? mountPointError(target) : writeError(thrown, target);
  }
}

async function publish(
  places: Places,
  next: OutputChange,
  { only, allowRemoval, alongside }: PublishOptions,
): Promise<Comparison> {
  const comparison = compareFolder(next, only);
  if (!allowRemoval) refuseClusterRemoval(comparison.extra, next.files);
  if (only) refuseSharedChartChange(places.folder, comparison, only);
  refuseLinkedFolder(places.folder, comparison);

  // While there is a handler, a signal waits for the code below, which never yields.
  const stopHoldingSignals = cleanUpAtExit(() => undefined);
  const transaction = new Transaction(alongside?.root ?? "", places.edits);
  try {
    for (const [path, content] of alongside?.edits ?? []) transaction.write(path, content);
    if (!isCurrent(comparison)) swap(places, comparison);
    transaction.commit();
  } finally {
    transaction.close();
    recover(places);
    await nextTurn();
    stopHoldingSignals();
  }
  return comparison;
}

/** A link is listed as a file. Writing through one would change what is outside the folder. */
function refuseLinkedFolder(folder: string, { missing, kept }: Comparison): void {
  const files = new Set(missing.length > 0 ? kept : []);
  for (const path of missing) {
    for (let above = dirname(path); above !== "."; above = dirname(above)) {
      if (!files.has(above)) continue;
      const message = `${join(folder, above)} is a file or a link, where fleetc needs a folder`;
      throw InputError.of(undefined, message, "Nothing was changed. Move it away.");
    }
  }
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
