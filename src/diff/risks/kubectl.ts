import type { JsonMap } from "../../base/json.js";
import { builtInKind } from "../../kubernetes/catalog.js";
import { namesOf, textOf } from "../../kubernetes/fields.js";
import type { AppPair } from "../apps.js";

/** A word for the shell. The names of RBAC objects and the keys in a patch can hold anything. */
export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** `secret login -n shop`: what names one of an app's objects to kubectl. */
export function kubectlTarget(object: JsonMap, { before, scope }: AppPair): string {
  const { type, name, namespace } = namesOf(object);
  const isNamespaced =
    builtInKind(textOf(object.apiVersion) ?? "", textOf(object.kind) ?? "")?.namespaced ?? true;
  const where = namespace ?? textOf(before?.settings.namespace) ?? scope("argocd").app;
  return [type.toLowerCase(), name, ...(isNamespaced ? ["-n", where] : [])].map(shellWord).join(" ");
}
