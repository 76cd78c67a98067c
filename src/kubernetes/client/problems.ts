import { error, type Problem } from "../../base/problem.js";
import { describeObject } from "../manifest.js";
import type { ApiError, ApiErrorKind } from "./errors.js";
import { addressOf, type Connection } from "./kubeconfig.js";
import { positionOfField, type LocatedManifest } from "./manifest-files.js";

const REMEDIES: Readonly<Record<ApiErrorKind, string>> = {
  unreachable: "Check that the server is running, and that this is its address.",
  untrusted: "Check that the kubeconfig's server, certificate authority and credentials belong together.",
  busy: "Check the server's health and its admission webhooks, then run this again.",
  throttled: "The server limits the rate of requests. Run this again later, or with a longer --timeout.",
  forbidden: "Use the kubeconfig of a user who may get, create and patch this object.",
  missing: "Create what is missing first, or put it in a file that sorts before this one.",
  unserved: "Check apiVersion and kind. A custom resource needs its CRD first.",
  rejected: "Change the object so that the server accepts it.",
};

/** True when no other object would fare better. */
export function concernsConnection({ kind }: ApiError): boolean {
  return kind === "unreachable" || kind === "untrusted" || kind === "throttled";
}

export function describeFailure({ kind, message }: ApiError, target: Connection): string {
  return `cannot ${kind === "unreachable" ? "reach" : "use"} ${addressOf(target)}: ${message}`;
}

/** Blames the kubeconfig when the server never judged the object, and otherwise the object's own line. */
export function problemFor(failure: ApiError, source: LocatedManifest, target: Connection): Problem {
  const { kind, message, field } = failure;
  if (concernsConnection(failure)) return error(target.at, describeFailure(failure, target), REMEDIES[kind]);
  const remedy = /NoUpgrade may not be changed/.test(message)
    ? "A cluster can never leave a NoUpgrade feature set. Restore the set, or make a new cluster."
    : REMEDIES[kind];
  return error(
    positionOfField(source, field),
    `${describeObject(source.manifest)} was refused: ${message}`,
    remedy,
  );
}

export function serverWarning(text: string, source: LocatedManifest): Problem {
  const message = `${describeObject(source.manifest)}: ${text}`;
  return { severity: "warning", at: source.at, message, remedy: "The server accepts it nonetheless." };
}
