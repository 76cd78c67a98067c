// The program of a worker. compile/workers.ts starts it.
import { caching } from "../base/cache.js";
import { problemsIn } from "../base/errors.js";
import { supervision } from "../base/programs.js";
import { Project } from "../base/project.js";
import { runTask } from "../compile/task.js";
import type { WorkerReply, WorkerSetup } from "../compile/workers.js";
import type { RegionFiles } from "../config/discover.js";
import { reportSlowTask } from "./terminal.js";
import { tuneEngine } from "./tune-engine.js";

tuneEngine();
process.on("disconnect", () => process.exit());

process.once("message", (setup: WorkerSetup) => {
  Object.assign(caching, setup.caching);
  Object.assign(supervision, setup.supervision, { onSlow: reportSlowTask });
  const project = new Project(setup.root, setup.drafts);

  async function answer(region: RegionFiles): Promise<WorkerReply> {
    try {
      const { result, differing, part } = await runTask(project, region, setup.options);
      return { id: region.id, json: JSON.stringify({ result, differing, part }) };
    } catch (thrown) {
      return { id: region.id, refusal: problemsIn(thrown, undefined) };
    }
  }
  process.on("message", (region: RegionFiles) => void answer(region).then((reply) => process.send?.(reply)));
});
