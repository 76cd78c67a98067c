// Rolls a workload when the config that its pods read at their start changes, by a digest in its pod template.
import { digestOf } from "../base/digest.js";
import { withValue } from "../base/json.js";
import { groupBy, once } from "../base/memo.js";
import { writeYaml } from "../base/yaml/write.js";
import { namesOf } from "../kubernetes/fields.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { podOf } from "../kubernetes/pods.js";
import { contentRead, startUpReadsOf } from "../kubernetes/start-up-config.js";
import { withChangedObjects, type App } from "../model/app.js";

const CONFIG_DIGEST = "fleetc.dev/config-digest";

function restartsOnChange({ settings, cluster, delivery }: App): boolean {
  return (
    delivery === "rendered" &&
    (settings.restartOnConfigChange ?? cluster.settings.restartOnConfigChange ?? false)
  );
}

export function withConfigDigests(apps: readonly App[]): App[] {
  const neighbours = groupBy(apps, ({ cluster }) => cluster);
  const configOn = new Map([...neighbours].map(([cluster, own]) => [cluster, once(() => configOf(own))]));
  return apps.map((app) =>
    restartsOnChange(app)
      ? withChangedObjects(app, (object) => withDigest(object, app.namespace, configOn.get(app.cluster)?.()))
      : app,
  );
}

/** The ConfigMaps and Secrets of a cluster's apps. One that a chart makes up at each render has no content to go by. */
function configOf(apps: readonly App[]): Map<string, Manifest> {
  const entries = apps.flatMap((app) =>
    app.objects.flatMap((object) => {
      const { type, name, namespace = app.namespace } = namesOf(object);
      const isConfig = (type === "ConfigMap" || type === "Secret") && !app.madeUp?.[identityOf(object)];
      return isConfig ? [[`${type} ${namespace}/${name}`, object] as const] : [];
    }),
  );
  return new Map(entries);
}

function withDigest(
  workload: Manifest,
  appNamespace: string,
  config?: ReadonlyMap<string, Manifest>,
): Manifest {
  const { namespace = appNamespace } = workload.metadata;
  const contents = startUpReadsOf(workload).flatMap((read) => {
    const object = config?.get(`${read.type} ${namespace}/${read.name}`);
    return object ? [contentRead(object, read)] : [];
  });
  const template = podOf(workload)?.templatePath;
  if (contents.length === 0 || template === undefined) return workload;
  const digest = digestOf(writeYaml({ contents })).slice(0, 16);
  return withValue(workload, [...template, "metadata", "annotations", CONFIG_DIGEST], digest) as Manifest;
}
