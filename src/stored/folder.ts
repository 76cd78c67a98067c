import { readFileSync, statSync } from "node:fs";
import { decodeText } from "../base/decode.js";
import { memoised } from "../base/digest.js";
import { attempt, errorCode, InputError, UsageError } from "../base/errors.js";
import { contentOf, isBinary, listFiles, type Files } from "../base/files.js";
import { entry } from "../base/memo.js";
import { startOf } from "../base/problem.js";
import { HELM_TEXT } from "../helm/line-ends.js";
import { isChartFile, isForeign, isForeignFolder } from "../model/layout.js";

/** The files of an output folder. `name` is the folder as the user typed it. */
export function readFolder(folder: string, name: string): Files {
  const files = new Map<string, string>();
  // A fleet repeats most files on every cluster, and one copy of each is enough.
  const texts = new Map<string, string>();
  try {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(`${name} is not a folder. To compare with a git ref, use --base.`);
    for (const path of listFiles(folder, isForeignFolder)) {
      if (isForeign(path) || !statSync(`${folder}/${path}`, { throwIfNoEntry: false })?.isFile()) continue;
      const text = storedContent(path, readFileSync(`${folder}/${path}`));
      files.set(
        path,
        entry(texts, text, () => text),
      );
    }
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === undefined) throw thrown;
    throw InputError.of(startOf(name), `the folder cannot be read (${code})`, "Check its permissions.");
  }
  return files;
}

/** A stored file's content: text however it was saved. Helm gets a chart's file as it is, so that keeps its bytes. */
export function storedContent(path: string, bytes: Buffer): string {
  return decoded(bytes, !isChartFile(path) ? "text" : HELM_TEXT.test(path) ? "template" : "data");
}

// git hands out one buffer for all the files that have the same bytes.
const decoded = memoised((bytes: Buffer, use: "text" | "template" | "data") => {
  const isUtf16 = use === "template" && bytes.includes(0);
  const content = use === "text" || isUtf16 ? undefined : contentOf(bytes);
  if (content !== undefined && isBinary(content)) return content;
  return attempt([], () => decodeText(bytes, "")) ?? contentOf(bytes);
});
