// The one Argo CD that every scenario shares. Each scenario has a repository, an environment and app names of its own.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, vi } from "vitest";
import { compile } from "../../../src/compile/compile.js";
import { startArgoCd } from "../../support/argocd.js";
import { issue } from "../../support/certificates.js";
import { asList, installCrds, schemalessCrd, startCluster } from "../../support/cluster.js";
import { folder } from "../../support/files.js";
import { commit, git } from "../../support/git.js";
import { eventually } from "../../support/processes.js";
import { project } from "../../support/project.js";
import { publish } from "../../support/publish.js";
import { fleetFiles } from "../support.js";
import { api, pathOf } from "./api.js";

/** `cluster` runs Argo CD, and `spoke` does not. */
export let cluster, spoke;
/** A certificate for localhost that Helm trusts. Argo CD reaches no registry without TLS. */
export let tls;
let argo;

export async function startWorld() {
  await Promise.all([
    startCluster().then((one) => (cluster = one)),
    startCluster().then((one) => (spoke = one)),
  ]);
  await installCrds(cluster, [
    schemalessCrd("monitoring.coreos.com/v1", "ServiceMonitor", "servicemonitors"),
  ]);
  tls = await issue({ commonName: "localhost", dnsNames: ["localhost"], isCA: true });
  vi.stubEnv("SSL_CERT_FILE", join(folder({ "ca.crt": tls["ca.crt"] }), "ca.crt"));
  argo = await startArgoCd(cluster, [spoke]);
}

export async function stopWorld() {
  await Promise.all([argo, cluster, spoke].map((server) => server?.stop()));
}

/** Restarts the ApplicationSet controller. */
export const restartSets = () => argo.restartSets();

/** The environment in which `kubectl` and `argocd` reach this Argo CD. */
export const shellEnvironment = () => ({
  KUBECONFIG: cluster.kubeconfig,
  KUBECACHEDIR: folder(),
  ...argo.cli,
});

/** A git repository with a project in it, at `path`. */
export async function repository(path = ".") {
  const dir = folder();
  git(dir, "init", "--initial-branch=main");
  const url = pathToFileURL(dir).href;

  /** Resolves to the commit's id, once Argo CD has been told of it. */
  async function commitAll() {
    const id = commit(dir);
    await announcePush(url);
    return id;
  }
  return {
    dir,
    url,
    commitAll,
    /** Compiles these regions, and commits dist/. */
    async commit(regions, files = {}) {
      const source = project({ ...fleetFiles(regions, { repo: url, revision: "main", path }), ...files });
      await publish(join(dir, path, "dist"), (await compile(source)).files, { allowRemoval: true });
      return commitAll();
    },
    /** Applies a file or folder of dist/argocd, as a person does once. */
    apply: (name) => cluster.kubectl(["apply", `--filename=${join(dir, path, "dist/argocd", name)}`]),
  };
}

const POLL_MILLISECONDS = 10_000;
const REFRESH = {
  applicationset: { "argocd.argoproj.io/application-set-refresh": "true" },
  application: { "argocd.argoproj.io/refresh": "normal" },
};

/** Does what a git host's webhook does. Without one, Argo CD takes minutes to notice a commit. */
export async function announcePush(url) {
  for (const [kind, annotations] of Object.entries(REFRESH)) {
    const { items } = await api(cluster, pathOf(kind, "", "argocd"));
    const readers = items.filter(({ spec }) => JSON.stringify(spec).includes(url));
    await Promise.all(
      readers.map(({ metadata }) => patch(kind, metadata.name, "argocd", { metadata: { annotations } })),
    );
  }
}

export function until(check) {
  const explain = async () => {
    const columns =
      "NAME:.metadata.name,SYNC:.status.sync.status,LAST:.status.operationState.message,SAYS:.status.conditions[*].message";
    const table = await cluster.kubectl([
      "get",
      "applications,applicationsets",
      "-n",
      "argocd",
      `--output=custom-columns=${columns}`,
    ]);
    return `${table.replace(/ {2,}/g, "  ")}\n${argo.log()}`;
  };
  return eventually(check, { timeout: 300_000, interval: 500, explain });
}

/** An object, or undefined if there is none. */
export const find = (kind, name, namespace = name, on = cluster) => api(on, pathOf(kind, name, namespace));

export const patch = (kind, name, namespace, change) => api(cluster, pathOf(kind, name, namespace), change);

export const application = (name) => find("application", name, "argocd");

export const gone = (...address) => until(async () => expect(await find(...address)).toBeUndefined());

/** Resolves to an Application, once the cluster matches `commit` and the Application matches `shape`. */
export function synced(name, commit, shape = {}) {
  let polled = Date.now();
  return until(async () => {
    // An Application that saw a commit before its set did waits for Argo CD's next poll, which is minutes away.
    if (Date.now() - polled > POLL_MILLISECONDS) {
      polled = Date.now();
      await patch("application", name, "argocd", { metadata: { annotations: REFRESH.application } });
    }
    const found = await application(name);
    const { status, revision, revisions = [revision] } = found.status.sync;
    expect([name, status, revisions.at(-1), found.operation]).toEqual([name, "Synced", commit, undefined]);
    expect(found.metadata.annotations ?? {}).not.toMatchObject(REFRESH.application);
    expect(found).toMatchObject(shape);
    return found;
  });
}

/** The names of the Applications that a region's ApplicationSet has made. */
export async function generatedBy(set) {
  const { items } = await api(cluster, pathOf("application", "", "argocd"));
  return items
    .filter(({ metadata }) => metadata.ownerReferences?.some(({ name }) => name === set))
    .map(({ metadata }) => metadata.name);
}

/** The objects on the cluster that an Application has deployed. */
export async function deployedBy({ status }) {
  const objects = status.resources.map(({ group, version, kind, name, namespace }) => ({
    apiVersion: group ? `${group}/${version}` : version,
    kind,
    metadata: { name, namespace },
  }));
  return JSON.parse(await cluster.kubectl(["get", "--filename=-", "--output=json"], asList(objects))).items;
}

export const uids = (objects) => objects.map(({ metadata }) => metadata.uid);

/** An object without what the server gave it, or fleetc for Argo CD's sake. */
export function asDeclared({ metadata: { name, namespace, labels, annotations }, spec, ...rest }) {
  const unassigned = spec && { ...spec, clusterIP: undefined, clusterIPs: undefined };
  const own = Object.entries(annotations ?? {}).filter(
    ([key]) => !/\/(?:sync-options|compare-options|owns)$/.test(key),
  );
  return {
    ...rest,
    metadata: { name, namespace, labels, annotations: Object.fromEntries(own) },
    spec: unassigned,
    status: undefined,
  };
}
