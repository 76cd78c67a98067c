import { InputError } from "../../base/errors.js";
import { valueAt, type Json, type JsonMap } from "../../base/json.js";
import type { Problem } from "../../base/problem.js";
import { connect, listAt, type Api } from "../../kubernetes/client/api.js";
import { ApiError } from "../../kubernetes/client/errors.js";
import type { Connection } from "../../kubernetes/client/kubeconfig.js";
import type { LocatedManifest } from "../../kubernetes/client/manifest-files.js";
import { problemFor, serverWarning } from "../../kubernetes/client/problems.js";
import { retry } from "../../kubernetes/client/retry.js";
import { describeObject, isCrd, type Manifest } from "../../kubernetes/manifest.js";
import type { Bundle } from "./bundle.js";
import { currentEntry, isFeatureGate, reconcileStatus, specToApply } from "./feature-gate.js";

export function defines(crd: Json, { apiVersion, kind }: Manifest): boolean {
  const [group, version] = apiVersion.split("/");
  return (
    valueAt(crd, ["spec", "group"]) === group &&
    valueAt(crd, ["spec", "names", "kind"]) === kind &&
    listAt(crd, "spec", "versions").some(
      (entry) => valueAt(entry, ["name"]) === version && valueAt(entry, ["served"]) === true,
    )
  );
}

/** Fails as busy while the server is still taking a CRD on, and as rejected if it never will. */
export async function expectEstablished(api: Api, crd: Manifest, signal: AbortSignal): Promise<void> {
  const conditions = listAt(await api.read(crd, signal), "status", "conditions");
  const condition = (type: string, status: string) =>
    conditions.find((entry) => valueAt(entry, ["type"]) === type && valueAt(entry, ["status"]) === status);
  const clash = valueAt(condition("NamesAccepted", "False"), ["message"]);
  if (typeof clash === "string") throw new ApiError("rejected", clash, "spec.names");
  if (!condition("Established", "True")) throw new ApiError("busy", "it is not established yet");
}

const SERVER_START = 180_000;
const HEALING = 50_000;

export interface BootstrapOptions {
  readonly admin: Connection;
  /** The user whom the admission policy admits. */
  readonly identity: Connection;
  /** Milliseconds for the whole run, in place of each step's own allowance. */
  readonly timeout?: number;
  readonly onDone: (line: string) => void;
  readonly onWait: (cause: string) => void;
  readonly onWarning: (warning: Problem) => void;
}

/** Runs one step for one object, until it works or cannot. */
type Persist = <Result>(
  source: LocatedManifest,
  step: (api: Api, signal: AbortSignal) => Promise<Result>,
) => Promise<Result>;

/** Every step can be repeated, so a run that was killed needs only to be run again. */
export async function applyBundle({ grants, rest }: Bundle, options: BootstrapOptions): Promise<void> {
  const deadline = options.timeout === undefined ? undefined : performance.now() + options.timeout;
  const allow = (usual: number) => () => (deadline === undefined ? usual : deadline - performance.now());
  const asAdmin = persistence(options.admin, allow(SERVER_START), options);
  const asIdentity = persistence(options.identity, allow(HEALING), options);

  for (const source of grants) await applyObject(source, asAdmin, options);
  for (const source of rest) await applyObject(source, asIdentity, options);
  for (const gate of rest.filter(isFeatureGate)) await applyStatus(gate, asIdentity, options);
}

async function applyObject(
  source: LocatedManifest,
  persist: Persist,
  { onDone, onWarning }: BootstrapOptions,
) {
  const manifest = withoutServerFields(source.manifest);
  const { before, body, warnings } = await persist(source, async (api, signal) => {
    const before = await api.read(manifest, signal);
    return {
      before,
      ...(await api.apply(isFeatureGate(source) ? specToApply(manifest, before) : manifest, signal)),
    };
  });
  if (isCrd(manifest)) await persist(source, (api, signal) => expectEstablished(api, manifest, signal));
  for (const text of warnings) onWarning(serverWarning(text, source));
  const version = (object: JsonMap) => valueAt(object, ["metadata", "resourceVersion"]);
  const change = before && (version(before) === version(body) ? "unchanged" : "updated");
  onDone(`${describeObject(manifest)}: ${change ?? "created"}`);
}

const SERVER_FIELDS = ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

/** An object that was exported from a server still has these, and any other server would refuse them. */
function withoutServerFields(manifest: Manifest): Manifest {
  const kept = Object.entries(manifest.metadata).filter(([key]) => !SERVER_FIELDS.includes(key));
  return { ...manifest, metadata: { ...Object.fromEntries(kept), name: manifest.metadata.name } };
}

async function applyStatus(gate: LocatedManifest, persist: Persist, { onDone }: BootstrapOptions) {
  const name = describeObject(gate.manifest);
  const current = currentEntry(gate);
  if (current === undefined) {
    onDone(`${name}: status left alone, as the file has no status.featureGates`);
    return;
  }
  const changed = await persist(gate, (api, signal) => reconcileStatus(api, gate.manifest, current, signal));
  onDone(`${name}: status ${changed ? "updated" : "unchanged"}`);
}

function persistence(
  target: Connection,
  allowance: () => number,
  { onWait, timeout }: BootstrapOptions,
): Persist {
  const api = connect(target);
  return async (source, step) => {
    const started = performance.now();
    const attempt = (signal: AbortSignal) =>
      step(api, signal).catch(async (thrown: unknown) => {
        // Discovery lags behind a CRD, both when the CRD is new and when the server is.
        if (!(thrown instanceof ApiError) || thrown.kind !== "unserved") throw thrown;
        const coming = (await api.listCrds(signal)).some((crd) => defines(crd, source.manifest));
        throw coming ? new ApiError("busy", thrown.message) : thrown;
      });
    try {
      return await retry(attempt, {
        milliseconds: allowance(),
        canHeal,
        onWait: ({ message }) => onWait(message),
      });
    } catch (thrown) {
      if (!(thrown instanceof ApiError)) throw thrown;
      const problem = problemFor(thrown, source, target);
      if (!canHeal(thrown)) throw new InputError([problem]);
      const seconds = Math.round((performance.now() - started) / 1000);
      const waited = timeout === undefined ? ` (gave up after ${seconds} s)` : " (--timeout ran out)";
      throw new InputError([{ ...problem, message: problem.message + waited }]);
    }
  };
}

// A new server makes these itself, a moment after it starts to answer.
const BUILT_IN = /"(default|kube-system|kube-public|kube-node-lease|cluster-admin)" not found$/;

function canHeal({ kind, message }: ApiError): boolean {
  return (
    ["unreachable", "busy", "throttled", "forbidden"].includes(kind) ||
    (kind === "missing" && BUILT_IN.test(message))
  );
}
