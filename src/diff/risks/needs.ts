// A CRD or Namespace that leaves a cluster's apps while one of them still needs it.
import { needMetBy, needsOf } from "../../argocd/needs.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { textOf } from "../../kubernetes/fields.js";
import type { Sides } from "../../model/output.js";
import type { ReleaseRenderer } from "../../stored/releases.js";
import { appPair } from "../apps.js";
import { noDifferences, type Differences, type Update } from "../differences.js";
import { documentsIn } from "../documents.js";

interface RemainingApp {
  readonly name: string;
  readonly namespace: string;
  /** Its objects, or why it could not be rendered. */
  readonly objects: readonly JsonMap[] | string;
}

export async function unmetNeeds(
  updates: readonly Update[],
  sides: Sides,
  render: ReleaseRenderer,
): Promise<Differences[]> {
  const losses = updates.flatMap(({ pairs = [] }) =>
    pairs.flatMap(({ place, before, after }) => {
      const need = place.area === "manifests" && isMap(before) && after === undefined && needMetBy(before);
      return need ? [{ place, need }] : [];
    }),
  );
  const byCluster = groupBy(losses, ({ place }) => place.target);
  return Promise.all(
    [...byCluster].map(async ([target, lost]) => {
      const found = noDifferences();
      const apps = (await remainingApps(target, sides, render)).flatMap(({ name, namespace, objects }) => {
        if (typeof objects !== "string")
          return [{ name, needs: needsOf(objects, namespace), meets: objects.map(needMetBy) }];
        const message = `was not checked for its use of ${listSome(lost.map(({ need }) => need))}: ${objects}`;
        found.warnings.push({ area: "values", target, app: name, id: "not-checked", message });
        return [];
      });
      for (const { place, need } of lost) {
        const users = apps.filter(({ needs }) => needs.has(need)).map(({ name }) => name);
        if (users.length === 0 || apps.some(({ meets }) => meets.includes(need))) continue;
        const message = `no longer comes from ${place.app} or any other app, but is still used by ${listSome(users)}`;
        found.risks.push({ ...place, id: "still-needed", message });
      }
      return found;
    }),
  );
}

/** Every app that a cluster has after the change, whether it changes or not. */
function remainingApps(target: string, sides: Sides, render: ReleaseRenderer): Promise<RemainingApp[]> {
  const output = sides.after;
  const names = new Set(output.byTarget.get(target)?.map(({ app }) => app));
  return Promise.all(
    [...names].filter(Boolean).map(async (name) => {
      const scope = { area: "manifests" as const, target, app: name };
      const state = appPair(sides, scope).after;
      const objects =
        state?.delivery === "helm"
          ? await render({ output, scope, state })
          : documentsIn(output, scope)
              .map(({ value }) => value)
              .filter(isMap);
      return { name, namespace: textOf(state?.settings.namespace) ?? name, objects };
    }),
  );
}
