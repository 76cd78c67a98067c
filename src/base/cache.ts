// Results, stored under the digest of all that they depend on. No key holds a path or a time, so a cache can move.
import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { digestOf, digestOfInput, memoised } from "./digest.js";
import { errorCode } from "./errors.js";
import { takeLock } from "./file-lock.js";
import { listFiles } from "./files.js";
import { once } from "./memo.js";
import { packagePath } from "./package.js";

/** The command line sets these, for the whole process. */
export const caching: {
  enabled: boolean;
  mayCreate: boolean;
  mostBytes: number;
  /** In a worker, the folder in which the run's workers claim the entries that they are making. */
  claims?: string;
} = { enabled: true, mayCreate: true, mostBytes: 1024 * 2 ** 20 };

/** Stands for this very build of fleetc, with its schemas, its charts and the versions of its libraries. */
const ownVersion = once(() => {
  const isBundled = !import.meta.url.endsWith(".ts");
  const paths = [...(isBundled ? [] : ["src"]), "imports", "schemas", "charts"].flatMap((folder) =>
    listFiles(packagePath(folder)).map((path) => `${folder}/${path}`),
  );
  const own = [
    "package.json",
    ...(isBundled ? ["lib/cli/bundle.js.sha256"] : []),
    ...paths.filter((path) => !/^imports.*\.ts$/.test(path)).sort(),
  ].map(packagePath);
  const { resolve: locate } = createRequire(import.meta.url);
  const libraries = ["cdk8s", "cdk8s-plus-28", "constructs", "zod"].map((name) =>
    locate(`${name}/package.json`),
  );
  return digestOfInput([...own, ...libraries].map((path) => digestOf(readFileSync(path))));
});

const CHECKSUM_BYTES = 4;
const AN_HOUR = 3_600_000;

/** The file `tally` grows by one byte for each KiB that is stored. So a run knows the cache's size without listing it. */
const TALLIED_BYTES = 1024;

/** A full cache is cut to this share of its limit, so that the next runs need not list it again. */
const KEPT_SHARE = 0.9;

/** A folder of entries. Steps reach it through `cachedData`, `cachedBytes` and `cachedObjects`. */
export class Cache {
  private readonly folder: string;
  private readonly tally: string;
  private readonly now = new Date();
  private hasGrown = false;

  constructor(readonly root: string) {
    this.folder = join(root, "entries");
    this.tally = join(this.folder, "tally");
  }

  /** Undefined for an entry that is missing or damaged. `key` is a digest. */
  get(key: string): Buffer | undefined {
    if (!caching.enabled) return undefined;
    const path = `${this.folder}/${key}`;
    return ifPossible(() => {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats === undefined) return undefined;
      const stored = readFileSync(path);
      const content = stored.subarray(CHECKSUM_BYTES);
      if (content.length === 0 || stored.readUInt32LE() !== crc32(content)) return undefined;
      // The time says which entries to drop first.
      if (this.now.getTime() - stats.mtimeMs > AN_HOUR)
        ifPossible(() => utimesSync(path, this.now, this.now));
      return content;
    });
  }

  /** An entry is a checksum and its content. Archives are compressed already, and the rest is read at every run. */
  put(key: string, content: Buffer | string): void {
    if (!caching.enabled || !(caching.mayCreate || existsSync(this.root))) return;
    ifPossible(() => {
      if (!this.hasGrown) {
        mkdirSync(this.folder, { recursive: true });
        writeFileSync(join(this.folder, ".gitignore"), "*\n");
      }
      // An entry appears whole or not at all, whatever other runs do, so no lock is needed.
      const draft = `${this.folder}/${randomUUID()}`;
      const stored = Buffer.concat([
        Buffer.alloc(CHECKSUM_BYTES),
        typeof content === "string" ? Buffer.from(content) : content,
      ]);
      stored.writeUInt32LE(crc32(stored.subarray(CHECKSUM_BYTES)));
      writeFileSync(draft, stored);
      renameSync(draft, `${this.folder}/${key}`);
      appendFileSync(this.tally, Buffer.alloc(Math.ceil(stored.length / TALLIED_BYTES)));
      this.hasGrown = true;
    });
  }

  /** What `find` finds, or else what `make` makes and stores. Workers that want one entry make it once between them. */
  async findOrMake<Result>(
    key: string,
    find: () => Result | undefined,
    make: () => Promise<Result>,
  ): Promise<Result> {
    const found = find();
    if (found !== undefined || caching.claims === undefined) return found ?? make();
    const release = await takeLock(join(caching.claims, key));
    try {
      return find() ?? (await make());
    } finally {
      release();
    }
  }

  /** Drops the entries that have gone unused the longest, until the cache is within its limit. */
  trim(): void {
    const tallied = ifPossible(() => statSync(this.tally).size * TALLIED_BYTES) ?? 0;
    if (!this.hasGrown || tallied <= caching.mostBytes) return;
    const entries = (ifPossible(() => readdirSync(this.folder)) ?? [])
      .filter((name) => /^[\da-f-]{36,}$/.test(name))
      .flatMap((name) => {
        const path = `${this.folder}/${name}`;
        const stats = ifPossible(() => statSync(path));
        return stats ? [{ path, size: stats.size, used: stats.mtimeMs }] : [];
      });
    let total = 0;
    let kept = 0;
    for (const { path, size } of entries.sort((a, b) => b.used - a.used)) {
      total += size;
      if (total <= KEPT_SHARE * caching.mostBytes) kept = total;
      else ifPossible(() => rmSync(path));
    }
    ifPossible(() => truncateSync(this.tally, Math.ceil(kept / TALLIED_BYTES)));
  }
}

/** The key of what fleetc's own code makes of an input. */
export function cacheKey(name: string, input: unknown): string {
  return digestOfInput([ownVersion(), name, input]);
}

/**
 * Caches a step that gives plain data. The result has been through JSON, whether or not it was stored.
 * Call this at the top level of a file, so that the step can see nothing but its input.
 */
export function cachedData<Input, Data>(name: string, step: (input: Input, cache: Cache) => Data) {
  return (cache: Cache, input: Input): Data => {
    const key = cacheKey(name, input);
    let stored = cache.get(key)?.toString();
    if (stored === undefined) cache.put(key, (stored = JSON.stringify({ data: step(input, cache) })));
    return (JSON.parse(stored) as { data: Data }).data;
  };
}

/** As `cachedData`, for bytes that another program makes. They outlast an upgrade of fleetc. A failure is not stored. */
export function cachedBytes<Input>(name: string, step: (input: Input) => Promise<Buffer>) {
  const keyOf = (input: Input) => digestOfInput([name, input]);
  const renew = memoised(async (cache: Cache, input: Input) => {
    const content = await step(input);
    cache.put(keyOf(input), content);
    return content;
  });
  const load = memoised((cache: Cache, input: Input) => {
    const key = keyOf(input);
    return cache.findOrMake(
      key,
      () => cache.get(key),
      () => renew(cache, input),
    );
  });
  return Object.assign(load, {
    /** Runs the step whatever is stored, once in a run. */
    renew,
    /** Stores what the step is known to give. */
    seed: (cache: Cache, input: Input, content: Buffer) => cache.put(keyOf(input), content),
  });
}

/** A cache that cannot be read or written, as in a read-only checkout, only makes a run slower. */
function ifPossible<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}
