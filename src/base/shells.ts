// Node starts a program by forking its own process, which with a fleet in memory costs a fifth of a small chart's
// render. So programs that run by the hundred are started by shells, each of which runs one after another.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { runProgram, startProgram, supervised, type ProgramResult } from "./programs.js";

type Shell = ReturnType<typeof startProgram>;

const idle: Shell[] = [];
let closing: NodeJS.Immediate | undefined;

/** As `runProgram`. `variables` are added to `env`, which must be the same for runs at the same time. */
export async function runInShell(
  name: string,
  args: readonly string[],
  {
    task,
    input = "",
    env,
    variables,
  }: { task: string; input?: string; env: NodeJS.ProcessEnv; variables: Readonly<Record<string, string>> },
): Promise<ProgramResult> {
  if (process.platform === "win32")
    return runProgram(name, args, { task, input, env: { ...env, ...variables } });
  const shell = idle.pop() ?? startProgram("/bin/sh", [], { env });
  const { stdin, stdout, stderr } = shell.child;
  // No text holds this, so it can end the input and each output.
  const mark = randomUUID();
  const assignments = Object.entries(variables).map(([key, value]) => `${key}=${quoted(value)}`);
  const command = [...assignments, ...[name, ...args].map(quoted)].join(" ");
  stdin?.write(
    `${command} <<'${mark}'\n${input.replace(/\n$/, "")}\n${mark}\nprintf '%3d${mark}' $?; printf ${mark} >&2\n`,
  );

  const ended = new AbortController();
  try {
    const died = once(shell.child, "exit", { signal: ended.signal }).then(() =>
      Promise.reject(new Error(`the shell for ${task} ended`)),
    );
    const [printed, said] = await supervised(
      task,
      Promise.race([Promise.all([until(mark, stdout), until(mark, stderr)]), died]),
    );
    release(shell);
    return {
      code: Number(printed.subarray(-3).toString()),
      stdout: printed.subarray(0, -3),
      stderr: said.toString(),
    };
  } catch (thrown) {
    shell.stop();
    throw thrown;
  } finally {
    ended.abort();
  }
}

const quoted = (text: string) => `'${text.replaceAll("'", String.raw`'\''`)}'`;

/** What a stream gives before a mark, which is the last thing on it. */
function until(mark: string, stream: Readable | null): Promise<Buffer> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let tail = "";
    stream?.on("data", function collect(chunk: Buffer) {
      chunks.push(chunk);
      tail = (tail + chunk.toString("latin1", Math.max(0, chunk.length - mark.length))).slice(-mark.length);
      if (tail !== mark) return;
      stream.off("data", collect);
      resolve(Buffer.concat(chunks).subarray(0, -mark.length));
    });
  });
}

/** A shell serves the run that is waiting. If none is, it ends, so that none outlasts a change of the environment. */
function release(shell: Shell): void {
  idle.push(shell);
  closing ??= setImmediate(() => {
    closing = undefined;
    for (const one of idle.splice(0)) one.stop();
  });
}
