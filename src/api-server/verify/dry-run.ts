import { InputError } from "../../base/errors.js";
import type { Problem } from "../../base/problem.js";
import { isBuiltInGroup } from "../../kubernetes/catalog.js";
import { connect, type Api } from "../../kubernetes/client/api.js";
import { ApiError } from "../../kubernetes/client/errors.js";
import type { Connection } from "../../kubernetes/client/kubeconfig.js";
import type { LocatedManifest } from "../../kubernetes/client/manifest-files.js";
import { concernsConnection, problemFor, serverWarning } from "../../kubernetes/client/problems.js";
import { LONGEST_ATTEMPT, retry } from "../../kubernetes/client/retry.js";
import { groupOf, type Manifest } from "../../kubernetes/manifest.js";

export interface Verdict {
  readonly source: LocatedManifest;
  readonly outcome: "accepted" | "refused" | "not checked";
  /** The refusal, or the warnings that came with acceptance. */
  readonly problems: readonly Problem[];
  /** Why it was not checked. */
  readonly reason?: string;
}

/** Asks the server about each object in turn, and changes nothing. `timeout` is for one object. */
export async function* dryRun(
  sources: readonly LocatedManifest[],
  target: Connection,
  timeout = LONGEST_ATTEMPT,
): AsyncGenerator<Verdict> {
  const api = connect(target);
  for (const source of sources) yield await judge(api, source, timeout);
}

const ATTEMPTS = 4;

async function judge(api: Api, source: LocatedManifest, milliseconds: number): Promise<Verdict> {
  let attempts = 0;
  const canHeal = ({ kind }: ApiError) =>
    (kind === "busy" || kind === "unreachable") && ++attempts < ATTEMPTS;
  try {
    const { warnings } = await retry((signal) => api.apply(source.manifest, signal, { dryRun: true }), {
      milliseconds,
      canHeal,
    });
    return { source, outcome: "accepted", problems: warnings.map((text) => serverWarning(text, source)) };
  } catch (thrown) {
    if (!(thrown instanceof ApiError)) throw thrown;
    const reason = obstacle(thrown, source.manifest);
    if (reason !== undefined) return { source, outcome: "not checked", problems: [], reason };
    const problem = problemFor(thrown, source, api.target);
    if (concernsConnection(thrown)) throw new InputError([problem]);
    return { source, outcome: "refused", problems: [problem] };
  }
}

/** Why a failure says nothing about the object. A dry run creates nothing, so later objects cannot lean on it. */
function obstacle({ kind, message }: ApiError, manifest: Manifest): string | undefined {
  if (kind === "unserved" && !isBuiltInGroup(groupOf(manifest.apiVersion))) {
    return `the CRD for ${manifest.apiVersion} ${manifest.kind} is not there yet`;
  }
  if (kind === "missing") {
    const namespace = /^namespaces "(.*)" not found$/.exec(message)?.[1];
    return namespace === undefined ? message : `the namespace ${namespace} is not there yet`;
  }
  return message.includes("does not support dry run") ? message : undefined;
}
