import { itemsOf, textOf } from "../../kubernetes/fields.js";
import { containersOf } from "../../kubernetes/pods.js";
import type { ManifestRule } from "../rule.js";

/** `$$` is an escaped dollar sign. */
const REFERENCE = /\$\$|\$\(([^)]*)\)/g;

/** The kubelet sets these for each Service, before it expands any reference. */
const SERVICE_VARIABLE = /_SERVICE_(?:HOST|PORT)|_PORT_\d+_(?:TCP|UDP|SCTP)|^KUBERNETES_PORT$/;

export const envOrder: ManifestRule = {
  id: "env-order",
  severity: "warning",
  summary: "An environment variable uses `$(NAME)` before the container defines `NAME`.",
  reason:
    "The kubelet expands only the variables that come earlier in the list, so the program gets the text `$(NAME)`. A strategic merge patch puts its new variables first.",
  remedy:
    "Define the variable first. In a patch, list it again above the one that uses it. Write $$(NAME) if you mean the text.",

  *checkObject(object) {
    for (const container of containersOf(object)) {
      const variables = itemsOf(container, "env");
      for (const [index, { value: variable, path }] of variables.entries()) {
        const text = textOf(variable.value);
        if (!text?.includes("$(")) continue;
        for (const name of new Set([...text.matchAll(REFERENCE)].flatMap(([, name]) => name ?? []))) {
          const defined = variables.findIndex(({ value }) => value.name === name);
          if (defined < index || SERVICE_VARIABLE.test(name)) continue;
          const start = `container "${container.name}" uses $(${name})`;
          if (defined > index) {
            const message = `${start} in ${textOf(variable.name) ?? "a variable"}, before it defines ${name}`;
            yield { path: [...path, "value"], message };
          } else if (itemsOf(container, "envFrom").length === 0) {
            const remedy = "Write the whole value. The kubelet does not see the variables of the image.";
            yield { path: [...path, "value"], message: `${start} in the definition of ${name}`, remedy };
          }
        }
      }
    }
  },
};
