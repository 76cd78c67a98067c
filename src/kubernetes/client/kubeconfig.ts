import { dirname, resolve } from "node:path";
import { attempt, InputError, throwIfErrors } from "../../base/errors.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import { startOf, type Position, type Problem } from "../../base/problem.js";
import { suggest } from "../../base/text.js";
import { nodeAt, toJson, type YamlNode, type YamlScalar } from "../../base/yaml/node.js";
import { readDocument, readText } from "../../base/yaml/read.js";
import { credentialsFor, type Credentials } from "./credentials.js";
import { execInfo, openPlugin, type Plugin } from "./plugin.js";

/** One context of one kubeconfig: a server, and who to be there. */
export interface Connection {
  readonly server: URL;
  readonly context: string;
  readonly namespace: string;
  /** Where the kubeconfig names the server. */
  readonly at: Position;
  readonly credentials: Credentials;
  readonly impersonate?: string;
}

/** One context of a kubeconfig. The default is its current one. */
export function readKubeconfig(path: string, file: string, contextName?: string): Connection {
  return openKubeconfig(path, file)(contextName);
}

/** Finds a context by its name. Throws an InputError if the file lacks it, or a part of it. */
export type Kubeconfig = (contextName?: string) => Connection;

/** Reads this one file. No variable, home folder or default server stands in for what it lacks. */
export function openKubeconfig(path: string, file: string): Kubeconfig {
  const root = readDocument(path, file);
  if (!root || !nodeAt(root, ["contexts"])) {
    throw InputError.of(
      startOf(file),
      "the file is not a kubeconfig",
      "Give a file that has a list of contexts.",
    );
  }
  const plugins = new Map<string, Plugin>();
  return (contextName) => connectionTo(contextName, root, dirname(path), plugins);
}

function connectionTo(
  contextName: string | undefined,
  root: YamlNode,
  folder: string,
  plugins: Map<string, Plugin>,
): Connection {
  const chosen =
    contextName === undefined ? textAt(root, "current-context") : { text: contextName, at: root.at };
  const context = entryOf(root, "context", chosen, root.at);
  const cluster = entryOf(root, "cluster", textAt(context, "cluster"), context.at);
  const userName = textAt(context, "user");
  const user = userName && entryOf(root, "user", userName, context.at);

  const problems: Problem[] = [];
  const server = attempt(problems, () => serverOf(cluster));
  const address = withFiles(cluster, folder, problems);
  const identity = user ? withFiles(user, folder, problems) : {};
  throwIfErrors(problems);
  if (!server) throw new InputError(problems);

  const credentials = credentialsFor(server.server, address, identity, (exec) => {
    const info = execInfo(exec, address);
    return entry(plugins, JSON.stringify([exec, info]), () => openPlugin(exec, info, folder));
  });
  const namespace = textAt(context, "namespace")?.text ?? "default";
  return { ...server, context: chosen?.text ?? "", namespace, credentials };
}

/** The server's address, without any password that the URL holds. */
export function addressOf({ server }: Connection): string {
  return server.origin + server.pathname.replace(/\/$/, "");
}

export function describeConnection(target: Connection): string {
  const as = target.impersonate === undefined ? "" : `, impersonating ${target.impersonate}`;
  return `${addressOf(target)} (context ${target.context} of ${target.at.file}${as})`;
}

type Name = Pick<YamlScalar, "text" | "at">;

function textAt(parent: YamlNode, key: string): Name | undefined {
  const node = nodeAt(parent, [key]);
  return node?.kind === "scalar" && node.text !== "" && toJson(node) !== null ? node : undefined;
}

/** A kubeconfig's lists hold entries like `{name: prod, cluster: {…}}`. Returns the inner map. */
function entryOf(root: YamlNode, noun: string, name: Name | undefined, parent: Position): YamlNode {
  const list = nodeAt(root, [`${noun}s`]);
  const items = list?.kind === "list" ? list.items : [];
  const found = name && items.find((item) => textAt(item, "name")?.text === name.text);
  if (found) return nodeAt(found, [noun]) ?? found;
  const names = items.flatMap((item) => textAt(item, "name")?.text ?? []);
  const remedy = names.length === 0 ? `Add one under "${noun}s".` : suggest(name?.text ?? "", names);
  const message = name ? `the kubeconfig has no ${noun} "${name.text}"` : `the kubeconfig selects no ${noun}`;
  throw InputError.of(name?.at ?? parent, message, remedy);
}

function serverOf(cluster: YamlNode): { server: URL; at: Position } {
  const { text = "", at = cluster.at } = textAt(cluster, "server") ?? {};
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return { server: new URL(text), at };
  throw InputError.of(at, "the cluster's server is not a URL", 'Write it like "https://localhost:6443".');
}

/** Puts the content of the files that an entry names in their place, so that a missing one shows at once. */
function withFiles(item: YamlNode, folder: string, problems: Problem[]): JsonMap {
  const read = (key: string) => {
    const name = textAt(item, key);
    if (!name) return undefined;
    const unread: Problem[] = [];
    const text = attempt(unread, () => readText(resolve(folder, name.text)));
    for (const problem of unread) {
      problems.push({ ...problem, at: name.at, message: `${key} ${name.text}: ${problem.message}` });
    }
    return text;
  };
  const data = toJson(item);
  const files = ["certificate-authority", "client-certificate", "client-key"];
  const fields = Object.fromEntries(
    Object.entries(isMap(data) ? data : {}).filter(([key]) => !files.includes(key)),
  );
  for (const key of files) {
    const text = textAt(item, `${key}-data`) ? undefined : read(key);
    if (text !== undefined) fields[`${key}-data`] = Buffer.from(text).toString("base64");
  }
  // The library looks for "token-file", which is not how kubectl spells it.
  const token = (read("tokenFile") ?? read("token-file"))?.trim();
  return token === undefined ? fields : { ...fields, token };
}
