// Changes several of a user's files as one. Each original stays beside its file until the end, so taking an edit back
// is a rename, and needs no free space. A journal lets the next run do that for one that was killed.
import {
  accessSync,
  appendFileSync,
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { digestOf } from "./digest.js";
import { errorCode, InputError } from "./errors.js";
import { readIfPossible, realPathOf } from "./files.js";
import { groupBy } from "./memo.js";
import { cleanUpAtExit } from "./programs.js";

/** One line of the journal. It is written before the change that it describes. */
interface JournalEntry {
  /** From the journal's folder, so that a project may move. */
  readonly file: string;
  /** The digests of what the file held and is to hold. An absent file has "". */
  readonly before: string;
  readonly after: string;
}

const beside = (file: string, use: "new" | "old") => join(dirname(file), `.${basename(file)}.${use}.fleetc`);

const digestAt = (file: string) => (existsSync(file) ? digestOf(readFileSync(file)) : "");

/** Replaces a file whole, or not at all. A link is written through. */
export function replaceFile(path: string, content: string | Buffer): void {
  const file = realPathOf(path);
  const draft = beside(file, "new");
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, content);
    if (existsSync(file)) {
      accessSync(file, constants.W_OK);
      chmodSync(draft, statSync(file).mode);
    }
    renameSync(draft, file);
  } finally {
    if (existsSync(draft)) rmSync(draft);
  }
}

export class Transaction {
  private readonly saved = new Set<string>();
  private undoNow?: () => void;

  /** `root` is the project. Only one run at a time may use a `journal`. */
  constructor(
    private readonly root: string,
    private readonly journal: string,
  ) {}

  /** Without content, the file is removed. If this process ends before `commit`, the edit is taken back. */
  write(path: string, content: Buffer | undefined): void {
    this.undoNow ??= cleanUpAtExit(() => undoUnfinished(this.journal));
    const file = content ? realPathOf(join(this.root, path)) : join(this.root, path);
    try {
      const entry: JournalEntry = {
        file: relative(dirname(this.journal), file),
        before: digestAt(file),
        after: content ? digestOf(content) : "",
      };
      appendFileSync(this.journal, `${JSON.stringify(entry)}\n`);
      if (entry.before !== "" && !this.saved.has(file)) copyFileSync(file, beside(file, "old"));
      this.saved.add(file);
      if (content) replaceFile(file, content);
      else rmSync(file, { force: true });
    } catch (thrown) {
      if (errorCode(thrown) === undefined) throw thrown;
      const remedy = "Nothing was changed. Check the free space and the permissions there, then run again.";
      throw InputError.of(undefined, `cannot write ${path} (${errorCode(thrown) ?? ""})`, remedy);
    }
  }

  commit(): void {
    if (this.saved.size > 0) appendFileSync(this.journal, COMMITTED);
    this.close();
  }

  /** Takes back whatever was not committed. */
  close(): void {
    this.undoNow?.();
    this.undoNow = undefined;
    this.saved.clear();
  }
}

const COMMITTED = "committed\n";

/** Takes back the edits in a journal, unless they were committed, or someone has built on them since. */
export function undoUnfinished(journal: string): void {
  const text = readIfPossible(journal);
  if (text === undefined) return;
  // A line that was cut short describes nothing that happened.
  const entries = (text.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line) as JournalEntry);
  const files = [...groupBy(entries, ({ file }) => join(dirname(journal), file))].map(([file, history]) => ({
    file,
    original: history[0]?.before,
    now: digestAt(file),
    written: history.map(({ after }) => after),
  }));
  const isAbandoned =
    !text.endsWith(COMMITTED) &&
    files.every(({ now, original, written }) => now === original || written.includes(now));
  for (const { file, original, now } of files) {
    if (isAbandoned && now !== original) {
      if (original === "") rmSync(file);
      else renameSync(beside(file, "old"), file);
    }
    for (const leftover of [beside(file, "old"), beside(file, "new")])
      if (existsSync(leftover)) rmSync(leftover);
  }
  rmSync(journal);
}
