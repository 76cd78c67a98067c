// The workloads whose pods keep an old value, because they read it at their start and nothing restarts them.
import { isEqual, isMap, type JsonMap } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { mapOf, namesOf, textOf } from "../kubernetes/fields.js";
import { contentRead, startUpReadsOf } from "../kubernetes/start-up-config.js";
import { isCrdFile } from "../model/layout.js";
import type { Sides } from "../model/output.js";
import type { ReleaseRenderer } from "../stored/releases.js";
import { appPair } from "./apps.js";
import { noDifferences, type Differences, type DiffWarning, type Update } from "./differences.js";
import { namespaceOf, remainingApps } from "./risks/needs.js";

/** Reloader restarts such a workload by itself. */
function isWatched({ metadata }: JsonMap): boolean {
  return Object.keys(mapOf(mapOf(metadata).annotations)).some((key) =>
    key.includes("reloader.stakater.com/"),
  );
}

export async function keptOldConfig(
  updates: readonly Update[],
  sides: Sides,
  render: ReleaseRenderer,
): Promise<Differences> {
  const pairs = updates.flatMap(({ scope, pairs: some = [] }) =>
    some.map((pair) => ({ ...pair, appNamespace: namespaceOf(appPair(sides, scope).after, scope.app) })),
  );
  const warnings = [...groupBy(pairs, ({ place }) => place.target)].map(async ([target, changed]) => {
    const config = changed.flatMap(({ before, after, appNamespace }) => {
      if (!isMap(before) || !isMap(after)) return [];
      const { type, name, namespace = appNamespace } = namesOf(after);
      return type === "ConfigMap" || type === "Secret" ? [{ type, name, namespace, before, after }] : [];
    });
    if (config.length === 0) return [];
    const startsAnew = new Set(
      changed
        .filter(
          ({ before, after }) =>
            !isEqual(mapOf(mapOf(before).spec).template, mapOf(mapOf(after).spec).template),
        )
        .map(({ place, after }) => subjectOf(mapOf(after), place.app)),
    );

    const mayRead = (path: string) =>
      !isCrdFile(path) && config.some(({ name }) => sides.after.files.get(path)?.includes(name));
    return (await remainingApps(target, sides, render, mayRead)).flatMap(
      ({ name: app, namespace: home, objects }) =>
        (typeof objects === "string" ? [] : objects).flatMap((workload): DiffWarning[] => {
          const { name, namespace = home } = namesOf(workload);
          const stale = config.find((one) =>
            startUpReadsOf(workload).some(
              (read) =>
                read.type === one.type &&
                read.name === one.name &&
                namespace === one.namespace &&
                !isEqual(contentRead(one.before, read), contentRead(one.after, read)),
            ),
          );
          if (stale === undefined || startsAnew.has(subjectOf(workload, app)) || isWatched(workload))
            return [];
          const message = `${textOf(workload.kind) ?? ""} ${namespace}/${name} keeps the old value of ${stale.type} ${stale.name} until it restarts. Under rendered delivery, restartOnConfigChange rolls it`;
          return [{ area: "manifests", target, app, id: "keeps-old-config", message }];
        }),
    );
  });
  return { ...noDifferences(), warnings: (await Promise.all(warnings)).flat() };
}

function subjectOf(object: JsonMap, app: string): string {
  const { type, name, namespace } = namesOf(object);
  return JSON.stringify([app, type, namespace, name]);
}
