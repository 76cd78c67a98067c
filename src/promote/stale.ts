// A commit's dist/ is stale when nobody rendered its config: after a bot's commit, or a merge of two rendered branches.
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import { shortRevision } from "../argocd/revisions.js";
import { InputError, UsageError } from "../base/errors.js";
import { Project } from "../base/project.js";
import { withScratchFolder } from "../base/scratch.js";
import { compileChanged } from "../compile/changed.js";
import { compareFolder } from "../compile/publish/compare.js";
import type { Cluster } from "../model/cluster.js";
import { isAppFile, isSyncAid, scopeOf } from "../model/layout.js";
import { parseSelection } from "../model/selection.js";
import type { Rollout } from "./rollout.js";

/** What today's fleetc makes of a commit. */
interface Rebuilt {
  /** Whether that is what the commit holds. */
  readonly isCurrent: boolean;
  /** Equal for two commits that compile to the same. */
  readonly outcome: string;
}

export async function refuseStaleOutput(
  rollout: Rollout,
  moving: readonly Cluster[],
  commit: string,
): Promise<void> {
  const { history } = rollout;
  const rebuilt = await rebuild(rollout, moving, commit);
  if (rebuilt.isCurrent) return;

  // Another release of fleetc may have rendered it. The commit that last rendered before it shows whether one did.
  const [latest, beforeThat] = await history.outputCommits(commit, 2);
  const previous = latest === commit ? beforeThat : latest;
  const earlier = previous === undefined ? undefined : await rebuild(rollout, moving, previous);
  const isStale =
    earlier !== undefined &&
    (earlier.isCurrent || (latest !== commit && earlier.outcome !== rebuilt.outcome));
  if (!isStale) return;

  const renderer = await history.nextOutputCommit(commit);
  throw InputError.of(
    undefined,
    `${shortRevision(commit)} has a stale dist/, so clusters would not get what its config says`,
    renderer === undefined
      ? "Nothing was changed. No later commit has rendered it yet. Run `fleetc push`, and promote the commit that it makes."
      : `Nothing was changed. Promote ${shortRevision(renderer)}, which rendered it.`,
  );
}

async function rebuild(
  { project, history, app }: Rollout,
  moving: readonly Cluster[],
  commit: string,
): Promise<Rebuilt> {
  const only = moving.map(({ id }) => parseSelection(id));
  // A pin decides what a cluster's apps read, and nothing else.
  const isPinned = (path: string) => {
    const scope = scopeOf(path);
    if (scope.area === "chart") return app === undefined || scope.app.split(".")[0] === app;
    const isRead = scope.area === "manifests" || scope.area === "values" || isAppFile(path);
    return isRead && !isSyncAid(path) && (app === undefined || scope.app === app);
  };
  return withScratchFolder(async (folder) => {
    const root = await history.checkOut(commit, folder);
    shareInstalled(project, root, folder);
    try {
      const output = join(root, "dist");
      const compiled = await compileChanged(new Project(root), { only, output, allowCrlf: true });
      const { edited, missing, extra } = compareFolder(compiled, only);
      const { files } = compiled;
      const contents = [...files.keys()]
        .filter(isPinned)
        .map((path) => [path, files.blobId?.(path) ?? files.get(path)]);
      return {
        isCurrent: ![...edited, ...missing, ...extra].some(isPinned),
        outcome: JSON.stringify(contents),
      };
    } catch (thrown) {
      if (!(thrown instanceof InputError || thrown instanceof UsageError)) throw thrown;
      return { isCurrent: false, outcome: "refused" };
    }
  });
}

/** Gives a checkout the project's cache, and the packages that are installed in or above the project. */
function shareInstalled(project: Project, root: string, top: string): void {
  const link = (from: string, to: string) => {
    if (existsSync(from) && !existsSync(to)) symlinkSync(from, to, "junction");
  };
  mkdirSync(root, { recursive: true });
  link(project.cache.root, join(root, ".fleetc"));
  for (let up = "."; join(root, up).startsWith(top); up = posix.join(up, ".."))
    link(project.absolute(join(up, "node_modules")), join(root, up, "node_modules"));
}
