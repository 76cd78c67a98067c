import { closeSync, fstatSync, mkdirSync, openSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "./errors.js";
import { once } from "./memo.js";

// The kernel ties this lock to an open file, so it ends with its holder, in whichever container that runs.
// Version 1.6 of the package crashes Node 20.
const locks = once(
  () =>
    createRequire(import.meta.url)("fs-native-extensions") as { tryLock: (descriptor: number) => boolean },
);

/** Waits until nobody else holds the lock at `path`, and resolves to the function that releases it. */
export async function takeLock(path: string, onWait?: () => void): Promise<() => void> {
  for (let tries = 0; ; tries++) {
    const descriptor = tryToTake(path);
    if (descriptor !== undefined) {
      return () => {
        rmSync(path, { force: true });
        closeSync(descriptor);
      };
    }
    if (tries === 0) onWait?.();
    await sleep(50);
  }
}

/** Undefined while another holds the lock, or when one that was ending removed its file just now. */
function tryToTake(path: string): number | undefined {
  let descriptor: number;
  try {
    mkdirSync(dirname(path), { recursive: true });
    descriptor = openSync(path, "a");
  } catch (thrown) {
    if (errorCode(thrown) === "ENOENT") return undefined;
    throw thrown;
  }
  const isLocked = locks().tryLock(descriptor);
  if (isLocked && fstatSync(descriptor).ino === statSync(path, { throwIfNoEntry: false })?.ino)
    return descriptor;
  closeSync(descriptor);
  return undefined;
}
