// Argo CD cannot compare a resource that uses a field which the cluster's CRD lacks, and then never applies the CRD
// that has it. So an app that ships both gets a second Application, which applies the same CRD.
import { withoutField, type JsonMap } from "../base/json.js";
import { compareText } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { isLateBound } from "../config/placeholders.js";
import { TEXT_STAND_IN } from "../config/stand-ins.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import type { App } from "../model/app.js";
import type { Application } from "../model/fleet.js";
import { crdAppName, paths } from "../model/layout.js";
import { printManifest, sharedNameOf } from "./adapt.js";
import { isHook } from "./annotations.js";
import { customResourcesOf } from "./custom-resources.js";
import { applicationName, crdApplicationName } from "./names.js";
import { appliesOnServer } from "./sync-policy.js";

/** The CRDs that an app ships together with resources of their kind. */
export function crdsWithResources(app: App, syncPolicy: JsonMap): Manifest[] {
  if (!appliesOnServer(syncPolicy)) return [];
  const crds = customResourcesOf(app).flatMap(({ object, crd, isShipped }) =>
    crd && isShipped && !isHook(object) && !isHook(crd) ? [crd] : [],
  );
  // Under helm delivery, the cluster gets another text than this one where that is made up or stands in.
  const isExact = (crd: Manifest) =>
    !app.madeUp?.[identityOf(crd)] &&
    !(isLateBound(app.helmValues) && TEXT_STAND_IN.test(printManifest(crd)));
  return [...new Set(crds)].filter(isExact).sort((a, b) => compareText(a.metadata.name, b.metadata.name));
}

/** `settings` are those of the app's own Application. It names each CRD by its content, and so needs no guard. */
export function crdApplicationFiles(
  app: App,
  settings: JsonMap,
  crds: readonly Manifest[],
): Application["aids"] {
  const { automated, retry, syncOptions } = mapOf(settings.syncPolicy);
  const syncPolicy = {
    // Drift is for the app's own Application to heal.
    ...(automated && { automated: { selfHeal: false } }),
    ...(retry && { retry }),
    syncOptions: listOf(syncOptions).filter((option) => !textOf(option)?.startsWith("CreateNamespace=")),
  };
  const content = {
    ...mapOf(withoutField(settings, ["finalizers"])),
    application: crdApplicationName(applicationName(app)),
    syncPolicy,
    crds: crds.map(sharedNameOf),
    crdsOnly: true,
    // An ApplicationSet that does not know `crdsOnly` stops at this folder, which does not exist.
    path: "none",
  };
  return [
    [paths.appFile({ cluster: app.cluster, name: crdAppName(app.name) }), writeYaml({ app: content })],
    ...crds.map((crd) => [`${paths.sharedCrds}/${sharedNameOf(crd)}`, printManifest(crd)] as const),
  ];
}
