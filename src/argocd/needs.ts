// What one app needs from another: the CRD of a kind that it uses, or a Namespace that its objects go in.
import type { JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { CRD, namesOf, typeDefinedBy } from "../kubernetes/fields.js";

/** Names a CRD or a Namespace as a message does: `the CRD of Widget.example.com`, `the Namespace shop`. */
export type Need = string;

const crdOf = (type: string): Need => `the CRD of ${type}`;
const namespaceCalled = (name: string): Need => `the Namespace ${name}`;

/** The need that an object meets, if it is a CRD or a Namespace. */
export const needMetBy = byIdentity((object: JsonMap): Need | undefined => {
  const { type, name } = namesOf(object);
  if (type === "Namespace") return namespaceCalled(name);
  return type === CRD ? crdOf(typeDefinedBy(object)) : undefined;
});

/** All that some objects need. `appNamespace` is their Application's, which Argo CD creates if nothing else has. */
export function needsOf(objects: readonly JsonMap[], appNamespace: string): Set<Need> {
  const needs = new Set<Need>();
  for (const object of objects) {
    const { type, namespace = appNamespace } = namesOf(object);
    needs.add(crdOf(type)).add(namespaceCalled(namespace));
  }
  return needs;
}
