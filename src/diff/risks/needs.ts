// A CRD, Namespace, Secret or ConfigMap that leaves a cluster's apps while one of them still needs it.
import { needMetBy, needsOf } from "../../argocd/needs.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { namesOf, textOf } from "../../kubernetes/fields.js";
import { podNeeds } from "../../kubernetes/needs.js";
import { secretsProvidedBy } from "../../kubernetes/secrets.js";
import { pathsIn, type Sides } from "../../model/output.js";
import type { AppState } from "../../stored/apps.js";
import type { ReleaseRenderer } from "../../stored/releases.js";
import { appPair, isOrphaned } from "../apps.js";
import { noDifferences, type Differences, type Update } from "../differences.js";
import { documentsIn } from "../documents.js";
import { isPruned } from "./objects.js";

interface RemainingApp {
  readonly name: string;
  readonly namespace: string;
  readonly objects: readonly JsonMap[];
}

export const namespaceOf = (app: AppState | undefined, name: string) =>
  textOf(app?.settings.namespace) ?? name;

/** The Secrets and ConfigMaps that an object is, or that an operator makes of it. */
function configFrom(object: JsonMap, appNamespace: string): string[] {
  const { type, name, namespace = appNamespace } = namesOf(object);
  if (type === "Secret" || type === "ConfigMap") return [`the ${type} ${namespace}/${name}`];
  return secretsProvidedBy(object).map((secret) => `the Secret ${namespace}/${secret.name}`);
}

function needsMetBy(object: JsonMap, appNamespace: string): string[] {
  const need = needMetBy(object);
  return need ? [need] : configFrom(object, appNamespace);
}

/** Who in an app has each need: the app itself, or for config the workload. */
function usersIn({ name, namespace: appNamespace, objects }: RemainingApp) {
  const ofPods = objects.flatMap((object) => {
    const { name: workload, namespace = appNamespace } = namesOf(object);
    const user = `${textOf(object.kind) ?? ""} ${namespace}/${workload}`;
    const needs = podNeeds(object).filter(({ optional }) => !optional);
    return needs.map((need) => ({ need: `the ${need.type} ${namespace}/${need.name}`, user }));
  });
  return [...[...needsOf(objects, appNamespace)].map((need) => ({ need, user: name })), ...ofPods];
}

export async function unmetNeeds(
  updates: readonly Update[],
  sides: Sides,
  render: ReleaseRenderer,
): Promise<Differences[]> {
  const losses = updates.flatMap(({ scope, pairs = [] }) => {
    const app = appPair(sides, scope);
    return pairs.flatMap(({ place, before, after }) => {
      if (!isMap(before)) return [];
      const isConfig = needMetBy(before) === undefined;
      if (isConfig && after === undefined && (isOrphaned(app) || !isPruned(before))) return [];
      const kept = isMap(after) ? needsMetBy(after, namespaceOf(app.after, scope.app)) : [];
      const lost = needsMetBy(before, namespaceOf(app.before, scope.app)).filter(
        (need) => !kept.includes(need),
      );
      return lost.map((need) => ({ place, need }));
    });
  });
  const byCluster = groupBy(losses, ({ place }) => place.target);
  return Promise.all(
    [...byCluster].map(async ([target, lost]) => {
      const found = noDifferences();
      const apps = (await remainingApps(target, sides, render)).flatMap(({ objects, ...app }) => {
        if (typeof objects !== "string") return [{ ...app, objects }];
        const message = `was not checked for its use of ${listSome(lost.map(({ need }) => need))}: ${objects}`;
        found.warnings.push({ area: "values", target, app: app.name, id: "not-checked", message });
        return [];
      });
      const met = new Set(
        apps.flatMap(({ objects, namespace }) => objects.flatMap((one) => needsMetBy(one, namespace))),
      );
      const uses = groupBy(apps.flatMap(usersIn), ({ need }) => need);
      for (const { place, need } of lost) {
        const users = [...new Set(uses.get(need)?.map(({ user }) => user))];
        if (users.length === 0 || met.has(need)) continue;
        const message = `no longer comes from ${place.app} or any other app, but is still used by ${listSome(users)}`;
        found.risks.push({ ...place, id: "still-needed", message });
      }
      return found;
    }),
  );
}

/**
 * Every app that a cluster has after the change, whether it changes or not, with its objects or why it could not be
 * rendered. `isWanted` spares the reading of files that cannot matter.
 */
export function remainingApps(
  target: string,
  sides: Sides,
  render: ReleaseRenderer,
  isWanted: (path: string) => boolean = () => true,
) {
  const output = sides.after;
  const names = new Set(output.byTarget.get(target)?.map(({ app }) => app));
  return Promise.all(
    [...names].filter(Boolean).map(async (name) => {
      const scope = { area: "manifests" as const, target, app: name };
      const state = appPair(sides, scope).after;
      const objects =
        state?.delivery === "helm"
          ? await render({ output, scope, state })
          : documentsIn(output, scope, pathsIn(output, scope).filter(isWanted))
              .map(({ value }) => value)
              .filter(isMap);
      return { name, namespace: namespaceOf(state, name), objects };
    }),
  );
}
