import { join } from "node:path";
import { throwIfErrors } from "../../base/errors.js";
import { valueAt } from "../../base/json.js";
import { error, formatPosition, hasErrors, startOf, type Problem } from "../../base/problem.js";
import { listAt } from "../../kubernetes/client/api.js";
import {
  isManifestFile,
  listFolder,
  readManifestFile,
  type LocatedManifest,
} from "../../kubernetes/client/manifest-files.js";
import { describeObject, identityOf } from "../../kubernetes/manifest.js";
import { featureGateProblems, isFeatureGate } from "./feature-gate.js";

const BINDING_FILE = "00_kas-bootstrap-container-rolebinding.yaml";
const BOOTSTRAP_USER = "system:kas-bootstrap-container";
/** The one user whom the admission policy of an older cluster admits. */
export const CONFIG_USER = "system:hosted-cluster-config";

export interface Bundle {
  /** What the admin applies: the bindings without which the second identity can do nothing. */
  readonly grants: readonly LocatedManifest[];
  /** Everything else, in the order of the file names. */
  readonly rest: readonly LocatedManifest[];
  readonly warnings: readonly Problem[];
}

/** Reads and checks a whole folder, so that a problem in its last file stops the first write. */
export function readBundle(path: string, shown: string, { impersonate = false } = {}): Bundle {
  const problems: Problem[] = [];
  const { files, folders } = listFolder(path, shown);
  const sources = files
    .filter(isManifestFile)
    .flatMap((name) => readManifestFile(join(path, name), join(shown, name), problems));
  // A binding in a file that could not be read is not also missing.
  const allRead = !hasErrors(problems);

  const bindingFile = join(shown, BINDING_FILE);
  const first = sources.filter(({ at }) => at.file === bindingFile);
  const impersonated = impersonate ? sources.filter((source) => binds(source, CONFIG_USER)) : [];
  if (!files.includes(BINDING_FILE)) {
    const remedy = folders.includes("manifests")
      ? `Give the folder ${join(shown, "manifests")}.`
      : `Add that file, with a ClusterRoleBinding of cluster-admin to the user ${BOOTSTRAP_USER}.`;
    problems.push(error(undefined, `${shown} has no ${BINDING_FILE}`, remedy));
  } else if (allRead && !first.some((source) => binds(source, BOOTSTRAP_USER))) {
    problems.push(unbound(BOOTSTRAP_USER, bindingFile));
  } else if (allRead && impersonate && impersonated.length === 0) {
    problems.push(unbound(CONFIG_USER));
  }
  problems.push(...duplicates(sources), ...sources.filter(isFeatureGate).flatMap(featureGateProblems));
  throwIfErrors(problems);

  const grants = new Set([...first, ...impersonated]);
  return {
    grants: [...grants],
    rest: sources.filter((source) => !grants.has(source)),
    warnings: problems.concat(
      folders.map((name) => ({
        severity: "warning",
        message: `the folder ${join(shown, name)} is not applied`,
        remedy: `Move its files into ${shown} if they belong to the bundle.`,
      })),
    ),
  };
}

function binds({ manifest }: LocatedManifest, user: string): boolean {
  return (
    manifest.kind === "ClusterRoleBinding" &&
    listAt(manifest, "subjects").some(
      (subject) => valueAt(subject, ["kind"]) === "User" && valueAt(subject, ["name"]) === user,
    )
  );
}

function unbound(user: string, file?: string): Problem {
  const message = `${file ? "the file" : "the bundle"} has no ClusterRoleBinding for the user ${user}`;
  return error(file ? startOf(file) : undefined, message, "Bind cluster-admin to that user.");
}

/** Two copies would undo each other on every run. */
function duplicates(sources: readonly LocatedManifest[]): Problem[] {
  const seen = new Map<string, LocatedManifest>();
  return sources.flatMap((source) => {
    const earlier = seen.get(identityOf(source.manifest));
    if (!earlier) seen.set(identityOf(source.manifest), source);
    if (!earlier) return [];
    const message = `${describeObject(source.manifest)} is also at ${formatPosition(earlier.at)}`;
    return error(source.at, message, "Keep one of them.");
  });
}
