import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PATH, program, ROOT } from "./programs.js";

const environment = (env) => ({ ...process.env, PATH, CDK8S_CHECK_UPGRADE: "false", ...env });

/** Runs a command to its end. Resolves to `{code, stdout, stderr}` whatever the exit code. */
export async function run(command, args, { input = "", env = {}, cwd = ROOT } = {}) {
  const child = spawn(command, args, { cwd, env: environment(env) });
  const result = { code: 0, stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (chunk) => (result.stdout += chunk));
  child.stderr.setEncoding("utf8").on("data", (chunk) => (result.stderr += chunk));
  child.stdin.on("error", () => {}).end(input);
  [result.code] = await once(child, "close");
  return result;
}

/** Runs a command that must succeed, and resolves to its output. */
export async function output(command, args, options = {}) {
  const { code, stdout, stderr } = await run(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited ${code}\n${stderr}${stdout}`);
  return stdout;
}

export const BIN = join(ROOT, "lib/cli/main.js");

export function fleetc(args, options = {}) {
  return run(process.execPath, [BIN, ...args], options);
}

/** By default a large Go program spends much of its time collecting garbage. */
export const LESS_COLLECTING = { GOGC: "400", GOMEMLIMIT: "1GiB" };

const running = new Set();
process.on("exit", () => running.forEach((child) => child.kill("SIGKILL")));

/** Starts a server. `log()` gives the end of what it printed. */
export function start(name, args, { env = {}, cwd = ROOT } = {}) {
  const child = spawn(program(name), args, {
    cwd,
    env: environment({ ...LESS_COLLECTING, ...env }),
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ended = once(child, "exit").finally(() => running.delete(child));
  running.add(child);
  let log = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => (log = (log + chunk).slice(-20_000)));
  }
  return {
    log: () => log,
    /** Asks it to stop, as the kubelet does, and resolves to its exit code. */
    terminate: async () => (child.kill("SIGTERM"), (await ended)[0]),
    async stop() {
      child.kill("SIGKILL");
      await ended;
    },
  };
}

/** Loopback ports that were free a moment ago. */
export async function freePorts(amount) {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

/** Repeats `check` until it stops throwing, and resolves to its result. */
export async function eventually(check, { timeout = 120_000, interval = 250, explain = () => "" } = {}) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (cause) {
      if (Date.now() > deadline) throw new Error(`gave up: ${cause.message}\n${await explain()}`, { cause });
      await sleep(interval);
    }
  }
}
