// For a server that insists on listening on every interface: a network namespace that has only loopback.
import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { folder } from "./files.js";
import { start } from "./processes.js";
import { PATH, program } from "./programs.js";
import { loopback, RELAY, relay, socketAt } from "./relay.js";

// The user namespace spares the need for root, and the process namespace ends everything when `unshare` ends.
const NAMESPACES = ["--map-root-user", "--net", "--pid", "--fork", "--kill-child"];

/** `ip` is often outside an ordinary user's PATH. */
const WITH_IP = { PATH: [PATH, "/usr/sbin", "/sbin"].join(delimiter) };

/** For `describe.skipIf`. Under CI nothing skips. */
export function cannotIsolate() {
  const probe = spawnSync("unshare", [...NAMESPACES, "ip", "link", "set", "lo", "up"], { env: WITH_IP });
  if (probe.status === 0 || process.env.CI) return false;
  console.warn("Skipping a suite that needs Linux with unshare, ip and unprivileged user namespaces");
  return true;
}

/** As `start`. The server reaches the loopback `ports` of this machine and nothing else, and nothing reaches it. */
export async function startIsolated(name, args, { ports, env }) {
  const dir = folder();
  const relays = await Promise.all(ports.map((port) => relay(socketAt(dir, port), loopback(port))));
  const command = [process.execPath, RELAY, dir, ports.join(","), program(name), ...args];
  const server = start("unshare", [...NAMESPACES, ...command], { env: { ...env, ...WITH_IP } });
  return {
    log: server.log,
    async stop() {
      await server.stop();
      for (const each of relays) each.close();
    },
  };
}
