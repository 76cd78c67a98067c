import { isMap, type JsonMap, type Path } from "../../base/json.js";
import type { Position, Problem } from "../../base/problem.js";
import { isEncrypted } from "../../base/sops.js";
import { locate, toJson } from "../../base/yaml/node.js";
import { typeOf } from "../fields.js";
import { unwrapLists } from "../manifest.js";
import { SHIPPED_SCHEMAS } from "../schemas.js";
import { columnCorrection, readableDocuments } from "./documents.js";
import { positionIn, positionsOf, type Positions } from "./positions.js";

/** The Kubernetes objects in one text. */
export interface Objects {
  readonly objects: readonly JsonMap[];
  readonly locate: (object: JsonMap, path: Path) => Position | undefined;
  /** The documents that are something else. */
  readonly others: readonly Position[];
  /** The documents that SOPS has encrypted. */
  readonly encrypted: readonly Position[];
  readonly problems: readonly Problem[];
}

/** Kubeconfigs, kustomizations and other tools' files have an apiVersion and a kind too. */
export function isObject(value: JsonMap): boolean {
  const { apiVersion, kind, metadata } = value;
  if (typeof apiVersion !== "string" || typeof kind !== "string") {
    return (apiVersion !== undefined || kind !== undefined) && isMap(metadata) && metadata.name !== undefined;
  }
  // An encrypted manifest is no object until it is decrypted. Only an operator's SopsSecret is applied as it is.
  if (isMap(value.sops) && kind !== "SopsSecret") return false;
  if (/^(?:kustomize\.config\.k8s\.io|skaffold|kpt\.dev)\//.test(apiVersion)) return false;
  return isMap(metadata) || SHIPPED_SCHEMAS.kind(typeOf(value)) !== undefined;
}

export function readObjects(text: string, file: string): Objects {
  const positions = new Map<JsonMap, Positions>();
  const others: Position[] = [];
  const encrypted: Position[] = [];
  const problems: Problem[] = [];

  for (const document of readableDocuments(text, file, problems)) {
    for (const { value, path } of unwrapLists(toJson(document))) {
      const { node } = locate(document, path);
      // The keys that a typed list adds come last, where the positions can do without them.
      if (isMap(value) && isObject(value)) positions.set(value, positionsOf(node, value));
      else (isEncrypted(node) ? encrypted : others).push(node.at);
    }
  }
  const corrected = columnCorrection(text);
  return {
    objects: [...positions.keys()],
    locate: (object, path) => corrected(positionIn(positions.get(object) ?? [], object, path, file)),
    others,
    encrypted,
    problems,
  };
}
