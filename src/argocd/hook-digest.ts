// Argo CD does not compare hooks, so a change in a hook alone starts no sync. A ConfigMap that changes with them does.
import { digestOf } from "../base/digest.js";
import { byIdentity } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { lastCopies, type Manifest } from "../kubernetes/manifest.js";
import { helmLocationOf, releaseNameOf, type App, type Source } from "../model/app.js";
import { firstPhaseOf, isHook } from "./annotations.js";

/** Undefined for an app with no hook that a sync runs. */
export function hookDigestOf(app: App): Manifest | undefined {
  const hooks = lastCopies(app.objects.filter((object) => isHook(object) && firstPhaseOf(object)));
  const name = `fleetc-hooks-${releaseNameOf(app)}`;
  if (hooks.length === 0 || app.objects.some(({ metadata }) => metadata.name === name)) return undefined;
  // What Argo CD renders may differ each time. There, as with `helm upgrade`, any new input runs the hooks.
  const texts =
    app.delivery === "helm"
      ? [chartDigest(app.source), writeYaml(app.helmValues)]
      : hooks.map(textOf).sort(compareText);
  const namespaces = hooks.flatMap(({ metadata }) => metadata.namespace ?? []).sort(compareText);
  const namespace = namespaces.includes(app.namespace) ? app.namespace : (namespaces[0] ?? app.namespace);
  const data = { digest: digestOf(texts.join("---\n")).slice(0, 16) };
  return { apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace }, data };
}

const textOf = byIdentity((hook: Manifest) => writeYaml(hook));

const chartDigest = byIdentity((source: Source) => {
  const files = [...(source.helmFiles?.() ?? source.printHelmChart?.() ?? [])];
  return digestOf(JSON.stringify([helmLocationOf(source), files.sort(([a], [b]) => compareText(a, b))]));
});
