import { once } from "node:events";
import { createServer } from "node:http";
import { request } from "node:https";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { addressOf, readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { folder } from "../support/files.js";

/** Writes a kubeconfig with one context, `test`, and returns its path. */
export function kubeconfigFor(cluster, user = {}, files = {}) {
  const kubeconfig = JSON.stringify({
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    clusters: [{ name: "test", cluster }],
    users: [{ name: "test", user }],
  });
  return join(folder({ ...files, kubeconfig }), "kubeconfig");
}

/** Serves on loopback until the test ends, and resolves to a kubeconfig's cluster entry. */
export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { server: `http://127.0.0.1:${server.address().port}`, "insecure-skip-tls-verify": true };
}

/**
 * Stands between fleetc and a real server until the test ends, and resolves to a kubeconfig that leads to it.
 * `meddle` sees each request first. It returns a status code to answer with, "drop", "hang", or nothing.
 */
export async function relay(kubeconfig, meddle) {
  const target = readKubeconfig(kubeconfig, kubeconfig);
  const cluster = await listen(async (incoming, response) => {
    const action = await meddle(incoming);
    if (action === "hang") return;
    if (action === "drop") return incoming.socket.destroy();
    if (action) return response.writeHead(action).end("<html>from a proxy</html>");
    const options = {
      method: incoming.method,
      headers: { "content-type": incoming.headers["content-type"] },
    };
    await target.credentials.applyToHTTPSOptions(options);
    const outgoing = request(addressOf(target) + incoming.url, options, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(outgoing.on("error", () => incoming.socket.destroy()));
  });
  return kubeconfigFor(cluster);
}
