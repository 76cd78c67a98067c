// Asks a real API server for its verdict on an object, over one connection and without a process per call.
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";

export function strictDryRun({ server, caFile, token }) {
  const agent = new Agent({ keepAlive: true, maxSockets: 4, ca: readFileSync(caFile) });
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
  const call = (method, path, body) =>
    new Promise((resolve, reject) => {
      request(`${server}${path}`, { method, agent, headers }, async (response) =>
        resolve({ code: response.statusCode, body: JSON.parse(await text(response)) }),
      )
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });

  return {
    close: () => agent.destroy(),
    /** Resolves to a function from an object of this kind to the server's refusal, or undefined. */
    async judgeOf({ apiVersion, kind }) {
      const root = apiVersion.includes("/") ? `/apis/${apiVersion}` : `/api/${apiVersion}`;
      const { resources } = (await call("GET", root)).body;
      const { name, namespaced } = resources.find(
        (resource) => resource.kind === kind && !resource.name.includes("/"),
      );
      const path = `${root}${namespaced ? "/namespaces/default" : ""}/${name}?dryRun=All&fieldValidation=Strict`;
      return async (object) => {
        const { code, body } = await call("POST", path, object);
        if (code === 401 || code === 429) throw new Error(`no verdict: ${body.message}`);
        return code < 300 ? undefined : body.message;
      };
    },
  };
}
