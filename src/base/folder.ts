import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode, errorMessage, InputError } from "./errors.js";
import { realPathOf } from "./files.js";
import { packagePath } from "./package.js";
import {
  BYTES,
  KIND,
  NAMES,
  REAL_PATH,
  summarizeError,
  TREE,
  type FileKind,
  type Question,
  type Read,
} from "./questions.js";
import { LIMITS } from "./yaml/limits.js";
import type { YamlNode } from "./yaml/node.js";
import { parseSingleDocument, readText } from "./yaml/read.js";

export interface PendingWrite {
  commit(): void;
  /** Does nothing after `commit`. */
  discard(): void;
}

/** Reads the files below a path, and records each question with its answer, absent files included. */
export class Folder {
  private readonly recorded = new Map<string, Read>();

  /** `root` is absolute. Every other path is relative to it, and may lead out of it. */
  constructor(readonly root: string) {}

  get reads(): readonly Read[] {
    return [...this.recorded.values()];
  }

  /** The only way to the disk and to other programs. */
  ask<Answer>(question: Question<Answer>, ...parameters: string[]): Answer {
    const key = [question.name, ...parameters].join("\0");
    const record = (summary: string) => {
      // A file that changed during the run matches no later answer.
      const isSteady = (this.recorded.get(key)?.[2] ?? summary) === summary;
      this.recorded.set(key, [question.name, parameters, isSteady ? summary : "changed"]);
    };
    const [answered, failed] = [
      (answer: unknown) => record(question.summarize(answer as Awaited<Answer>)),
      (thrown: unknown) => record(summarizeError(thrown)),
    ];
    try {
      const answer = question.ask(this.root, ...parameters);
      if (answer instanceof Promise) answer.then(answered, failed);
      else answered(answer);
      return answer;
    } catch (thrown) {
      failed(thrown);
      throw thrown;
    }
  }

  /**
   * Gets ready to replace a file, or to remove it. All that can fail for want of space happens here, and `commit` is
   * one rename. A link is written through, but removed itself. The record then has the file as it is now.
   */
  prepareWrite(path: string, content: string | Buffer | undefined): PendingWrite {
    const target = realPathOf(this.absolute(path));
    const draft = join(dirname(target), `.${basename(target)}.${process.pid}.fleetc`);
    const discard = () => rmSync(draft, { force: true });
    try {
      writeFileSync(draft, content ?? "");
      if (existsSync(target)) {
        accessSync(target, constants.W_OK);
        chmodSync(draft, statSync(target).mode);
      }
    } catch (thrown) {
      discard();
      const remedy = "Nothing was changed. Check the free space and the permissions there, then run again.";
      throw InputError.of(
        undefined,
        `cannot write ${path} (${errorCode(thrown) ?? errorMessage(thrown)})`,
        remedy,
      );
    }
    const commit = () => {
      if (content === undefined) rmSync(this.absolute(path), { force: true });
      else renameSync(draft, target);
      discard();
      for (const question of [KIND, BYTES]) this.recorded.delete([question.name, path].join("\0"));
      if (this.kind(path) === "file") this.bytes(path);
    };
    return { commit, discard };
  }

  absolute(path: string): string {
    return resolve(this.root, path);
  }

  /** Follows links. */
  kind(path: string): FileKind {
    return this.ask(KIND, path);
  }

  has(path: string): boolean {
    return this.kind(path) !== "absent";
  }

  /** The names in a folder, in order. None if it is no folder. */
  names(path: string): string[] {
    return this.kind(path) === "folder" ? this.ask(NAMES, path) : [];
  }

  realPath(path: string): string {
    return this.ask(REAL_PATH, path);
  }

  bytes(path: string): Buffer {
    return this.ask(BYTES, path);
  }

  /** Every file below a folder, in order, with links followed. */
  tree(path: string, skipped: readonly string[] = []): ReadonlyMap<string, Buffer> {
    return this.ask(TREE, path, ...skipped);
  }

  /** A user's text file, however it was saved. `file` is its name in messages. */
  text(path: string, file = path, limits = LIMITS): string {
    // A file that is missing or too large is not read, and must be in the record all the same.
    this.kind(path);
    return readText(this.absolute(path), file, limits, () => this.bytes(path));
  }

  /** A YAML file of at most one document. */
  document(path: string, file = path): YamlNode | undefined {
    return parseSingleDocument(this.text(path, file), file);
  }
}

/** The files that ship with fleetc. They are a part of its version, and of no project's record. */
export const PACKAGE = new Folder(packagePath(""));
