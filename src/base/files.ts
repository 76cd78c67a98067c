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
  /** Set where `blobIdOf` a file is known without reading it. */
  readonly blobId?: (path: string) => string | undefined;
}

/** A file's text, or a function that prints it when it is read, so that a large fleet's is never all in memory. */
export type Content = string | (() => string);

export function filesOf(contents: ReadonlyMap<string, Content>, blobId?: Files["blobId"]): Files {
  const read = (content: Content = "") => (typeof content === "string" ? content : content());
  return lazyFiles(contents, (path) => read(contents.get(path)), blobId);
}

/** The files at some paths, each of which is read when it is asked for. */
export function lazyFiles(
  paths: Pick<Files, "size" | "keys" | "has">,
  read: (path: string) => string | undefined,
  blobId?: Files["blobId"],
): Files {
  return {
    blobId,
    size: paths.size,
    keys: () => paths.keys(),
    has: (path) => paths.has(path),
    get: (path) => (paths.has(path) ? read(path) : undefined),
    *[Symbol.iterator]() {
      for (const path of paths.keys()) yield [path, read(path) ?? ""];
    },
  };
}

/** Those of some files that are wanted. None is read yet. */
export function someFiles(files: Files, isWanted: (path: string) => boolean): Files {
  return lazyFiles(new Set([...files.keys()].filter(isWanted)), (path) => files.get(path), files.blobId);
}

/** Some files, with others added or put in their place. None is read yet. */
export function withFiles(files: Files, others: Files): Files {
  const holder = (path: string) => (others.has(path) ? others : files);
  const paths = new Set([...files.keys(), ...others.keys()]);
  return lazyFiles(
    paths,
    (path) => holder(path).get(path),
    (path) => holder(path).blobId?.(path),
  );
}

/** Whether two trees have the same content at a path, or both lack it. */
export function isSameFile(one: Files, other: Files, path: string): boolean {
  if (!one.has(path) || !other.has(path)) return one.has(path) === other.has(path);
  const id = one.blobId?.(path);
  return (id !== undefined && id === other.blobId?.(path)) || one.get(path) === other.get(path);
}

/**
 * The paths of everything but folders below `root`. None when it does not exist.
 * A folder for which `isClosed` holds is not entered, and is listed itself, with a slash at its end.
 * `within` is such a folder, at which the listing starts.
 */
export function listFiles(root: string, isClosed?: (folder: string) => boolean, within = ""): string[] {
  const found: string[] = [];
  const visit = (prefix: string) => {
    for (const item of readdirSync(`${root}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + item.name;
      if (!item.isDirectory()) found.push(path);
      else if (isClosed?.(path)) found.push(`${path}/`);
      else visit(`${path}/`);
    }
  };
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) visit(within);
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

/** The most that Helm loads of a whole chart. */
export const LARGEST_FILE = 100 * 2 ** 20;

/** A file is measured before it is read. One past `most` bytes is refused with the code EFBIG. */
export function readAtMost(path: string, most = LARGEST_FILE): Buffer {
  if (statSync(path).size <= most) return readFileSync(path);
  const message = `${basename(path)} is larger than the limit of ${most / 2 ** 20} MiB`;
  throw Object.assign(new Error(message), { code: "EFBIG" });
}

/** An entry of a folder: its path from where the walk began, and its real path. */
export interface FolderEntry {
  readonly name: string;
  readonly path: string;
  readonly isFolder: boolean;
}

/**
 * The real path of every file below a folder, in order, with links followed. A link that leads nowhere, or in a circle,
 * has none. `.git` is left out, and each entry that `skips`.
 */
export function walkFiles(
  root: string,
  skips?: (entry: FolderEntry) => boolean,
): Map<string, string | undefined> {
  const files = new Map<string, string | undefined>();
  const visit = (prefix: string, real: string, above: readonly string[]) => {
    const items = readdirSync(real, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name));
    for (const item of items) {
      const [name, named] = [prefix + item.name, `${real}/${item.name}`];
      if (item.name === ".git") continue;
      const isLink = item.isSymbolicLink();
      const path = isLink && existsSync(named) ? realpathSync.native(named) : named;
      const stats = !isLink ? item : path === named ? undefined : statSync(path);
      if (stats === undefined || path === real || above.includes(path)) files.set(name, undefined);
      else if (skips?.({ name, path, isFolder: stats.isDirectory() })) continue;
      else if (stats.isDirectory()) visit(`${name}/`, path, [...above, real]);
      else if (stats.isFile()) files.set(name, path);
    }
  };
  visit("", realpathSync.native(root), []);
  return files;
}

/** The bytes of what `walkFiles` finds. */
export function readFiles(root: string, skips?: (entry: FolderEntry) => boolean): Map<string, Buffer> {
  return new Map(
    [...walkFiles(root, skips)].map(([name, path]) => [
      name,
      path === undefined ? BROKEN_LINK : readAtMost(path),
    ]),
  );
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
