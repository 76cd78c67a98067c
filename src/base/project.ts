import { posix, relative, resolve } from "node:path";
import { Cache } from "./cache.js";
import { digestOfInput } from "./digest.js";
import { Folder, type Reply } from "./folder.js";
import { byIdentity, entry } from "./memo.js";
import { BYTES, TREE, type Read, type SomeQuestion } from "./questions.js";
import { parseCached } from "./yaml/cached.js";
import type { YamlNode } from "./yaml/node.js";

/** The new content of files, by their paths within the project. `undefined` removes a file. */
export type FileEdits = ReadonlyMap<string, Buffer | undefined>;

/**
 * The one door to a project. All that a compile depends on is asked through it, so its record says whether an earlier
 * result still holds, and what `--watch` must watch. It serves one run.
 */
export class Project extends Folder {
  readonly cache: Cache;
  /** The project that this one was forked from, or else itself. */
  readonly origin: Project;
  private readonly included = new Set<Project>();
  private readonly repliesToForks = new Map<string, Reply>();
  private isIncomplete = false;

  /** `drafts` are read in place of some files. In a chart's tree they can also add a file, or remove one. */
  constructor(
    root: string,
    readonly drafts: FileEdits = new Map(),
    origin?: Project,
  ) {
    super(resolve(root));
    this.origin = origin ?? this;
    const chosen = process.env.FLEETC_CACHE;
    this.cache = origin?.cache ?? new Cache(chosen ? resolve(chosen) : this.absolute(".fleetc"));
  }

  /** The same project with an empty record. All forks get the same answer to a question, and it is asked once. */
  fork(): Project {
    return new Project(this.root, this.drafts, this.origin);
  }

  /** What `other` has read, and goes on to read, counts for this project too. */
  include(other: Project): void {
    this.included.add(other);
  }

  /** Notes that something was read which cannot be asked again, such as the clock. */
  noteUnknownRead(): void {
    this.isIncomplete = true;
  }

  get hasUnknownReads(): boolean {
    return this.withIncluded().some((one) => one.isIncomplete);
  }

  override get reads(): readonly Read[] {
    const all = this.withIncluded().flatMap((one) => one.ownReads());
    return [...new Map(all.map((read) => [[read[0], ...read[1]].join("\0"), read])).values()];
  }

  private ownReads(): readonly Read[] {
    return super.reads;
  }

  private withIncluded(): Project[] {
    const all = new Set<Project>([this]);
    for (const one of all) for (const other of one.included) all.add(other);
    return [...all];
  }

  protected override replyTo(question: SomeQuestion, parameters: readonly string[]): Reply {
    const ask = () => super.replyTo(question, parameters);
    if (this.origin === this) return ask();
    return entry(this.origin.repliesToForks, [question.name, ...parameters].join("\0"), ask);
  }

  protected override answerTo(question: SomeQuestion, parameters: readonly string[]): unknown {
    const [path = ""] = parameters;
    const draft = question === BYTES ? this.drafts.get(path) : undefined;
    const answer = draft ?? super.answerTo(question, parameters);
    return question === TREE && this.drafts.size > 0
      ? this.withDrafts(path, answer as Map<string, Buffer>)
      : answer;
  }

  private withDrafts(folder: string, files: ReadonlyMap<string, Buffer>): Map<string, Buffer> {
    const drafted = new Map(files);
    for (const [name, bytes] of this.drafts) {
      const file = posix.relative(posix.join(this.root, folder), posix.join(this.root, name));
      if (file.startsWith("../")) continue;
      if (bytes) drafted.set(file, bytes);
      else drafted.delete(file);
    }
    return drafted;
  }

  override document(path: string, file = path): YamlNode | undefined {
    return parseCached(this.cache, this.text(path, file), file);
  }

  /** A file of values, as Helm would read it. */
  valuesFile(path: string): YamlNode | undefined {
    return parseCached(this.cache, this.text(path), path, true);
  }

  /** A chart at the project's root does not take in what a run writes, or fleetc itself. */
  protected override unreadPaths(): string[] {
    return ["dist", "fleetc.lock", ".cdk8s", "node_modules", relative(this.root, this.cache.root)];
  }
}

/** A path gets a new `Project`, which has read nothing yet. */
export function openProject(project: Project | string): Project {
  return typeof project === "string" ? new Project(project) : project;
}

interface SharedRun<Result> {
  readonly reader: Project;
  done?: { readonly result: Result };
}

/**
 * For work that regions have in common. The step runs once in a run for each input, and what it reads counts for every
 * project that asks for it. Call this at the top level of a file.
 */
export function sharedStep<Input extends unknown[], Result>(
  step: (project: Project, ...input: Input) => Result,
) {
  const runsIn = byIdentity<Project, Map<string, SharedRun<Result>>>(() => new Map());
  return (project: Project, ...input: Input): Result => {
    const run = entry(runsIn(project.origin), digestOfInput(input), (): SharedRun<Result> => ({
      reader: project.fork(),
    }));
    project.include(run.reader);
    run.done ??= { result: step(run.reader, ...input) };
    return run.done.result;
  };
}
