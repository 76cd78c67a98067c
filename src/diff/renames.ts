// An app or a cluster can get another name in config while its Application stays the same. Nothing leaves a cluster then.
import { valueAt } from "../base/json.js";
import { groupBy, once } from "../base/memo.js";
import { writeYaml } from "../base/yaml/write.js";
import { textOf } from "../kubernetes/fields.js";
import { regionIdOf, relocated, type Scope } from "../model/layout.js";
import { indexOutput, pathsIn, type Output, type Sides } from "../model/output.js";
import { storedApp } from "../stored/apps.js";
import { APP_AREAS } from "./apps.js";
import { secretLabelsOf } from "./generators.js";
import { generatorsIn } from "./revisions.js";

/** The same sides, with each renamed app under its new name on both. */
export function withRenames({ before, after }: Sides): Sides {
  const gone = appsOnlyIn(before, after);
  if (gone.length === 0) return { before, after };
  const successors = groupBy(appsOnlyIn(after, before), applicationIn(after));
  const identify = applicationIn(before);
  const renames = gone.flatMap((from) => {
    const [to, rival] = successors.get(identify(from)) ?? [];
    return to && !rival ? [{ from, to }] : [];
  });
  if (renames.length === 0) return { before, after };

  const files = new Map(before.files);
  for (const { from, to } of renames) {
    for (const path of APP_AREAS.flatMap((area) => pathsIn(before, { ...from, area }))) {
      files.set(relocated(path, to), files.get(path) ?? "");
      files.delete(path);
    }
  }
  return { before: indexOutput(files), after };
}

function appsOnlyIn(output: Output, other: Output): Scope[] {
  return [...output.scopes.values()].filter(
    (scope) => scope.area === "argocd" && scope.app !== "" && pathsIn(other, scope).length === 0,
  );
}

/** What makes an Application the same one: its set, the Secret of its cluster, and its name. */
function applicationIn(output: Output): (app: Scope) => string {
  const generators = once(() => new Map(generatorsIn(output).map((one) => [one.target, one])));
  return (scope) => {
    const generator = generators().get(scope.target);
    const name = textOf(valueAt(storedApp(output, scope)?.settings, ["application"])) ?? scope.app;
    return writeYaml([regionIdOf(scope.target), generator ? secretLabelsOf(generator) : scope.target, name]);
  };
}
