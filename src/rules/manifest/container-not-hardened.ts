import type { JsonMap, Path } from "../../base/json.js";
import { listOf, mapOf, textOf } from "../../kubernetes/fields.js";
import { podOf } from "../../kubernetes/pods.js";
import type { ManifestRule } from "../rule.js";

interface Gap {
  readonly what: string;
  readonly fix: string;
  readonly path: Path;
}

function* gaps(own: JsonMap, pod: JsonMap, windows: boolean): Generator<Gap> {
  const gap = (what: string, fix: string, ...path: Path) => ({ what, fix, path });
  // The server refuses these settings on Windows pods.
  if (!windows) {
    if (own.privileged === true) yield gap("is privileged", "privileged: false", "privileged");
    if (own.readOnlyRootFilesystem !== true) {
      yield gap("has a writable root filesystem", "readOnlyRootFilesystem: true", "readOnlyRootFilesystem");
    }
    if (own.allowPrivilegeEscalation !== false) {
      yield gap("may escalate privileges", "allowPrivilegeEscalation: false", "allowPrivilegeEscalation");
    }
    const { drop, add } = mapOf(own.capabilities);
    if (!listOf(drop).some((name) => textOf(name)?.toUpperCase() === "ALL")) {
      yield gap("keeps capabilities", "capabilities.drop: [ALL]", "capabilities", "drop");
    }
    // The one that the restricted Pod Security Standard allows.
    if (listOf(add).some((name) => name !== "NET_BIND_SERVICE")) {
      yield gap("adds capabilities", "capabilities.add: []", "capabilities", "add");
    }
  }
  const user = own.runAsUser ?? pod.runAsUser ?? undefined;
  if (user === 0) yield gap("runs as root", "a runAsUser other than 0", "runAsUser");
  if (user === undefined && (own.runAsNonRoot ?? pod.runAsNonRoot) !== true) {
    yield gap("may run as root", "runAsNonRoot: true", "runAsNonRoot");
  }
}

export const containerNotHardened: ManifestRule = {
  id: "container-not-hardened",
  severity: "error",
  isStandard: true,
  summary:
    "A container has a writable root filesystem, may escalate privileges, keeps capabilities or may run as root.",
  reason:
    "Each makes a break-in worth more, and a namespace under the restricted Pod Security Standard refuses all but the first.",
  remedy:
    "In its securityContext, set readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities.drop: [ALL] and runAsNonRoot: true.",

  *checkObject(object) {
    const pod = podOf(object);
    if (pod === undefined) return;
    const { securityContext, os } = pod.spec.value;
    for (const { name, value, path } of pod.containers) {
      const found = [
        ...gaps(mapOf(value.securityContext), mapOf(securityContext), mapOf(os).name === "windows"),
      ];
      if (found[0] === undefined) continue;
      yield {
        path: [...path, "securityContext", ...found[0].path],
        message: `container "${name}" ${found.map((gap) => gap.what).join(", ")}`,
        remedy: `In its securityContext, set ${found.map((gap) => gap.fix).join(", ")}.`,
      };
    }
  },
};
