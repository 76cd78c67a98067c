import { errorCode } from "./errors.js";
import { runProgram, type ProgramOptions, type ProgramResult } from "./programs.js";

/** `task` is the subcommand, unless it is given. */
export function runGit(args: readonly string[], options: Partial<ProgramOptions>): Promise<ProgramResult> {
  return runProgram("git", args, { task: `git ${args[0] ?? ""}`, ...options });
}

/** What a git command prints, split at each NUL. Nothing where it fails, as it does outside a repository. */
export async function gitFields(cwd: string, args: readonly string[], input = ""): Promise<string[]> {
  try {
    const { code, stdout } = await runGit(args, { cwd, input });
    return code === 0 ? stdout.toString().replace(/\0$/, "").split("\0") : [];
  } catch (thrown) {
    if (errorCode(thrown) === "ENOENT") return [];
    throw thrown;
  }
}
