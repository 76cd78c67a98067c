// A project in a git repository that Argo CD reads, with one cluster, and the law that each of its steps must hold.
import { join } from "node:path";
import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { isHook, runsOnce } from "../../../src/argocd/annotations.js";
import { InputError } from "../../../src/base/errors.js";
import { withoutField } from "../../../src/base/json.js";
import { Project } from "../../../src/base/project.js";
import { compile } from "../../../src/compile/compile.js";
import { identityOf, isManifest } from "../../../src/kubernetes/manifest.js";
import { contentOf } from "../../../src/kubernetes/secrets.js";
import { withDrafts } from "../../../src/promote/drafts.js";
import { under } from "../../sources/fleet.js";
import { clusterSecret } from "../../support/argocd.js";
import { readTree, writeTree } from "../../support/files.js";
import { commit } from "../../support/git.js";
import { api, pathOf } from "../live/api.js";
import { application, cluster, generatedBy, patch, repository, synced, until } from "../live/world.js";

const SHOP = under("shop", readTree(join(import.meta.dirname, "shop")));
const POLICY = {
  images: { requireDigest: false },
  rules: { "container-not-hardened": "off", "secret-material": "off" },
};

/** An app of the chart in shop/. */
export const shop = (values = {}, settings = {}) => ({ chart: { helm: "./shop" }, values, ...settings });

export async function fleetIn(environment) {
  const repo = await repository();
  const set = `fleet.${environment}.one`;
  await cluster.apply([clusterSecret(`${environment}/one/mc01`)]);
  const git = { repo: repo.url, revision: "main" };
  writeTree(repo.dir, { ...SHOP, "config/defaults.yaml": stringify({ git, policy: POLICY }) });

  async function refresh(kind, name, key) {
    await patch(kind, name, "argocd", {
      metadata: { annotations: { [key]: kind === "application" ? "normal" : "true" } },
    });
    await until(async () => {
      const found = await api(cluster, pathOf(kind, name, "argocd"));
      expect(found?.metadata.annotations?.[key]).toBeUndefined();
    });
  }
  const fleet = {
    ...repo,
    /** Commits the region's config with its dist/, and tells Argo CD nothing. Resolves to the errors if fleetc refuses. */
    async commit(region, files = {}) {
      const config = stringify({ clusters: { mc01: {} }, ...region });
      writeTree(repo.dir, { ...files, [`config/${environment}/one.yaml`]: config });
      try {
        await withDrafts(new Project(repo.dir), new Map(), {}, ({ write }) => write());
        return { id: commit(repo.dir), expected: objectsByApplication(await compile(repo.dir)) };
      } catch (thrown) {
        if (!(thrown instanceof InputError)) throw thrown;
        return { refusal: thrown.message };
      }
    },
    applySet: () => repo.apply(`${environment}/one`),
    refreshSet: () => refresh("applicationset", set, "argocd.argoproj.io/application-set-refresh"),
    async refreshApplications() {
      const names = await generatedBy(set);
      await Promise.all(names.map((name) => refresh("application", name, "argocd.argoproj.io/refresh")));
    },
    /** Lets the Applications see the last commit while their set cannot, as between two of its polls. */
    async aheadOfSet(meanwhile = () => undefined) {
      const hold = (ignoreApplicationDifferences) =>
        patch("applicationset", set, "argocd", { spec: { ignoreApplicationDifferences } });
      await hold([{ jsonPointers: ["/spec", "/metadata/annotations"] }]);
      await fleet.refreshSet();
      await fleet.refreshApplications();
      await meanwhile();
      await hold(null);
    },
    /** Waits until the set has just these Applications, each is Synced at the commit, and the cluster has its objects. */
    async settled({ id, expected }) {
      await fleet.refreshSet();
      await until(async () => expect((await generatedBy(set)).sort()).toEqual([...expected.keys()].sort()));
      await fleet.refreshApplications();
      for (const [name, { objects, settings }] of expected) {
        await synced(name, id, { spec: { destination: { namespace: settings.namespace } } });
        if (objects) await until(() => expectLive(name, settings.namespace, objects));
      }
    },
    /** Commits, applies the set, and waits. */
    async deploy(region, files = {}) {
      const step = await fleet.commit(region, files);
      expect(step.refusal).toBeUndefined();
      await fleet.applySet();
      await fleet.settled(step);
      return step;
    },
  };
  return fleet;
}

/** What each Application of dist/ deploys. Under helm delivery that is fleetc's own render, less what the chart makes up. */
function objectsByApplication({ files, fleet }) {
  const below = (prefix) => [...files].filter(([path]) => path.startsWith(prefix) && path.endsWith(".yaml"));
  const objectsBelow = (folder) =>
    below(`${folder}/`)
      .map(([, text]) => parse(text))
      .filter(isManifest);
  return new Map(
    below("apps/").map(([, text]) => {
      const { app: settings } = parse(text);
      if (settings.crdsOnly) return [settings.application, { settings }];
      if (!settings.helm) return [settings.application, { settings, objects: objectsBelow(settings.path) }];
      const { objects, madeUp } = fleet.apps.find(({ name }) => name === settings.name);
      const steady = objects.map((one) => (madeUp?.[identityOf(one)] ?? []).reduce(withoutField, one));
      return [settings.application, { settings, objects: [...steady, ...objectsBelow(settings.hooks)] }];
    }),
  );
}

export function liveForm({ apiVersion, kind, metadata }, appNamespace) {
  const scope = /^(?:Namespace|CustomResourceDefinition)$/.test(kind)
    ? ""
    : `namespaces/${metadata.namespace ?? appNamespace}/`;
  const root = apiVersion === "v1" ? "api" : "apis";
  return api(cluster, `/${root}/${apiVersion}/${scope}${kind.toLowerCase()}s/${metadata.name}`);
}

const nameOf = ({ kind, name }) => `${kind} ${name}`;

async function expectLive(name, namespace, objects) {
  const ordinary = objects.filter((object) => !isHook(object));
  for (const object of ordinary) {
    const live = await liveForm(object, namespace);
    expect(live?.metadata.deletionTimestamp).toBeUndefined();
    if (object.kind === "Secret") {
      const chosen = contentOf(live).filter(([key]) => key !== "password");
      expect(Object.fromEntries(chosen)).toEqual(Object.fromEntries(contentOf(object)));
    } else expect(live).toMatchObject(runsOnce(object) ? withoutField(object, ["spec"]) : object);
    if (object.kind === "Shelf")
      expect(Object.keys(live.spec).sort()).toEqual(Object.keys(object.spec).sort());
  }
  // Nothing else is left but data.
  const { resources = [] } = (await application(name)).status;
  const wanted = ordinary.map(({ kind, metadata }) => nameOf({ kind, ...metadata }));
  const extra = resources.filter((one) => !one.hook && !wanted.includes(nameOf(one)));
  expect(extra.map(nameOf).filter((one) => !/^(?:PersistentVolumeClaim|Namespace) /.test(one))).toEqual([]);
}

/** The uid of each claim in some namespaces. One that is being deleted has none. */
export async function claimsIn(...namespaces) {
  const lists = await Promise.all(
    namespaces.map((one) => api(cluster, pathOf("persistentvolumeclaim", "", one))),
  );
  const claims = lists.flatMap(({ items }) => items).filter(({ metadata }) => !metadata.deletionTimestamp);
  return Object.fromEntries(
    claims.map(({ metadata }) => [`${metadata.namespace}/${metadata.name}`, metadata.uid]),
  );
}
