import {
  ARGO_HOOK,
  annotationOf,
  compareTurns,
  hookEventsOf,
  turnOf,
  type Turn,
} from "../../argocd/annotations.js";
import { startsPodsLater } from "../../argocd/kinds.js";
import { mapOf, namesOf, typeDefinedBy } from "../../kubernetes/fields.js";
import { podNeeds } from "../../kubernetes/needs.js";
import { chartLine, type App, type CrdUse } from "../../model/app.js";
import type { Finding } from "../../model/finding.js";
import { describeSubject, type Subject } from "../objects.js";
import type { FleetRule, ManifestRule, OnCluster } from "../rule.js";
import { providersFor } from "../shared/providers.js";
import { lookups } from "../shared/selections.js";

function isLater(a: Turn | undefined, b: Turn): boolean {
  return a !== undefined && compareTurns(a, b) > 0;
}

function describeTurn({ phase, wave }: Turn, other: Turn): string {
  return phase === other.phase ? `wave ${wave}` : `the ${phase} phase`;
}

function holdsUpSync({ object, origin }: Subject): boolean {
  if (startsPodsLater(object) || mapOf(object.spec).replicas === 0) return false;
  // `lint` may be looking at a chart for Helm, which runs no upgrade hook at an install.
  const events = annotationOf(object, ARGO_HOOK) === undefined ? hookEventsOf(object) : [];
  return origin.isApp === true || !events.includes("pre-upgrade") || events.includes("pre-install");
}

/** In `lint`, a folder stands for an app. */
function isSameApp({ origin: a }: Subject, { origin: b }: Subject): boolean {
  return a.isApp ? a.name === b.name : a.folder === b.folder;
}

export const syncOrder: ManifestRule & FleetRule = {
  id: "sync-order",
  severity: "error",
  summary:
    "A hook or an early wave has pods that need a ServiceAccount, ConfigMap, Secret or claim which its app applies later. Or it is a custom resource whose CRD a later workload applies.",
  reason:
    "Argo CD waits for the pods before it goes on, so the first sync on a cluster never finishes. It runs Helm's upgrade hooks at that sync too. A Namespace or CRD that the app ships is no such case: Argo CD moves it before the first object that needs it. Under `rendered` delivery fleetc corrects the order itself.",
  remedy: "Apply what the pods need in the same phase, and in the same or an earlier wave.",

  *checkCluster(cluster) {
    for (const subject of lookups(cluster).workloads) {
      const turn = turnOf(subject.object);
      if (turn === undefined || !holdsUpSync(subject)) continue;
      const reported = new Set<Subject>();
      for (const need of podNeeds(subject.object)) {
        if (need.optional || (need.type === "ServiceAccount" && need.name === "default")) continue;
        const providers = providersFor(cluster, subject, need).map((one) => one.subject);
        const [provider] = providers;
        const later = provider && turnOf(provider.object);
        const isTooLate = (one: Subject) => isSameApp(one, subject) && isLater(turnOf(one.object), turn);
        if (!provider || !later || reported.has(provider) || !providers.every(isTooLate)) continue;

        reported.add(provider);
        const name = describeSubject(provider.object);
        const needed = provider.type === need.type ? name : `the Secret "${need.name}" of ${name}`;
        const remedy =
          turn.phase === later.phase
            ? `Give ${name} the annotation argocd.argoproj.io/sync-wave: "${turn.wave}".`
            : "Make both part of the Sync phase: a hook with argocd.argoproj.io/hook: Sync, and with a sync-wave no lower than that of what it needs.";
        yield {
          subject,
          path: need.path,
          message: `it is applied in ${describeTurn(turn, later)} and needs ${needed}, which comes only in ${describeTurn(later, turn)}`,
          remedy: subject.origin.isApp
            ? `Set argocd.delivery: rendered for the app, which corrects the order, or change the chart. ${remedy}`
            : remedy,
          // `lint` does not know what will apply the objects.
          unsure: !subject.origin.isApp,
        };
      }
    }
  },

  *checkFleet({ apps }) {
    for (const app of apps) {
      for (const crd of app.crds) if (crd.appliedBy !== undefined) yield* beforeTheirCrd(app, crd);
    }
  },
};

/** Argo CD cannot move a CRD that a workload applies at start-up. */
function* beforeTheirCrd(app: App, { definition, appliedBy }: CrdUse): Generator<Finding<OnCluster>> {
  const appliers = app.objects.filter((object) =>
    podNeeds(object).some(({ type, name }) => type === "ServiceAccount" && name === appliedBy),
  );
  const [applier] = appliers;
  for (const object of app.objects) {
    const turn = turnOf(object);
    if (!applier || !turn || namesOf(object).type !== typeDefinedBy(definition)) continue;
    if (!appliers.every((one) => isLater(turnOf(one), turn))) continue;
    yield {
      message: `${describeSubject(object)}: it is applied before ${describeSubject(applier)}, which applies its CRD`,
      remedy: "Apply it in the same phase and wave as that workload, or in a later one.",
      at: app.blame(object, ["metadata", "annotations"]) ?? chartLine(app),
      cluster: app.cluster.id,
      app: app.name,
      // Another app, or an earlier commit, may have brought the CRD.
      unsure: true,
    };
  }
}
