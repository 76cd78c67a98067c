// Temporary folders, which go when their work is done, also if this process is interrupted.
import { mkdtempSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errorCode, errorMessage, InputError } from "./errors.js";
import { cleanUpAtExit } from "./programs.js";

const REMOVAL = { recursive: true, force: true, maxRetries: 3 };

/** An empty folder, which lasts until `remove` is called or this process ends. */
export function scratchFolder(): { folder: string; remove: () => void } {
  try {
    const folder = mkdtempSync(join(tmpdir(), "fleetc-"));
    const finish = cleanUpAtExit(() => rmSync(folder, REMOVAL));
    return { folder, remove: () => void rm(folder, REMOVAL).then(finish, finish) };
  } catch (thrown) {
    throw scratchError(
      errorCode(thrown) === "ENOENT" ? "does not exist" : `cannot be written (${errorCode(thrown) ?? ""})`,
    );
  }
}

/** Lends `work` an empty folder. */
export async function withScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const { folder, remove } = scratchFolder();
  try {
    return await work(folder);
  } catch (thrown) {
    throw withRealCause(thrown);
  } finally {
    remove();
  }
}

/** The next region often wants the same folder. */
const IDLE_MILLISECONDS = 5000;

/** Makes a lender of a folder that `fill` prepares once for all who use it at about the same time. */
export function sharedScratchFolder(fill: (folder: string) => void | Promise<void>) {
  let shared: { remove: () => void; ready: Promise<string> } | undefined;
  let users = 0;
  let idle: NodeJS.Timeout | undefined;

  function open(): Promise<string> {
    if (shared === undefined) {
      const { folder, remove } = scratchFolder();
      shared = {
        remove,
        ready: Promise.resolve(folder)
          .then(fill)
          .then(() => folder),
      };
    }
    return shared.ready;
  }

  function close(): void {
    shared?.remove();
    shared = undefined;
  }

  /** The folder is made when `work` first opens it. */
  return async <Result>(work: (opened: typeof open) => Promise<Result>): Promise<Result> => {
    users++;
    clearTimeout(idle);
    try {
      return await work(open);
    } catch (thrown) {
      throw withRealCause(thrown);
    } finally {
      if (--users === 0) idle = setTimeout(close, IDLE_MILLISECONDS).unref();
    }
  };
}

/** A full disk shows in the words of whichever program met it. */
function withRealCause(thrown: unknown): unknown {
  return /no space left on device|quota exceeded/i.test(errorMessage(thrown))
    ? scratchError("is full")
    : thrown;
}

function scratchError(fact: string): InputError {
  return InputError.of(
    undefined,
    `the temporary folder ${tmpdir()} ${fact}`,
    "Set TMPDIR to a folder that has room.",
  );
}
