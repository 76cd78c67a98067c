import type { Files } from "../base/files.js";
import { Project } from "../base/project.js";
import { withScratchFolder } from "../base/scratch.js";
import type { Scope } from "../model/layout.js";
import { indexOutput, type Sides } from "../model/output.js";
import { covers, type Selection } from "../model/selection.js";
import { releaseRenderer, type ReleaseRenderer } from "../stored/releases.js";
import { compareOutputs } from "./compare.js";
import type { Differences, NewFinding } from "./differences.js";
import { unversionedCharts } from "./helm/charts.js";
import { applyPins, type PinOptions } from "./pins.js";
import { withRenames } from "./renames.js";

export interface DiffOptions extends Pick<PinOptions, "history" | "branchAt" | "isForLosses"> {
  readonly only?: readonly Selection[];
  /** The project whose cache and lock serve Helm. @default - nothing is kept */
  readonly project?: Project;
  /** Hears how many releases have been rendered. */
  readonly progress?: (stage: string) => void;
}

export interface Diff extends Differences {
  readonly sides: Sides;
  readonly selected: (target: string) => boolean;
  /** Only a project has the config that the rules need. */
  readonly findings?: { readonly brought: readonly NewFinding[]; readonly earlier: number };
}

/** What it means for a fleet that its output goes from `before` to `after`. */
export async function diffOutputs(before: Files, after: Files, options: DiffOptions = {}): Promise<Diff> {
  const { only, project } = options;
  if (project === undefined)
    return withScratchFolder((folder) =>
      diffOutputs(before, after, { ...options, project: new Project(folder) }),
    );
  const render = withProgress(releaseRenderer(project), options.progress);
  const sides = withRenames({ before: indexOutput(before), after: indexOutput(after) });
  const selected = (target: string) => covers(only, target.split("/"));
  // An ApplicationSet holds a part of each cluster, and a chart may be installed by any.
  const shared = ({ area, app }: Scope) => area === "chart" || (area === "argocd" && app === "");
  const found = await compareOutputs(sides, (scope) => shared(scope) || selected(scope.target), {
    ...options,
    render,
  });
  const { risks, restarts, warnings, changes } = await applyPins(found, sides, {
    ...options,
    selected,
    render,
  });

  const kept = <Item extends Scope>(items: readonly Item[]) => items.filter(({ target }) => selected(target));
  const diff = {
    risks: kept(risks),
    restarts: kept(restarts),
    warnings: [...kept(warnings), ...unversionedCharts(sides)],
    changes: kept(changes),
  };
  if (sides.before.scopes.size === 0 && diff.changes.length > 0) {
    const message = "the base has no output to compare with, so everything is new";
    diff.warnings.unshift({ area: "other", target: "", app: "", id: "empty-base", message });
  }
  return { ...diff, updates: found.updates, sides, selected };
}

function withProgress(render: ReleaseRenderer, progress: DiffOptions["progress"]): ReleaseRenderer {
  let [asked, done] = [0, 0];
  return async (release) => {
    asked++;
    const objects = await render(release);
    progress?.(`Comparing: ${++done} of ${asked} renders`);
    return objects;
  };
}
