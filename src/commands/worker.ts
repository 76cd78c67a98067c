// The program of a worker. compile/workers.ts starts it.
import { caching } from "../base/cache.js";
import { tuneEngine } from "../base/engine.js";
import { problemsIn } from "../base/errors.js";
import { supervision } from "../base/programs.js";
import { Project } from "../base/project.js";
import { runTasks } from "../compile/task.js";
import { claimRegion, type WorkerReply, type WorkerSetup } from "../compile/workers.js";
import { reportSlowTask } from "./terminal.js";

tuneEngine();
process.on("disconnect", () => process.exit());

process.once("message", (setup: WorkerSetup) => void work(setup));

async function work({ root, drafts, regions, options, seat, ...settings }: WorkerSetup): Promise<void> {
  Object.assign(caching, settings.caching, { claims: seat.claims });
  Object.assign(supervision, settings.supervision, { onSlow: reportSlowTask });
  const sent: Promise<unknown>[] = [];
  const send = (reply: WorkerReply) => sent.push(new Promise((resolve) => process.send?.(reply, resolve)));
  try {
    await runTasks(
      new Project(root, drafts),
      regions,
      options,
      (done) => send({ json: JSON.stringify(done) }),
      (index) => claimRegion(seat, index),
    );
  } catch (thrown) {
    send({ refusal: problemsIn(thrown, undefined) });
  }
  await Promise.all(sent);
  process.exit();
}
