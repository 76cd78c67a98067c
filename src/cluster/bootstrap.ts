import { valueAt, type JsonMap } from "../data/json.js";
import { describeObject, isCrd, type Manifest } from "../kubernetes/manifest.js";
import type { Problem } from "../problems/problem.js";
import { Refusal } from "../problems/refusal.js";
import { connect, type Api } from "./api.js";
import type { Bundle } from "./bundle.js";
import { defines, expectEstablished } from "./crds.js";
import { explain, serverWarning } from "./explain.js";
import { Failure } from "./failure.js";
import { currentEntry, isFeatureGate, reconcileStatus, specToApply } from "./feature-gate.js";
import type { Target } from "./kubeconfig.js";
import { retry } from "./retry.js";
import type { Source } from "./sources.js";

const SERVER_START = 180_000;
const HEALING = 50_000;

export interface BootstrapOptions {
  readonly admin: Target;
  /** The user whom the admission policy admits. */
  readonly identity: Target;
  /** Milliseconds for the whole run, in place of each step's own allowance. */
  readonly timeout?: number;
  readonly onDone: (line: string) => void;
  readonly onWait: (cause: string) => void;
  readonly onWarning: (warning: Problem) => void;
}

/** Runs one step for one object, until it works or cannot. */
type Persist = <Result>(
  source: Source,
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

async function applyObject(source: Source, persist: Persist, { onDone, onWarning }: BootstrapOptions) {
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

async function applyStatus(gate: Source, persist: Persist, { onDone }: BootstrapOptions) {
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
  target: Target,
  allowance: () => number,
  { onWait, timeout }: BootstrapOptions,
): Persist {
  const api = connect(target);
  return async (source, step) => {
    const started = performance.now();
    const attempt = (signal: AbortSignal) =>
      step(api, signal).catch(async (thrown: unknown) => {
        // Discovery lags behind a CRD, both when the CRD is new and when the server is.
        if (!(thrown instanceof Failure) || thrown.kind !== "unserved") throw thrown;
        const coming = (await api.listCrds(signal)).some((crd) => defines(crd, source.manifest));
        throw coming ? new Failure("busy", thrown.message) : thrown;
      });
    try {
      return await retry(attempt, {
        milliseconds: allowance(),
        canHeal,
        onWait: ({ message }) => onWait(message),
      });
    } catch (thrown) {
      if (!(thrown instanceof Failure)) throw thrown;
      const problem = explain(thrown, source, target);
      if (!canHeal(thrown)) throw new Refusal([problem]);
      const seconds = Math.round((performance.now() - started) / 1000);
      const waited = timeout === undefined ? ` (gave up after ${seconds} s)` : " (--timeout ran out)";
      throw new Refusal([{ ...problem, message: problem.message + waited }]);
    }
  };
}

// A new server makes these itself, a moment after it starts to answer.
const BUILT_IN = /"(default|kube-system|kube-public|kube-node-lease|cluster-admin)" not found$/;

function canHeal({ kind, message }: Failure): boolean {
  return (
    ["unreachable", "busy", "forbidden"].includes(kind) || (kind === "missing" && BUILT_IN.test(message))
  );
}
