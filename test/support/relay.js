// Joins loopback ports inside a network namespace to the same ports outside it, through Unix sockets in a folder.
// As a program it is the inner half: `relay.js FOLDER PORT,PORT COMMAND ARG…` runs the command once they listen.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import process from "node:process";
import { pipeline } from "node:stream";
import { fileURLToPath } from "node:url";

export const RELAY = fileURLToPath(import.meta.url);

export const socketAt = (dir, port) => ({ path: join(dir, `${port}.sock`) });
export const loopback = (port) => ({ host: "127.0.0.1", port: Number(port), noDelay: true });

export async function relay(from, to) {
  const server = createServer({ noDelay: true }, (client) => pipeline(client, connect(to), client, () => {}));
  await once(server.listen(from), "listening");
  return server;
}

if (process.argv[1] === RELAY) {
  const [dir, ports, command, ...args] = process.argv.slice(2);
  execFileSync("ip", ["link", "set", "lo", "up"]);
  await Promise.all(ports.split(",").map((port) => relay(loopback(port), socketAt(dir, port))));
  spawn(command, args, { stdio: "inherit" }).on("exit", (code) => process.exit(code ?? 1));
}
