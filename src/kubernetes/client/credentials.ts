// Turns a kubeconfig's cluster and user into the options of a request.
import type { RequestOptions } from "node:https";
import { KubeConfig } from "@kubernetes/client-node";
import { isMap, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { listOf, mapOf, textOf } from "../fields.js";
import type { Plugin } from "./plugin.js";
import { proxyFromEnvironment } from "./proxy.js";

export interface Credentials {
  /** This may run the kubeconfig's credential plugin. */
  applyToHTTPSOptions(options: RequestOptions): Promise<void>;
  /** Called when the server has rejected them. */
  readonly onRejected?: () => void;
}

/** `cluster` and `user` hold the content of their files in place of the paths. */
export function credentialsFor(
  server: URL,
  cluster: JsonMap,
  user: JsonMap,
  pluginFor: (exec: JsonMap) => Plugin,
): Credentials {
  const isPlain = server.protocol === "http:";
  // kubectl sends no credentials without TLS. fleetc does if the cluster also turns off the certificate check.
  const { exec, ...own } = isPlain && cluster["insecure-skip-tls-verify"] !== true ? ({} as JsonMap) : user;
  const hasOwn = ["token", "username", "client-certificate-data"].some((key) => own[key]);
  const plugin = isMap(exec) && !hasOwn ? pluginFor(exec) : undefined;
  const proxy = [textOf(cluster["proxy-url"]), proxyFromEnvironment(server)].find(Boolean);
  // The library refuses http:// without that flag.
  const address = { ...cluster, "proxy-url": proxy, ...(isPlain && { "insecure-skip-tls-verify": true }) };

  const configFor = byIdentity((identity: JsonMap) => {
    const config = new KubeConfig();
    const entries = {
      clusters: [{ name: "only", cluster: address }],
      // Without a user, the library would also ignore the certificate authority.
      users: [{ name: "only", user: identity }],
      contexts: [{ name: "only", context: { cluster: "only", user: "only" } }],
    };
    config.loadFromString(JSON.stringify({ ...entries, "current-context": "only" }));
    return config;
  });
  return {
    async applyToHTTPSOptions(options) {
      await configFor(plugin ? await plugin.user() : own).applyToHTTPSOptions(options);
      options.headers = Object.assign(options.headers ?? {}, impersonationHeaders(user));
    },
    onRejected: () => plugin?.forget(),
  };
}

function impersonationHeaders(user: JsonMap): Record<string, string[]> {
  const extras = Object.entries(mapOf(user["as-user-extra"])).map(
    ([key, values]) => [`Extra-${encodeURIComponent(key)}`, listOf(values)] as const,
  );
  const fields = [
    ["User", [user.as]],
    ["Uid", [user["as-uid"]]],
    ["Group", listOf(user["as-groups"])],
    ...extras,
  ] as const;
  const headers = fields.map(([name, values]) => {
    // Node writes a header as Latin-1, and the server reads UTF-8.
    const texts = values.flatMap((value) => textOf(value) ?? []).filter(Boolean);
    return [`Impersonate-${name}`, texts.map((text) => Buffer.from(text).toString("latin1"))] as const;
  });
  return Object.fromEntries(headers.filter(([, texts]) => texts.length > 0));
}
