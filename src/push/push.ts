// Commits what a step writes, and pushes it. If someone pushes first, the step runs again on top of their commit.
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../base/errors.js";
import { cleanUpAtExit } from "../base/programs.js";
import { Project } from "../base/project.js";
import { listSome } from "../base/text.js";
import { LOCK_FILE } from "../config/lock.js";
import { isForeign } from "../model/layout.js";
import type { EditResult } from "../promote/drafts.js";
import { Clone, gitFailure, type CloneState, type Upstream } from "./clone.js";
import { commitMessage } from "./message.js";

export interface StepResult extends EditResult {
  /** The files that it edited, beside dist/ and the lock. */
  readonly edited: readonly string[];
  /** The first line of its commit. */
  readonly subject?: string;
}

/** Writes a project's files. A loss is measured from `base`, which is what the clusters have. */
export type PushStep = (project: Project, base: string | undefined) => Promise<StepResult>;

export interface PushOptions extends Partial<Upstream> {
  readonly onRetry?: () => void;
}

const OUTPUT = ["dist", LOCK_FILE];

const isOutput = (path: string) =>
  path === LOCK_FILE || (path.startsWith("dist/") && !isForeign(path.slice("dist/".length)));

/** A race is lost only because someone else has won one, so many tries are no sign of a fault. */
const MOST_TRIES = 100;

/** A server that is busy with another push says so. */
const IS_BUSY = /cannot lock ref|failed to (?:update|lock)|incorrect old value/;

/** If it fails or is interrupted, the clone is as it was. */
export async function pushWith(root: string, options: PushOptions, step: PushStep): Promise<EditResult> {
  const clone = new Clone(root);
  const upstream = clone.upstream(options);
  const found = stateOf(clone);
  const edited = new Set<string>();
  const written = () => clone.changedPaths().filter((path) => isOutput(path) || edited.has(path));
  let isPushed = false;
  const finish = cleanUpAtExit(() => {
    if (!isPushed) clone.restore(found, written());
  });

  /** Takes back the last try, and puts the clone's own commits on top of the remote's. */
  function moveTo(tip: string): void {
    if (clone.brings(tip, found.head, PACKAGES)) throw needsInstall(upstream);
    const start = clone.isAncestor(found.head, tip) ? tip : found.head;
    clone.restore({ head: start, index: start, files: start }, written());
    if (start !== tip) clone.rebase(tip, upstream);
  }

  async function commitOnce(tip: string | undefined): Promise<StepResult> {
    const result = await step(new Project(root), tip);
    for (const path of result.edited) edited.add(path);
    const paths = written();
    clone.stage(paths);
    if (clone.changedPaths().some((path) => paths.includes(path)))
      clone.commit(commitMessage(result.subject, result.diff, clone.commitsSince(OUTPUT)));
    return result;
  }

  try {
    let tip = await clone.fetch(upstream);
    if (tip !== undefined && !clone.isAncestor(tip, found.head)) moveTo(tip);
    for (let tries = 1; ; tries++) {
      const started = performance.now();
      const result = await commitOnce(tip);
      const refusal = clone.head === tip ? undefined : await clone.push(upstream);
      isPushed = refusal === undefined;
      if (refusal === undefined)
        return { ...result, notices: [...result.notices, outcomeOf(clone, tip, upstream)] };

      // Those who lose together would otherwise meet again.
      await sleep(Math.random() * Math.min(tries - 1, 8) * (performance.now() - started));
      const earlier = tip;
      tip = await clone.fetch(upstream);
      const isRace = tip !== earlier || (IS_BUSY.test(refusal) && tries < 10);
      if (tip === undefined || !isRace || tries === MOST_TRIES)
        throw gitFailure(`${upstream.remote} refused the push to ${upstream.branch}`, refusal);
      options.onRetry?.();
      moveTo(tip);
    }
  } finally {
    finish();
  }
}

/** Throws if the clone has changes that are not fleetc's. An earlier `synth` may have written the output. */
function stateOf(clone: Clone): CloneState {
  const changed = clone.changedPaths();
  const others = changed.filter((path) => !isOutput(path));
  if (others.length > 0) {
    const remedy = "Commit, remove or ignore them. dist/ must follow from what is committed.";
    throw InputError.of(
      undefined,
      `the clone has changes that are not committed: ${listSome(others)}`,
      remedy,
    );
  }
  const index = clone.stage([]);
  return { head: clone.head, index, files: clone.stage(changed) };
}

/** These may name another fleetc than the one that runs. */
const PACKAGES = ["package.json", "package-lock.json"];

function needsInstall({ remote, branch }: Upstream): InputError {
  const remedy = "Nothing was pushed. Pull, run `npm ci`, and then run this again.";
  return InputError.of(undefined, `${remote}/${branch} has other packages than this clone`, remedy);
}

function outcomeOf({ head }: Clone, tip: string | undefined, { remote, branch }: Upstream): string {
  return head === tip
    ? `${remote}/${branch} is current. Nothing was pushed.`
    : `Pushed ${head.slice(0, 12)} to ${remote}/${branch}.`;
}
