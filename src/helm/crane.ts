// crane speaks to registries, with Docker's logins.
import { errorCode } from "../base/errors.js";
import { inTurn, runProgram } from "../base/programs.js";

export interface CraneResult {
  readonly output: string;
  /** What crane said, if it failed. */
  readonly failure?: string;
}

/** Undefined if crane is not on the PATH. */
export async function runCrane(
  command: "digest" | "ls",
  reference: string,
  env?: NodeJS.ProcessEnv,
): Promise<CraneResult | undefined> {
  try {
    const { code, stdout, stderr } = await inTurn(() =>
      runProgram("crane", [command, "--", reference], { task: `crane ${command} of ${reference}`, env }),
    );
    const failure = code === 0 ? undefined : stderr.replace(/^[^]*^Error: /m, "").trim();
    return { output: stdout.toString().trim(), failure };
  } catch (thrown) {
    if (errorCode(thrown) === "ENOENT") return undefined;
    throw thrown;
  }
}
