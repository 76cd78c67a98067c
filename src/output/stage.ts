import { cpSync, linkSync, mkdirSync, writeFileSync } from "node:fs";
import { Refusal } from "../problems/refusal.js";
import type { Comparison } from "./compare.js";
import type { Files } from "./files.js";

/** Builds the next tree in `staging`, from new content and from what stays of the `current` one. */
export function stage(
  staging: string,
  current: string,
  files: Files,
  { missing, edited, kept }: Comparison,
): void {
  const folders = new Set([""]);
  const makeFolderOf = (path: string) => {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (folders.has(folder)) return;
    makeFolderOf(folder);
    mkdirSync(`${staging}/${folder}`);
    folders.add(folder);
  };

  mkdirSync(staging);
  for (const path of [...missing, ...edited]) {
    refuseEscape(path);
    makeFolderOf(path);
    writeFileSync(`${staging}/${path}`, files.get(path) ?? "", { flag: "wx" });
  }
  for (const path of kept) {
    makeFolderOf(path);
    carryOver(`${current}/${path}`, `${staging}/${path}`);
  }
}

/** Every name is validated long before this. It is checked again here because a miss would write anywhere. */
function refuseEscape(path: string): void {
  if (/(?:^|\/)\.{0,2}(?:\/|$)|[\\\0]/.test(path)) {
    throw Refusal.of(
      undefined,
      `"${path}" is not a path inside the output folder`,
      "Rename what it is named after.",
    );
  }
}

/** A hard link is quick, and keeps the time stamp by which git knows that it need not read the file. */
function carryOver(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    cpSync(from, to, { verbatimSymlinks: true, preserveTimestamps: true });
  }
}
