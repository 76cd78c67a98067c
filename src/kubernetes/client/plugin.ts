// Runs a kubeconfig's credential plugin as kubectl does. The library's runner gives it no KUBERNETES_EXEC_INFO.
import { resolve } from "node:path";
import { errorCode } from "../../base/errors.js";
import { valueAt, type JsonMap } from "../../base/json.js";
import { runProgram } from "../../base/programs.js";
import { listOf, mapOf, textOf } from "../fields.js";

export interface Plugin {
  /** The plugin's credentials, as the keys of a kubeconfig's user. It runs again only when they have expired. */
  user(): Promise<JsonMap>;
  /** Drops the credentials, after a server has rejected them. */
  forget(): void;
}

/** What a plugin is told about its run. Contexts for which this and `exec` are equal can share one plugin. */
export function execInfo(exec: JsonMap, cluster: JsonMap): string {
  const { extensions, ...address } = cluster;
  const extension = listOf(extensions)
    .map(mapOf)
    .find(({ name }) => name === "client.authentication.k8s.io/exec");
  const about = exec.provideClusterInfo === true && {
    cluster: { ...address, config: extension?.extension ?? null },
  };
  const spec = { ...about, interactive: false };
  return JSON.stringify({ kind: "ExecCredential", apiVersion: exec.apiVersion, spec });
}

/** `folder` holds the kubeconfig. */
export function openPlugin(exec: JsonMap, info: string, folder: string): Plugin {
  let answer: Promise<JsonMap> | undefined;
  let expires = Infinity;
  async function ask(): Promise<JsonMap> {
    expires = Infinity;
    try {
      const status = await runPlugin(exec, info, folder);
      expires = Date.parse(textOf(status.expirationTimestamp) ?? "") || Infinity;
      const encode = (key: string) => Buffer.from(textOf(status[key]) ?? "").toString("base64");
      return {
        token: textOf(status.token) ?? "",
        "client-certificate-data": encode("clientCertificateData"),
        "client-key-data": encode("clientKeyData"),
      };
    } catch (thrown) {
      expires = 0;
      throw thrown;
    }
  }
  return {
    user: () => (answer && Date.now() < expires ? answer : (answer = ask())),
    forget: () => void (expires = 0),
  };
}

async function runPlugin(exec: JsonMap, info: string, folder: string): Promise<JsonMap> {
  const command = textOf(exec.command) ?? "";
  const task = `the credential plugin ${command}`;
  const variables = listOf(exec.env)
    .map(mapOf)
    .map(({ name, value }) => [textOf(name) ?? "", textOf(value) ?? ""] as const);
  const env = { ...process.env, ...Object.fromEntries(variables), KUBERNETES_EXEC_INFO: info };
  const args = listOf(exec.args).map((arg) => textOf(arg) ?? JSON.stringify(arg));
  // A bare name is looked up on the PATH.
  const program = /[/\\]/.test(command) ? resolve(folder, command) : command;
  const { code, stdout, stderr } = await runProgram(program, args, { task, env }).catch((thrown: unknown) => {
    if (errorCode(thrown) !== "ENOENT") throw thrown;
    throw new Error(`${task} was not found. ${textOf(exec.installHint) ?? ""}`);
  });
  if (code !== 0) throw new Error(`${task} failed: ${stderr}`);
  const status = statusIn(stdout.toString());
  if (!status.token && !status.clientCertificateData)
    throw new Error(`${task} printed no ExecCredential with a token or a certificate`);
  return status;
}

/** The parser's own message would quote the output, which may hold a token. */
function statusIn(output: string): JsonMap {
  try {
    return mapOf(valueAt(JSON.parse(output) as JsonMap, ["status"]));
  } catch {
    return {};
  }
}
