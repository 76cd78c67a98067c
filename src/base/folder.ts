import { resolve } from "node:path";
import { isWithin } from "./files.js";
import { packagePath } from "./package.js";
import {
  BYTES,
  KIND,
  NAMES,
  PROGRAM_QUESTIONS,
  QUICK_QUESTIONS,
  REAL_PATH,
  summarizeError,
  TREE,
  TREE_DIGEST,
  type FileKind,
  type Read,
  type SomeQuestion,
} from "./questions.js";
import { LIMITS } from "./yaml/limits.js";
import type { YamlNode } from "./yaml/node.js";
import { parseSingleDocument, readText } from "./yaml/read.js";

/** What a question gave or threw. The summary of a program's answer is there once `settled` is. */
export interface Reply {
  readonly answer: () => unknown;
  summary: string;
  readonly settled?: Promise<unknown>;
}

/** Reads the files below a path, and records each question with its answer, absent files included. */
export class Folder {
  private readonly recorded = new Map<string, { question: string; parameters: string[]; reply: Reply }>();

  /** `root` is absolute. Every other path is relative to it, and may lead out of it. */
  constructor(readonly root: string) {}

  get reads(): readonly Read[] {
    return [...this.recorded.values()].map(({ question, parameters, reply }) => [
      question,
      parameters,
      reply.summary,
    ]);
  }

  /** The only way to the disk, the environment and other programs. */
  ask<Asked extends SomeQuestion>(question: Asked, ...parameters: string[]): ReturnType<Asked["ask"]> {
    const key = [question.name, ...parameters].join("\0");
    const reply = this.replyTo(question, parameters);
    this.recorded.set(key, { question: question.name, parameters, reply });
    return reply.answer() as ReturnType<Asked["ask"]>;
  }

  /** Whether the answers that need no other program are still those of an earlier record. */
  hasSameFiles(reads: readonly Read[]): boolean {
    return reads.every(([name, parameters, summary]) => {
      const question = QUICK_QUESTIONS.get(name);
      return question === undefined || this.replyTo(question, parameters).summary === summary;
    });
  }

  /** The same for the answers of other programs. */
  async hasSamePrograms(reads: readonly Read[]): Promise<boolean> {
    const verdicts = reads
      .filter(([name]) => !QUICK_QUESTIONS.has(name))
      .map(async ([name, parameters, summary]) => {
        const question = PROGRAM_QUESTIONS.get(name);
        const reply = question && this.replyTo(question, parameters);
        await reply?.settled;
        return reply?.summary === summary;
      });
    return (await Promise.all(verdicts)).every(Boolean);
  }

  protected answerTo(question: SomeQuestion, parameters: readonly string[]): unknown {
    return question.ask(this.root, ...parameters);
  }

  protected replyTo(question: SomeQuestion, parameters: readonly string[]): Reply {
    try {
      const answer = this.answerTo(question, parameters);
      if (!(answer instanceof Promise))
        return { answer: () => answer, summary: question.summarize(answer as never) };
      const reply: Reply = {
        answer: () => answer,
        summary: "pending",
        settled: answer
          .then((given) => question.summarize(given as never), summarizeError)
          .then((summary) => (reply.summary = summary)),
      };
      return reply;
    } catch (thrown) {
      const answer = () => {
        throw thrown;
      };
      return { answer, summary: summarizeError(thrown) };
    }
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

  /** Every file of a chart that its .helmignore does not hide, in order, with links followed. */
  tree(path: string): ReadonlyMap<string, Buffer> {
    return this.ask(TREE, path, ...this.leftOutOf(path));
  }

  /** A digest of every file below a folder. */
  treeDigest(path: string): string {
    return this.ask(TREE_DIGEST, path, ...this.leftOutOf(path));
  }

  private leftOutOf(path: string): string[] {
    return this.unreadPaths().filter((one) => isWithin(this.absolute(path), this.absolute(one)));
  }

  /** What is in no tree. */
  protected unreadPaths(): string[] {
    return [];
  }

  /** A user's text file, however it was saved. `file` is its name in messages. */
  text(path: string, file = path, limits = LIMITS): string {
    return readText(path, file, limits, (_, most) => this.ask(BYTES, path, String(most)));
  }

  /** A YAML file of at most one document. */
  document(path: string, file = path): YamlNode | undefined {
    return parseSingleDocument(this.text(path, file), file);
  }
}

/** The files that ship with fleetc. They are a part of its version, and of no project's record. */
export const PACKAGE = new Folder(packagePath(""));
