// crane's own registry, behind a relay that asks for a login.
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { deployment } from "../rules/support.js";
import { folder } from "../support/files.js";
import { eventually, fleetc, freePorts, output, start } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { project } from "../support/project.js";
import { fleet } from "./fleet.js";

const LOGIN = btoa("bot:made-up");

async function registry() {
  const [port] = await freePorts(1);
  const served = start("crane", ["registry", "serve", `--address=127.0.0.1:${port}`]);
  const relay = createServer((incoming, response) => {
    if (incoming.headers.authorization !== `Basic ${LOGIN}`)
      return response.writeHead(401, { "www-authenticate": 'Basic realm="registry"' }).end();
    const { url: path, method, headers } = incoming;
    const passOn = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    return incoming.pipe(request({ host: "127.0.0.1", port, path, method, headers }, passOn));
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  onTestFinished(() => (relay.close(), served.stop()));
  await eventually(() => fetch(`http://127.0.0.1:${port}/v2/`));

  const crane = async (...args) => (await output(program("crane"), args)).trim();
  const repository = `127.0.0.1:${port}/shop`;
  /** Points the tag v1 at a new index, and resolves to its digest. */
  async function release(name) {
    const dir = folder({ [name]: name });
    await output("tar", ["-cf", "layer.tar", name], { cwd: dir });
    await crane(
      "append",
      "--oci-empty-base",
      `--new_layer=${dir}/layer.tar`,
      `--new_tag=${repository}:${name}`,
    );
    await crane("index", "append", `--manifest=${repository}:${name}`, `--tag=${repository}:v1`);
    return crane("digest", `${repository}:v1`);
  }
  return { host: `127.0.0.1:${relay.address().port}`, release };
}

test.skipIf(missing("crane"))(
  "a tag gets its index's digest, which stays until the lock is updated",
  async () => {
    const { host, release } = await registry();
    const first = await release("first");
    const cwd = project({
      ...fleet({ shop: { chart: { manifests: "m" } } }, { images: { pinDigests: true } }),
      "m/web.yaml": deployment({ image: `${host}/shop:v1`, metadata: { name: "web", namespace: "shop" } }),
    });
    const logins = (auths) => ({ DOCKER_CONFIG: folder({ "config.json": JSON.stringify({ auths }) }) });
    const [loggedIn, loggedOut] = [logins({ [host]: { auth: LOGIN } }), logins({})];
    async function synth(env, ...flags) {
      const { code, stderr } = await fleetc(["synth", ...flags], { cwd, env });
      const file = join(cwd, "dist/clusters/test/us-east-1/one/shop/40_deployment_web.yaml");
      return code === 0 ? /shop:v1@(sha256:\w+)/.exec(readFileSync(file, "utf8"))[1] : stderr;
    }

    expect(await synth(loggedOut)).toMatch(/^m\/web.yaml:\d+:\d+: cannot look up the digest[^]*docker login/);
    expect(await synth(loggedIn)).toBe(first);
    const second = await release("second");
    rmSync(join(cwd, ".fleetc"), { recursive: true });
    expect(await synth(loggedOut)).toBe(first);
    expect(await synth(loggedIn, "--update-lock")).toBe(second);
    expect(readFileSync(join(cwd, "fleetc.lock"), "utf8")).toContain(second);
  },
);
