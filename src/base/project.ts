import { posix, relative, resolve } from "node:path";
import { Cache } from "./cache.js";
import { isWithin } from "./files.js";
import { Folder } from "./folder.js";
import { parseCached } from "./yaml/cached.js";
import type { YamlNode } from "./yaml/node.js";

/**
 * The one door to a project. All that a compile depends on is asked through it, so its record says whether the last
 * run still holds, and what `--watch` must watch. It serves one run, since stages remember what it answered.
 */
export class Project extends Folder {
  readonly cache: Cache;
  /** Set once code of the user's has run that may read something unseen. */
  hasUnknownReads = false;

  /** `drafts` are read in place of some files, by their paths within the project. In a folder's tree they can also add a file, or remove one with `undefined`. */
  constructor(
    root: string,
    private readonly drafts: ReadonlyMap<string, Buffer | undefined> = new Map(),
  ) {
    super(resolve(root));
    const chosen = process.env.FLEETC_CACHE;
    this.cache = new Cache(chosen ? resolve(chosen) : this.absolute(".fleetc"));
  }

  override bytes(path: string): Buffer {
    return this.drafts.get(path) ?? super.bytes(path);
  }

  override document(path: string, file = path): YamlNode | undefined {
    return parseCached(this.cache, this.text(path, file), file);
  }

  /** A chart at the project's root does not take in what a run writes, or fleetc itself. */
  override tree(path: string): ReadonlyMap<string, Buffer> {
    const written = ["dist", "fleetc.lock", ".cdk8s", "node_modules", relative(this.root, this.cache.root)];
    const files = super.tree(
      path,
      written.filter((one) => isWithin(this.absolute(path), this.absolute(one))),
    );
    if (this.drafts.size === 0) return files;
    const drafted = new Map(files);
    for (const [name, bytes] of this.drafts) {
      const file = posix.relative(posix.join(this.root, path), posix.join(this.root, name));
      if (file.startsWith("../")) continue;
      if (bytes) drafted.set(file, bytes);
      else drafted.delete(file);
    }
    return drafted;
  }
}

/** A path gets a new `Project`, which has read nothing yet. */
export function openProject(project: Project | string): Project {
  return typeof project === "string" ? new Project(project) : project;
}
