import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode, errorMessage, InputError } from "../../base/errors.js";
import { bytesOf, isBinary } from "../../base/files.js";

/** Makes a function that writes a new file below `staging`. Several workers may write one chart, with the same bytes. */
export function stagerOf(staging: string): (path: string, content: string) => void {
  const made = new Set<string>();
  return (path, content) => {
    refuseEscape(path);
    const file = `${staging}/${path}`;
    const folder = dirname(file);
    try {
      if (!made.has(folder)) mkdirSync(folder, { recursive: true });
      made.add(folder);
      // With the encoding spelled out, Node writes a string in one native call.
      writeFileSync(file, isBinary(content) ? bytesOf(content) : content, "utf8");
    } catch (thrown) {
      throw writeError(thrown, "the output");
    }
  };
}

/** What to throw for an error of the system, once all is as it was before. */
export function writeError(thrown: unknown, subject: string): unknown {
  if (errorCode(thrown) === undefined) return thrown;
  const remedy = "Nothing was changed. Check the free space and the permissions there, then run again.";
  return InputError.of(undefined, `cannot write ${subject}: ${errorMessage(thrown)}`, remedy);
}

/** Every name is validated long before this. It is checked again here because a miss would write anywhere. */
function refuseEscape(path: string): void {
  if (/(?:^|\/)\.{0,2}(?:\/|$)|[\\\0]/.test(path)) {
    throw InputError.of(
      undefined,
      `"${path}" is not a path inside the output folder`,
      "Rename what it is named after.",
    );
  }
}
