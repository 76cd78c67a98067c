import { isUtf8 } from "node:buffer";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { compareText } from "./text.js";

/** A tree of files, by path with `/` between its parts. One that is not text is spelt as `contentOf` does. */
export interface Files extends Iterable<[string, string]> {
  readonly size: number;
  keys(): Iterable<string>;
  has(path: string): boolean;
  get(path: string): string | undefined;
}

/** A file's text, or a function that prints it when it is read, so that a large fleet's is never all in memory. */
export type Content = string | (() => string);

export function filesOf(contents: ReadonlyMap<string, Content>): Files {
  const read = (content: Content) => (typeof content === "string" ? content : content());
  return {
    size: contents.size,
    keys: () => contents.keys(),
    has: (path) => contents.has(path),
    get: (path) => (contents.has(path) ? read(contents.get(path) ?? "") : undefined),
    *[Symbol.iterator]() {
      for (const [path, content] of contents) yield [path, read(content)];
    },
  };
}

/**
 * The paths of everything but folders below `root`. None when it does not exist.
 * A folder for which `isClosed` holds is not entered, and is listed itself, with a slash at its end.
 */
export function listFiles(root: string, isClosed?: (folder: string) => boolean): string[] {
  const found: string[] = [];
  const visit = (prefix: string) => {
    for (const item of readdirSync(`${root}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + item.name;
      if (!item.isDirectory()) found.push(path);
      else if (isClosed?.(path)) found.push(`${path}/`);
      else visit(`${path}/`);
    }
  };
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) visit("");
  return found;
}

/** Bytes as a string: their text, or else a NUL, which no text holds, and base64. */
export function contentOf(bytes: Buffer): string {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : `\0${bytes.toString("base64")}`;
}

export function isBinary(content: string): boolean {
  return content.startsWith("\0");
}

export function bytesOf(content: string): Buffer {
  return isBinary(content) ? Buffer.from(content.slice(1), "base64") : Buffer.from(content);
}

/** Stands for the bytes of a link that leads nowhere, or in a circle. Whether that matters is for Helm to say. */
export const BROKEN_LINK = Buffer.from("\0a broken link");

/** Every file below a folder, in order, with links followed. `.git` is left out, and each real path that `skips`. */
export function readFiles(
  root: string,
  skips: (path: string, isFolder: boolean) => boolean = () => false,
): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const visit = (prefix: string, real: string, above: readonly string[]) => {
    const items = readdirSync(real, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    for (const item of items) {
      const [name, named] = [prefix + item.name, `${real}/${item.name}`];
      if (item.name === ".git") continue;
      const isLink = item.isSymbolicLink();
      const path = isLink && existsSync(named) ? realpathSync.native(named) : named;
      const stats = !isLink ? item : path === named ? undefined : statSync(path);
      if (stats === undefined || path === real || above.includes(path)) files.set(name, BROKEN_LINK);
      else if (skips(path, stats.isDirectory())) continue;
      else if (stats.isDirectory()) visit(`${name}/`, path, [...above, real]);
      else if (stats.isFile()) files.set(name, readFileSync(path));
    }
  };
  visit("", realpathSync.native(root), []);
  return files;
}

/** Writes files below a folder. A commit or an archive can hold a path with `..` in it, and that is left out. */
export function writeFiles(root: string, files: Iterable<readonly [string, Buffer]>): void {
  const made = new Set<string>();
  for (const [path, content] of files) {
    const file = join(root, path);
    if (!file.startsWith(root + sep)) continue;
    if (!made.has(dirname(file))) mkdirSync(dirname(file), { recursive: true });
    made.add(dirname(file));
    if (content === BROKEN_LINK) symlinkSync(`${basename(file)}.missing`, file);
    else writeFileSync(file, content);
  }
}

/** A file's text, or undefined if it cannot be read. */
export function readIfPossible(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/** As many links in a row as Linux follows. */
const MOST_LINKS = 40;

/** Where a path leads once every link is followed, whether or not something is there yet. */
export function realPathOf(path: string, links = 0): string {
  if (existsSync(path)) return realpathSync(path);
  const parent = realPathOf(dirname(path), links);
  const real = join(parent, basename(path));
  const isLink =
    statSync(parent, { throwIfNoEntry: false })?.isDirectory() &&
    lstatSync(real, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink && links < MOST_LINKS ? realPathOf(resolve(parent, readlinkSync(real)), links + 1) : real;
}

/** Whether an absolute path is a folder, or lies below it. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
