import { CommanderError } from "commander";
import { tuneEngine } from "../base/engine.js";
import { errorCode, problemsIn, UsageError } from "../base/errors.js";
import { error } from "../base/problem.js";
import { printable } from "../base/text.js";
import { createProgram } from "./program.js";
import { flushOutput, report, reportProblems } from "./terminal.js";

tuneEngine();

// `fleetc … | head` closes the pipe early, and that is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (thrown) => {
    if (errorCode(thrown) !== "EPIPE") throw thrown;
  });
}

// A chart that calls process.exit(0) would otherwise pass for a run that succeeded.
const unfinished = () => {
  report("error: the run ended before it was finished. Check that no chart calls process.exit().");
  process.exitCode = 1;
};
process.on("exit", unfinished);

void main();

async function main(): Promise<void> {
  try {
    await createProgram().parseAsync();
  } catch (thrown) {
    process.off("exit", unfinished);
    process.exitCode = exitCodeFor(thrown);
  }
  process.off("exit", unfinished);

  // A timer or a socket that a chart left open must not keep the process alive.
  await flushOutput();
  process.exit();
}

function exitCodeFor(thrown: unknown): number {
  if (thrown instanceof CommanderError) return thrown.exitCode === 0 ? 0 : 2;
  if (thrown instanceof UsageError) {
    report(`error: ${printable(thrown.message)}`);
    return 2;
  }
  if (thrown instanceof Error && "syscall" in thrown) {
    reportProblems([
      error(undefined, thrown.message, "Check that path, its permissions and the free space there."),
    ]);
    return 1;
  }
  reportProblems(problemsIn(thrown, undefined));
  return 1;
}
