// A chart as Helm is given it. An archive stays an archive, since a parent's .helmignore does not reach into one.
import { errorCode } from "../base/errors.js";
import { byIdentity } from "../base/memo.js";
import {
  archiveOf,
  entriesOf,
  inPlaceOf,
  IS_SUBCHART_ARCHIVE,
  unpackChart,
  type ArchiveEntry,
  type ChartFiles,
} from "./archive.js";

/** An archive, or the files of a folder. */
export type ChartContent = Buffer | ChartFiles;

/** Where Helm takes a file for a template, of the chart or of a dependency. */
export const IS_TEMPLATE = /^(?:charts\/[^/]+\/)*templates\//;

/** Every file, with archives unpacked. This is for reading a chart, and never for rendering one. */
export const filesIn = byIdentity((content: ChartContent): ChartFiles => {
  if (Buffer.isBuffer(content)) return unpackChart(content);
  const files = [...content].flatMap(([path, bytes]): ArchiveEntry[] => {
    const inner = IS_SUBCHART_ARCHIVE.test(path) ? ifWhole(() => filesIn(bytes)) : undefined;
    return inner ? inPlaceOf(path, inner) : [[path, bytes]];
  });
  return new Map(files);
});

/** Undefined for an archive that is damaged, which is for Helm to report. */
export function ifWhole<Result>(unpack: () => Result): Result | undefined {
  try {
    return unpack();
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}

/** Gives the text that it was given, if it has nothing to change. `path` is within the file's own chart or archive. */
type Rewrite = (text: string, path: string) => string;

/** A chart of the same form, with some files rewritten. Undefined if none is. */
export function rewritten(content: ChartContent, rewrite: Rewrite): ChartContent | undefined {
  const before = Buffer.isBuffer(content) ? (ifWhole(() => archiveEntries(content)) ?? []) : [...content];
  const after = before.map(([path, bytes]): ArchiveEntry => {
    if (IS_SUBCHART_ARCHIVE.test(path))
      return [path, (rewritten(bytes, rewrite) as Buffer | undefined) ?? bytes];
    if (!bytes.includes("{{")) return [path, bytes];
    // Latin-1 gives every byte back as it was.
    const text = bytes.toString("latin1");
    const changed = rewrite(text, path);
    return [path, changed === text ? bytes : Buffer.from(changed, "latin1")];
  });
  if (after.every(([, bytes], index) => bytes === before[index]?.[1])) return undefined;
  return Buffer.isBuffer(content) ? archiveOf(after) : new Map(after);
}

const archiveEntries = byIdentity(entriesOf);
