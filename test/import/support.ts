import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { folder } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";

export const REPO = "https://git.example.com/platform/fleet.git";
export const POLICY = {
  automated: { prune: true, selfHeal: true },
  syncOptions: ["ServerSideApply=true", "CreateNamespace=true"],
  retry: { limit: -1, refresh: true, backoff: { duration: "5s", factor: 2, maxDuration: "1m" } },
};

export const own = (path, more) => ({
  repoURL: "git@git.example.com:platform/fleet",
  targetRevision: "main",
  path,
  ...more,
});

export function application(name, source, spec = {}) {
  const destination = { server: "https://kubernetes.default.svc", namespace: name };
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "Application",
    metadata: { name, namespace: "argocd" },
    spec: {
      project: "default",
      destination,
      syncPolicy: POLICY,
      [Array.isArray(source) ? "sources" : "source"]: source,
      ...spec,
    },
  };
}

export function repository(files) {
  const dir = folder(files);
  git(dir, "init", "--initial-branch=main");
  commit(dir);
  return dir;
}

/** An export of each cluster's objects, or of a file's text. */
export function exported(clusters) {
  const text = (items) =>
    Array.isArray(items)
      ? stringify({ apiVersion: "v1", kind: "List", items }, { aliasDuplicateObjects: false })
      : items;
  return folder(
    Object.fromEntries(Object.entries(clusters).map(([id, items]) => [`${id}.yaml`, text(items)])),
  );
}

/** Imports each cluster's objects into a checkout. The project is its root, unless the flags start with -C. */
export async function imported(dir, clusters, ...flags) {
  const result = await fleetc(["import", exported(clusters), `--repo=${REPO}`, ...flags], { cwd: dir });
  const project = join(dir, flags[0] === "-C" ? flags[1] : "");
  return {
    ...result,
    said: result.stdout + result.stderr,
    config: (path) => parse(readFileSync(join(project, "config", path), "utf8")),
    /** Proven, named, unproven, explained and unexplained objects. */
    counts: [...result.stdout.matchAll(/^ +(\d+) /gm)].map(([, amount]) => Number(amount)),
  };
}

export const secret = (name, labels) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, labels: { "argocd.argoproj.io/secret-type": "cluster", ...labels } },
});
