import type { Template } from "../chart/build.js";
import { evaluate, type Scope } from "../chart/evaluate.js";
import { valuePathsIn, type Expression } from "../chart/expression.js";
import type { App } from "../config/app.js";
import { latestPositionOf } from "../config/layer.js";
import { isMap, type Path } from "../data/json.js";
import { isManifest, type Manifest } from "../kubernetes/manifest.js";
import { error } from "../problems/problem.js";
import { Refusal, refuseErrors } from "../problems/refusal.js";
import type { CrdUse, Rendering } from "../sources/source.js";
import { valuesBehind } from "./trace.js";

/** Fills a built chart's holes with one app's values. */
export function fillTemplate(template: Template, app: App): Rendering {
  const scope: Scope = { Values: app.values, Release: { Name: app.name, Namespace: app.namespace } };
  const lineOf = (paths: readonly Path[]) => latestPositionOf(app.valueLayers, paths);

  refuseErrors(
    template.failures.flatMap(({ message, remedy }) => {
      const text = evaluate(message, scope);
      return typeof text === "string"
        ? [error(lineOf(valuePathsIn(message)) ?? app.at, `${app.name}: ${text}`, remedy)]
        : [];
    }),
  );

  const origins = new Map<Manifest, { expression: Expression; prefix: Path }>();
  const keep = (value: unknown, expression: Expression, prefix: Path): Manifest => {
    if (!isManifest(value)) {
      const at = lineOf(valuesBehind(expression, prefix, scope)) ?? app.at;
      throw Refusal.of(
        at,
        `${app.name} has an object without an apiVersion, a kind or a name`,
        "Set all three.",
      );
    }
    origins.set(value, { expression, prefix });
    return value;
  };

  const objects = template.objects.flatMap(({ body }) => {
    const value = evaluate(body, scope);
    return value === undefined ? [] : [keep(value, body, [])];
  });
  const bootstrap = template.bootstrap.flatMap(({ folder, files }) => {
    const byName = evaluate(files, scope);
    const entries = isMap(byName) ? Object.entries(byName) : [];
    return entries.map(([name, value]) => [`${folder}/${name}`, keep(value, files, [name])] as const);
  });

  return {
    objects,
    bootstrap: new Map(bootstrap),
    crds: template.crds.flatMap((use) => (evaluate(use, scope) as CrdUse | undefined) ?? []),
    blame(object, path) {
      const origin = origins.get(object);
      return origin && lineOf(valuesBehind(origin.expression, [...origin.prefix, ...path], scope));
    },
  };
}
