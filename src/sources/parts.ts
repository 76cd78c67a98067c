// `apps.<name>.partOf`, for an Application that has several sources.
import { error, type Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import type { App, ResolvedApp } from "../model/app.js";
import { positionOf } from "../model/layer.js";

/** Gives each part's objects to the app that it is part of. `resolved` also has the apps that failed to render. */
export function joinParts(
  apps: readonly App[],
  resolved: readonly ResolvedApp[],
  problems: Problem[],
): App[] {
  const parts = apps.filter(({ settings }) => settings.partOf !== undefined);
  for (const part of parts) {
    const { cluster, name, settings } = part;
    if (part.source.cloud || part.bootstrap.size > 0) {
      const message = `${name} cannot be part of another app: its chart has stacks or a bootstrap bundle`;
      problems.push(error(part.at, message, "Make the other app part of this one."));
    }
    const others = resolved.filter((app) => app.cluster === cluster && app.settings.partOf === undefined);
    const whole = others.find((app) => app.name === settings.partOf);
    if (whole?.delivery === "rendered" && part.delivery === "rendered") continue;
    const [fact, remedy] = whole
      ? ["needs rendered delivery for both apps", "Set argocd.delivery: rendered on each."]
      : [
          "names no app that has an Application on this cluster",
          suggest(
            settings.partOf ?? "",
            others.map((app) => app.name),
          ),
        ];
    const at = positionOf(cluster.layers, ["apps", name, "partOf"]);
    problems.push({ ...error(at, `apps.${name}.partOf ${fact}`, remedy), clusters: [cluster.id] });
  }

  return apps.flatMap((app): App[] => {
    if (app.settings.partOf !== undefined) return [];
    const own = parts.filter(
      ({ cluster, settings }) => cluster === app.cluster && settings.partOf === app.name,
    );
    if (own.length === 0) return [app];
    const all = [app, ...own];
    return [
      {
        ...app,
        parts: own,
        objects: all.flatMap(({ objects }) => objects),
        crds: all.flatMap(({ crds }) => crds),
        repeated: Object.fromEntries(all.flatMap(({ repeated = {} }) => Object.entries(repeated))),
        notes: all.flatMap(({ notes = [] }) => notes),
        blame: (object, path) =>
          (own.find(({ objects }) => objects.includes(object)) ?? app).blame(object, path),
      },
    ];
  });
}
