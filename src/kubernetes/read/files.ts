import { join, sep } from "node:path";
import { errorCode, UsageError } from "../../base/errors.js";
import { Folder } from "../../base/folder.js";
import { error, startOf, type Problem } from "../../base/problem.js";
import { compareText } from "../../base/text.js";

export interface InputFile {
  readonly path: string;
  /** As the user would type it. */
  readonly name: string;
  /** Named by the user, not found in a folder. */
  readonly named: boolean;
}

const MANIFEST_FILE = /\.(?:ya?ml|json)$/i;

/**
 * The files that `paths` name or hold, each once, in the order in which kubectl would apply a folder.
 * Links are followed. Hidden entries and node_modules are left out unless they are named.
 */
export function findFiles(paths: readonly string[], base: Folder, problems: Problem[]): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();

  function visit(name: string, named: boolean): void {
    const path = base.absolute(name);
    const kind = base.kind(name);
    if (kind === "absent" && named) throw new UsageError(`${name}: no such file or folder`);
    // A named pipe is what `<(helm template …)` passes. One found in a folder would block forever.
    if (!named && kind !== "folder" && (!MANIFEST_FILE.test(name) || kind === "other")) return;
    const real = kind === "file" || kind === "folder" ? base.realPath(name) : path;
    if (seen.has(real)) return;
    seen.add(real);
    if (kind !== "folder") {
      files.push({ path, name: join(name).replaceAll(sep, "/"), named });
      return;
    }
    for (const entry of entriesOf(base, name, problems)) {
      if (!entry.startsWith(".") && entry !== "node_modules") visit(join(name, entry), false);
    }
  }

  for (const path of paths) visit(path, true);
  return files.sort((a, b) => compareText(a.path, b.path));
}

function entriesOf(base: Folder, name: string, problems: Problem[]): string[] {
  try {
    return base.names(name);
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === undefined) throw thrown;
    problems.push(error(startOf(name), `the folder cannot be read (${code})`, "Check its permissions."));
    return [];
  }
}
