// Argo CD is not Helm. This makes an app behave under Argo CD as its author meant it to. docs/third-party.md
// lists each change.
import { mapText, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { listSome } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { TEXT_STAND_IN } from "../config/stand-ins.js";
import { isBuiltInGroup } from "../kubernetes/catalog.js";
import { namesOf, typeDefinedBy } from "../kubernetes/fields.js";
import { describeObject, groupOf, isCrd, type Manifest } from "../kubernetes/manifest.js";
import { argoCdSettingsOf, isThirdParty, type App } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import {
  annotationItems,
  annotationOf,
  neverPruned,
  optionName,
  SYNC_OPTIONS,
  withOption,
} from "./annotations.js";
import { rewriteHooks, type HookChanges } from "./hooks.js";
import { liveFieldsOf } from "./live-fields.js";

const SKIP_DRY_RUN = "SkipDryRunOnMissingResource=true";
export const SKIP_MARKER = "+argocd:skip-file-rendering";

/** Under `rendered` delivery the objects change. Under `helm` they cannot, so what would go wrong is noted. */
export function adaptToArgoCd(app: App): App {
  const { preserveResourcesOnDeletion = true } = argoCdSettingsOf(app);
  const hooks = rewriteHooks(app.objects, preserveResourcesOnDeletion);
  const notes = [...(app.notes ?? [])];
  if (app.delivery === "helm") {
    notes.push(...helmDeliveryNotes(app, hooks));
    return notes.length > 0 ? { ...app, notes } : app;
  }

  for (const hook of new Set([...hooks.onDelete, ...hooks.onRollback])) {
    const events = hooks.onDelete.includes(hook) ? "delete" : "rollback";
    const message = `the ${events} hook ${describeObject(hook)} is left out, because the app's objects outlive its Application`;
    // One that also runs at a sync is still there.
    if (hooks.replacements.get(hook) === undefined)
      notes.push({ rule: "hook-left-out", message, at: app.blame(hook, ["metadata", "annotations"]) });
  }

  // A typed chart's objects stay equal to what its Helm chart gives, wherever a setting can do the same.
  const lateKinds = new Set(isThirdParty(app.source) ? withoutTheirCrds(app.objects) : []);
  const originals = new Map<Manifest, Manifest>();
  const objects = app.objects.flatMap((original) => {
    let object = hooks.replacements.has(original) ? hooks.replacements.get(original) : original;
    if (object === undefined) return [];
    if (isKept(object)) object = keptForm(object);
    if (isThirdParty(app.source)) object = liveFieldsOf(object)?.rewritten ?? object;
    if (lateKinds.has(original)) object = withoutDryRun(object);
    if (object !== original) originals.set(object, original);
    return [object];
  });
  if (originals.size === 0 && objects.length === app.objects.length && notes.length === 0) return app;
  return {
    ...app,
    objects,
    notes,
    blame: (object, path) => app.blame(originals.get(object) ?? object, path),
  };
}

// An object that many clusters share stays one object.
const keptForm = byIdentity(neverPruned);
const withoutDryRun = byIdentity((object: Manifest) => withOption(object, SYNC_OPTIONS, SKIP_DRY_RUN));

function isKept(object: Manifest): boolean {
  return annotationOf(object, "helm.sh/resource-policy")?.trim().toLowerCase() === "keep";
}

/** Custom resources whose CRD is not in the app. While it is missing, their dry run would stop the whole sync. */
function withoutTheirCrds(objects: readonly Manifest[]): Manifest[] {
  const custom = objects.filter(({ apiVersion }) => !isBuiltInGroup(groupOf(apiVersion)));
  if (custom.length === 0) return [];
  const defined = objects.filter(isCrd).map(typeDefinedBy);
  return custom.filter((object) => !defined.includes(namesOf(object).type));
}

function helmDeliveryNotes({ objects }: App, { onDelete, lasting }: HookChanges): Finding<InRender>[] {
  // Argo CD prunes no CRD.
  const kept = objects.filter(
    (object) =>
      isKept(object) && !isCrd(object) && !annotationItems(object, SYNC_OPTIONS).includes("Prune=false"),
  );
  const differences = [
    [
      onDelete,
      "runs the delete hook %s whenever the Application is deleted, also when a cluster's Secret only goes missing",
    ],
    [lasting, "deletes the hook %s at every sync, though it is meant to stay"],
    [kept, "prunes %s once it leaves the chart, in spite of helm.sh/resource-policy: keep"],
  ] as const;
  return differences
    .filter(([found]) => found.length > 0)
    .map(([found, says]) => ({
      rule: "helm-delivery-differs",
      message: `Argo CD ${says.replace("%s", () => listSome(found.map(describeObject)))}`,
    }));
}

/** The settings that an Application needs for the objects that were not rewritten. */
export function settingsNeededBy({ objects }: App): { syncOptions: string[]; ignoreDifferences: JsonMap[] } {
  const syncOptions = new Set<string>();
  const ignoreDifferences = objects.flatMap((object) => {
    const live = liveFieldsOf(object);
    if (live === undefined) return [];
    if (live.overwrites) syncOptions.add("RespectIgnoreDifferences=true");
    const { apiVersion, kind, metadata } = object;
    // A name that holds a stand-in is not the one on the cluster.
    const name = TEXT_STAND_IN.test(metadata.name) ? undefined : metadata.name;
    return [
      { group: groupOf(apiVersion), kind, ...(name && { name }), jqPathExpressions: live.jqPathExpressions },
    ];
  });
  const setsItItself = (object: Manifest) =>
    annotationItems(object, SYNC_OPTIONS).map(optionName).includes(optionName(SKIP_DRY_RUN));
  if (!withoutTheirCrds(objects).every(setsItItself)) syncOptions.add(SKIP_DRY_RUN);
  return { syncOptions: [...syncOptions], ignoreDifferences };
}

/** An object's file. Argo CD skips one that holds its marker anywhere, so the marker is written with an escape. */
export const printManifest = byIdentity((object: Manifest): string => {
  const text = writeYaml(object);
  if (!text.includes(SKIP_MARKER)) return text;
  // The writer escapes U+007F wherever it stands, and so puts the string in double quotes.
  const rest = SKIP_MARKER.slice(1);
  const marked = writeYaml(mapText(object, (part) => part.replaceAll(SKIP_MARKER, `\u007f${rest}`)));
  return marked.replaceAll(`\\u007f${rest}`, `\\u002b${rest}`);
});
