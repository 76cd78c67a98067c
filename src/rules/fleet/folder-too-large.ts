import { manifestFile } from "../../argocd/adapt.js";
import type { Manifest } from "../../kubernetes/manifest.js";
import { chartLine } from "../../model/app.js";
import { sharedCrdsOf } from "../../model/shared-crds.js";
import type { FleetRule } from "../rule.js";

/** The default of the repo server's --max-combined-directory-manifests-size. */
const MOST_BYTES = 10_000_000;

const sizeOf = (objects: readonly Manifest[]) =>
  objects.reduce((sum, object) => sum + manifestFile(object).bytes, 0);

export const folderTooLarge: FleetRule = {
  id: "folder-too-large",
  severity: "warning",
  summary: "An app's manifests are more than the 10 MB that Argo CD reads from one folder by default.",
  reason: "Argo CD then syncs nothing of the app.",
  remedy:
    "Split the app, use helm delivery for it, or raise reposerver.max.combined.directory.manifests.size in argocd-cmd-params-cm and suppress this rule.",

  *checkFleet({ apps }) {
    for (const app of apps.filter(({ delivery }) => delivery === "rendered")) {
      // Shared CRDs are a source of their own, with a limit of its own.
      const shared = sizeOf(sharedCrdsOf(app));
      const bytes = Math.max(shared, sizeOf(app.objects) - shared);
      if (bytes <= MOST_BYTES) continue;
      const message = `the manifests of ${app.name} are ${Math.ceil(bytes / 1e5) / 10} MB, and Argo CD's default limit is 10 MB`;
      yield { message, at: chartLine(app), cluster: app.cluster.id, app: app.name };
    }
  },
};
