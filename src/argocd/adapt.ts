// Argo CD is not Helm. This makes an app behave under Argo CD as its author meant it to. docs/third-party.md
// lists each change.
import { blobIdOf, digestOf } from "../base/digest.js";
import { mapText } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { writeYaml } from "../base/yaml/write.js";
import { describeObject, type Manifest } from "../kubernetes/manifest.js";
import { needMetIn } from "../kubernetes/needs.js";
import { objectFact } from "../kubernetes/object-facts.js";
import { argoCdSettingsOf, isThirdParty, type App } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import { sharedCrdName } from "../model/layout.js";
import { isHook, isKeptByHelm, neverPruned, SYNC_OPTIONS, syncOptionOf, withOption } from "./annotations.js";
import { customResourcesOf, withListDefaults } from "./custom-resources.js";
import { helmDeliveryFindings } from "./helm-delivery.js";
import { hookDigestOf } from "./hook-digest.js";
import { rewriteHooks, type HookChanges } from "./hooks.js";
import { isData, rollsOut } from "./kinds.js";
import { liveFieldsOf } from "./live-fields.js";
import { SKIP_DRY_RUN } from "./needed-settings.js";
import { spelledOut } from "./spelled-out.js";
import { inWorkingOrder } from "./waves.js";

export const SKIP_MARKER = "+argocd:skip-file-rendering";

/** Under `rendered` delivery the objects change. Under `helm` they cannot, so what would go wrong is noted. */
export function adaptToArgoCd(app: App): App {
  const { preserveResourcesOnDeletion = true } = argoCdSettingsOf(app);
  const hooks = rewriteHooks(app.objects, preserveResourcesOnDeletion);
  const found = app.delivery === "helm" ? helmDeliveryFindings(app.objects, hooks) : hooksLeftOut(app, hooks);
  const notes = [...(app.notes ?? []), ...found];
  if (app.delivery === "helm") return found.length > 0 ? { ...app, notes } : app;

  const rewrites = inWorkingOrder(hooks.rewrites);
  const adapted = adapterFor({ ...app, objects: rewrites.map(({ object }) => object) });
  const originals = new Map<Manifest, Manifest>();
  const objects = rewrites.map(({ original, object }) => {
    const result = adapted(object);
    if (result !== original) originals.set(result, original);
    return result;
  });
  const digest = hookDigestOf({ ...app, objects });
  if (digest) objects.push(digest);
  else if (originals.size === 0 && objects.length === app.objects.length) return app;
  return {
    ...app,
    objects,
    notes,
    blame: (object, path) =>
      object === digest ? undefined : app.blame(originals.get(object) ?? object, path),
  };
}

function hooksLeftOut(app: App, { onDelete, onRollback, rewrites }: HookChanges): Finding<InRender>[] {
  // One that also runs at a sync is still there.
  const gone = [...new Set([...onDelete, ...onRollback])].filter(
    (hook) => !rewrites.some(({ original }) => original === hook),
  );
  return gone.map((hook) => ({
    rule: "hook-left-out",
    message: `the ${onDelete.includes(hook) ? "delete" : "rollback"} hook ${describeObject(hook)} is left out, because the app's objects outlive its Application`,
    at: app.blame(hook, ["metadata", "annotations"]),
  }));
}

/** Makes the changes to one of an app's objects that have nothing to do with hooks. */
function adapterFor(app: App): (object: Manifest) => Manifest {
  const custom = new Map(customResourcesOf(app).map((resource) => [resource.object, resource]));
  const workloads = app.objects.filter(rollsOut);
  // A typed chart's objects stay equal to what its Helm chart gives, wherever a setting can do the same.
  const isTheirs = isThirdParty(app.source);
  const cascades = argoCdSettingsOf(app).preserveResourcesOnDeletion === false;
  return (given) => {
    const resource = custom.get(given);
    let object = resource ? withListDefaults(resource) : given;
    if (isKeptByHelm(object) || (isData(object) && !isHook(object)))
      object = (cascades ? neverDeleted : keptForm)(object);
    else if (isInUse(object, workloads)) object = prunedLast(object);
    if (isTheirs) object = liveFieldsOf(object)?.rewritten ?? object;
    // While its CRD is missing, a resource's dry run would stop the whole sync.
    return isTheirs && resource?.isShipped === false ? withoutDryRun(object) : object;
  };
}

/** When such an object leaves, the old pods still need it until the new ones are ready. */
function isInUse(object: Manifest, workloads: readonly Manifest[]): boolean {
  if (object.kind === "ServiceAccount" || isHook(object)) return false;
  return workloads.some((workload) => needMetIn(workload, object));
}

// An object that many clusters share stays one object.
const keptForm = byIdentity(neverPruned);
/** An Application that takes its objects with it would take those that it no longer has, too. */
const neverDeleted = byIdentity((given: Manifest) => {
  const object = keptForm(given);
  return syncOptionOf(object, "Prune") === "false"
    ? withOption(object, SYNC_OPTIONS, "Delete=false")
    : object;
});
const prunedLast = byIdentity((object: Manifest) => withOption(object, SYNC_OPTIONS, "PruneLast=true"));
const withoutDryRun = byIdentity((object: Manifest) =>
  withOption(object, SYNC_OPTIONS, `${SKIP_DRY_RUN}=true`),
);

/** An object's file. Argo CD skips one that holds its marker anywhere, so the marker is written with an escape. */
export const printManifest = byIdentity((given: Manifest): string => {
  const object = spelledOut(given);
  const text = writeYaml(object);
  if (!text.includes(SKIP_MARKER)) return text;
  // The writer escapes U+007F wherever it stands, and so puts the string in double quotes.
  const rest = SKIP_MARKER.slice(1);
  const marked = writeYaml(mapText(object, (part) => part.replaceAll(SKIP_MARKER, `\u007f${rest}`)));
  return marked.replaceAll(`\\u007f${rest}`, `\\u002b${rest}`);
});

/** What is known of that file without printing it again. */
export const manifestFile = objectFact("file", (object) => {
  const text = printManifest(object as Manifest);
  return { bytes: Buffer.byteLength(text), blobId: blobIdOf(text) };
});

export const sharedNameOf = byIdentity((crd: Manifest) => sharedCrdName(crd, digestOf(printManifest(crd))));
