// Argo CD prunes what disappears, so nobody may see the output half changed. The folder is moved into the workspace,
// changed there by renames, and moved back. Whatever happens, it is the old tree, the new one, or absent until the next
// run puts the old one back. Files that stay are not touched, so Terraform can go on working in a stack's folder.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { errorCode } from "../../base/errors.js";
import { undoUnfinished } from "../../base/transaction.js";
import { isForeign } from "../../model/layout.js";
import { listOutput } from "../survey.js";
import type { Comparison } from "./compare.js";

/** An output folder, and the places in its workspace. */
export interface Places {
  readonly folder: string;
  /** The new and changed files. */
  readonly staging: string;
  /** The folder itself, while it is being changed. */
  readonly aside: string;
  /** The files that were replaced or removed, each under its number in the journal. */
  readonly replaced: string;
  readonly journal: string;
  /** The journal of the edits to the project's own files. */
  readonly edits: string;
}

export function placesOf(folder: string, workspace: string): Places {
  const at = (name: string) => join(workspace, name);
  return {
    folder,
    staging: at("next"),
    aside: at("previous"),
    replaced: at("replaced"),
    journal: at("journal"),
    edits: at("edits"),
  };
}

/** A path, and whether it goes, comes, or both. */
type Rename = readonly [path: string, goes: boolean, comes: boolean];

/** If this throws, `recover` undoes it. */
export function swap(places: Places, { missing, edited, extra }: Comparison): void {
  const { folder, staging, aside, replaced, journal } = places;
  if (!existsSync(folder)) {
    renameSync(staging, folder);
    return;
  }
  // A file may take the place of a folder, or the reverse, so those that go are first.
  const moves = [
    ...extra.map((path): Rename => [path, true, false]),
    ...edited.map((path): Rename => [path, true, true]),
    ...missing.map((path): Rename => [path, false, true]),
  ];
  mkdirSync(replaced);
  writeFileSync(journal, JSON.stringify(moves));

  renameSync(folder, aside);
  for (const [index, [path, goes, comes]] of moves.entries()) {
    if (goes) renameSync(join(aside, path), join(replaced, String(index)));
    if (comes) move(join(staging, path), join(aside, path));
    else removeEmptyFolders(aside, dirname(path));
  }
  renameSync(aside, folder);
}

/** Undoes a swap and edits that did not finish, and empties the workspace. It can be stopped and run again. */
export function recover(places: Places): void {
  const { folder, staging, aside, replaced, journal, edits } = places;
  undoUnfinished(edits);
  if (existsSync(aside)) {
    const moves = existsSync(journal) ? (JSON.parse(readFileSync(journal, "utf8")) as Rename[]) : [];
    for (const [index, [path, , comes]] of [...moves.entries()].reverse()) {
      if (comes && !isThere(join(staging, path)) && isThere(join(aside, path)))
        move(join(aside, path), join(staging, path));
      if (isThere(join(replaced, String(index)))) move(join(replaced, String(index)), join(aside, path));
      else if (comes) removeEmptyFolders(aside, dirname(path));
    }
    if (existsSync(folder)) rescueForeign(aside, folder);
    else renameSync(aside, folder);
  }
  for (const leftover of [journal, aside, replaced, staging])
    rmSync(leftover, { recursive: true, force: true });
}

/** Someone has made the folder again, as `git checkout` does. Terraform's state is then still in the old one. */
function rescueForeign(old: string, folder: string): void {
  for (const path of listOutput(old).filter(isForeign)) {
    const [was, now] = [statOf(join(old, path)), statOf(join(folder, path))];
    const isNewer = was?.isFile() && now?.isFile() && was.mtimeMs > now.mtimeMs;
    if (now === undefined || isNewer) move(join(old, path), join(folder, path));
  }
}

function statOf(path: string) {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (thrown) {
    if (errorCode(thrown) === "ENOTDIR") return undefined;
    throw thrown;
  }
}

const isThere = (path: string) => statOf(path) !== undefined;

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

/** Removes a folder below `root` if it is empty, and so on upwards. */
export function removeEmptyFolders(root: string, path: string): void {
  try {
    for (let folder = path; folder !== "."; folder = dirname(folder)) rmdirSync(join(root, folder));
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
  }
}
