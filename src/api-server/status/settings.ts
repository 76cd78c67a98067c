// An Application's objects follow a branch at once, and its settings only once the ApplicationSet has seen the commit.
import { valueAt, type Json, type JsonMap } from "../../base/json.js";
import { listOf, textOf } from "../../kubernetes/fields.js";
import { sourcesOf } from "./application.js";

/** How an Application differs from its file in dist/apps, if it does. */
export function otherSetting({ spec, status }: JsonMap, file: JsonMap): string | undefined {
  const wanted = {
    "chart version": textOf(valueAt(file, ["chart", "targetRevision"])),
    namespace: textOf(file.namespace),
    project: textOf(file.project),
    "release name": textOf(valueAt(file, ["helm", "releaseName"])),
    "list of sync options": valueAt(file, ["syncPolicy", "syncOptions"]) && optionsOf(file),
    "digest of settings": digestIn(textOf(file.guard)),
  };
  for (const live of [valueAt(status, ["sync", "comparedTo"]), spec].map(settingsIn)) {
    for (const [name, value] of Object.entries(wanted)) {
      const found = live[name as keyof typeof wanted];
      if (typeof value === "string" && found !== undefined && found !== value)
        return `its ${name} is ${found || "empty"}, not ${value || "empty"}`;
    }
  }
  return undefined;
}

const optionsOf = (holder: Json | undefined) =>
  listOf(valueAt(holder, ["syncPolicy", "syncOptions"]))
    .map(textOf)
    .join(",");

const digestIn = (guard: string | undefined) => guard && /(?:^|\/settings-)([\da-f]{12})$/.exec(guard)?.[1];

/** What an Application's spec says, or the part of it that was last compared. */
function settingsIn(spec: Json | undefined) {
  const sources = sourcesOf(spec);
  const [{ helm, directory } = {}] = sources;
  const guard =
    valueAt(directory, ["jsonnet", "tlas", 0, "value"]) ?? listOf(valueAt(helm, ["valueFiles"])).at(-1);
  return {
    "chart version": textOf(sources.find(({ chart }) => chart)?.targetRevision),
    namespace: textOf(valueAt(spec, ["destination", "namespace"])),
    project: textOf(valueAt(spec, ["project"])),
    "release name": textOf(valueAt(helm, ["releaseName"])),
    "list of sync options": valueAt(spec, ["syncPolicy"]) === undefined ? undefined : optionsOf(spec),
    // Without one, it is from an earlier ApplicationSet.
    "digest of settings": guard === undefined ? undefined : (digestIn(textOf(guard)) ?? ""),
  };
}
