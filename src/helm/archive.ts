import { gunzipSync, gzipSync } from "node:zlib";
import { Header } from "tar/header";
import { Parser } from "tar/parse";
import { Pax } from "tar/pax";
import { compareText } from "../base/text.js";

/** A chart's files, by path below its folder. */
export type ChartFiles = ReadonlyMap<string, Buffer>;

export type ArchiveEntry = readonly [path: string, content: Buffer];

/** Helm itself takes no more than 100 MiB. */
const LARGEST = 256 * 1024 * 1024;

/** Where Helm takes a file for a dependency's archive. */
export const IS_SUBCHART_ARCHIVE = /^(?:charts\/[^/]+\/)*charts\/[^/_.][^/]*\.tgz$/;

/** Unpacks a chart, and the archives of its dependencies in place. Throws what zlib or tar throws. */
export function unpackChart(archive: Buffer): ChartFiles {
  const files = entriesOf(archive).flatMap(([path, content]): ArchiveEntry[] =>
    IS_SUBCHART_ARCHIVE.test(path) ? inPlaceOf(path, unpackChart(content)) : [[path, content]],
  );
  return new Map(files.sort(([a], [b]) => compareText(a, b)));
}

/** An archive's files, as a folder of the archive's name. */
export function inPlaceOf(archive: string, files: ChartFiles): ArchiveEntry[] {
  return [...files].map(([path, content]) => [`${archive.slice(0, -".tgz".length)}/${path}`, content]);
}

/** A chart's files in the archive's own order, in which a path can stand twice. */
export function entriesOf(archive: Buffer): ArchiveEntry[] {
  const entries: ArchiveEntry[] = [];
  // The parser calls back at once for bytes that are in memory.
  new Parser({
    strict: true,
    filter: (_, entry) => "type" in entry && entry.type.endsWith("File"),
    onReadEntry(entry) {
      // Helm drops the first part of each path, whatever it is, and takes either kind of slash.
      const parts = entry.path.split(/[/\\]/).slice(1);
      const path = parts.filter((part) => !/^\.?$/.test(part)).join("/");
      const chunks: Buffer[] = [];
      entry.on("data", (chunk) => chunks.push(chunk));
      entry.on("end", () => path !== "" && entries.push([path, Buffer.concat(chunks)]));
    },
  }).end(gunzipSync(archive, { maxOutputLength: LARGEST }));
  return entries;
}

const BLOCK = 512;

/** The reverse of `entriesOf`. The library's own packer reads only from a disk. */
export function archiveOf(entries: readonly ArchiveEntry[]): Buffer {
  const blocks = entries.flatMap(([inner, content]) => {
    const [path, head] = [`chart/${inner}`, Buffer.alloc(BLOCK)];
    const isLong = new Header({ path, type: "File", size: content.length, mode: 0o644 }).encode(head);
    const padding = Buffer.alloc((BLOCK - (content.length % BLOCK)) % BLOCK);
    return [...(isLong ? [new Pax({ path }).encode()] : []), head, content, padding];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: 0 });
}

export const asChartFiles = (files: Iterable<readonly [string, string]>): ChartFiles =>
  new Map([...files].map(([path, text]) => [path, Buffer.from(text)]));
