// Lists the Applications of each Argo CD.
import pLimit from "p-limit";
import { ARGOCD_API } from "../../argocd/names.js";
import { InputError } from "../../base/errors.js";
import { valueAt, type JsonMap } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import { formatProblem } from "../../base/problem.js";
import { ApiError } from "../../kubernetes/client/errors.js";
import { openKubeconfig, type Connection } from "../../kubernetes/client/kubeconfig.js";
import { describeFailure } from "../../kubernetes/client/problems.js";
import { send } from "../../kubernetes/client/request.js";
import { retry } from "../../kubernetes/client/retry.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";

/** Resolves to the Applications in one namespace of one context, or to the reason why they cannot be read. */
export type ApplicationReader = (context: string, namespace: string) => Promise<readonly JsonMap[] | string>;

const AT_ONCE = 32;
const PAGE_SIZE = 250;
const ATTEMPTS = 3;

/** `file` is the kubeconfig's name in messages, and `timeout` the milliseconds for one page. */
export function applicationReader(path: string, file: string, timeout = 10_000): ApplicationReader {
  const kubeconfig = openKubeconfig(path, file);
  const connections = new Map<string, Connection>();
  const inTurn = pLimit(AT_ONCE);
  return (context, namespace) =>
    inTurn(async () => {
      try {
        return await listApplications(
          entry(connections, context, () => kubeconfig(context)),
          namespace,
          timeout,
        );
      } catch (thrown) {
        if (!(thrown instanceof InputError)) throw thrown;
        return thrown.problems.map((problem) => formatProblem(problem).replace(/\n\s*/g, ". ")).join(" ");
      }
    });
}

async function listApplications(target: Connection, namespace: string, milliseconds: number) {
  const list = `/apis/${ARGOCD_API}/namespaces/${encodeURIComponent(namespace)}/applications?limit=${PAGE_SIZE}`;
  let applications: JsonMap[] = [];
  let next = "";
  let restarts = 0;
  try {
    do {
      let attempts = 0;
      const canHeal = ({ kind }: ApiError) => {
        if (kind !== "busy") return false;
        // The server may have forgotten the list that the token continues, which it says with a 410.
        if (next !== "" && ++restarts < ATTEMPTS) [applications, next] = [[], ""];
        return ++attempts < ATTEMPTS;
      };
      const path = () => (next === "" ? list : `${list}&continue=${encodeURIComponent(next)}`);
      const { body } = await retry((signal) => send(target, { method: "GET", path: path() }, signal), {
        milliseconds,
        canHeal,
      });
      applications.push(...listOf(body.items).map(mapOf));
      next = textOf(valueAt(body, ["metadata", "continue"])) ?? "";
    } while (next !== "");
    return applications;
  } catch (thrown) {
    if (!(thrown instanceof ApiError)) throw thrown;
    const noArgoCd = new ApiError("unserved", "the server does not serve Argo CD's Applications");
    return describeFailure(thrown.kind === "missing" ? noArgoCd : thrown, target);
  }
}
