import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { ROOT } from "./programs.js";

/** A new temporary folder that holds `files`, a map from relative path to content. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "t-"));
  writeTree(dir, files);
  return dir;
}

export function writeTree(dir, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
}

/** Every file below `dir`, as a map from relative path to text. */
export function readTree(dir) {
  const paths = readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.sort().map((path) => [relative(dir, path), readFileSync(path, "utf8")]));
}

/** Renders of the charts that ours replace, and upstream CRDs. They belong to other projects. */
export const REFERENCE = join(ROOT, "../shared/reference");

/** For `describe.skipIf`. */
export function noReference() {
  if (existsSync(REFERENCE)) return false;
  console.warn(
    "Skipping a suite that compares with other projects' renders, which this repository does not hold",
  );
  return true;
}
