import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { packagePath } from "../../base/package.js";

const WORKFLOW = ".github/workflows/fleet.yaml";
/** The keys whose paths start from the repository's root. The workflow writes each as `.` or `./…`. */
const ROOTED_PATH = /^( +(?:working-directory|cache-dependency-path|path): )(\.|\.\/.*)$/gm;
const OUTPUT = "[dist/**, fleetc.lock]";

export interface Workflow {
  /** Relative to the project. */
  readonly path: string;
  /** Undefined where the repository has a file of that name. */
  readonly content?: string;
  readonly notice?: string;
}

/** GitHub runs only the workflows at a repository's root. `subfolder` leads from there to the project, and may be empty. */
export function planWorkflow(folder: string, subfolder: string): Workflow {
  const path = posix.join(subfolder.replace(/[^/]+/g, ".."), WORKFLOW);
  if (existsSync(join(folder, path))) {
    const adapt =
      subfolder &&
      ` Put ${subfolder} in place of each "." that starts a path there, and before dist and fleetc.lock.`;
    return {
      path,
      notice: `Kept your ${path}. Compare it with fleetc's, in node_modules/fleetc/${WORKFLOW}.${adapt}`,
    };
  }
  const template = readFileSync(packagePath(WORKFLOW), "utf8");
  if (subfolder === "") return { path, content: template };
  const moved = (_: string, key: string, rooted: string) =>
    key + JSON.stringify(posix.join(subfolder, rooted));
  const output = ["dist/**", "fleetc.lock"].map((pattern) => `${subfolder}/${pattern}`);
  return {
    path,
    content: template.replace(ROOTED_PATH, moved).replace(OUTPUT, () => JSON.stringify(output)),
    notice: `Wrote the workflow to ${WORKFLOW} at the repository's root, where GitHub looks for it. It runs in ${subfolder}/.`,
  };
}
