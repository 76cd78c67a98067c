import { valueAt, type Json } from "../data/json.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { listAt, type Api } from "./api.js";
import { Failure } from "./failure.js";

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
  if (typeof clash === "string") throw new Failure("rejected", clash, "spec.names");
  if (!condition("Established", "True")) throw new Failure("busy", "it is not established yet");
}
