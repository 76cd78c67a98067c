// Stands in for the controllers and nodes: a Job ends, a claim binds and a Deployment gets ready, each once it has what it needs.
import { setTimeout as sleep } from "node:timers/promises";
import { podNeeds } from "../../../src/kubernetes/needs.js";
import { api, pathOf } from "../live/api.js";
import { cluster, find } from "../live/world.js";

/** Each Job that has run, as `<namespace>/<image>`. */
export const runs = [];
/** The Deployments that do not get ready, as `<namespace>/<name>`. */
export const unready = new Set();

async function canStart(object) {
  const needs = podNeeds(object).filter(({ optional }) => !optional);
  const found = await Promise.all(
    needs.map(({ type, name }) => find(type.toLowerCase(), name, object.metadata.namespace)),
  );
  return found.every(Boolean);
}

const setStatus = ({ kind, metadata: { name, namespace, uid } }, status) =>
  api(cluster, `${pathOf(kind.toLowerCase(), name, namespace)}/status`, { metadata: { uid }, status });

const ROLES = {
  async Job(job) {
    if (job.status.succeeded || !(await canStart(job))) return;
    const now = new Date().toISOString();
    const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
    await setStatus(job, { succeeded: 1, startTime: now, completionTime: now, conditions });
    runs.push(`${job.metadata.namespace}/${job.spec.template.spec.containers[0].image.split("/").at(-1)}`);
  },
  async PersistentVolumeClaim(claim) {
    if (claim.status.phase !== "Bound") await setStatus(claim, { phase: "Bound" });
  },
  async Deployment(deployment) {
    const { metadata, spec, status } = deployment;
    if (status.observedGeneration === metadata.generation) return;
    if (unready.has(`${metadata.namespace}/${metadata.name}`) || !(await canStart(deployment))) return;
    const counts = ["replicas", "updatedReplicas", "readyReplicas", "availableReplicas"];
    await setStatus(deployment, {
      observedGeneration: metadata.generation,
      ...Object.fromEntries(counts.map((key) => [key, spec.replicas])),
    });
  },
  async HorizontalPodAutoscaler(autoscaler) {
    const conditions = [{ type: "AbleToScale", status: "True", reason: "ReadyForNewScale" }];
    if (!autoscaler.status.conditions) await setStatus(autoscaler, { desiredReplicas: 3, conditions });
  },
};

/** Returns a function that stops it. */
export function startNodes() {
  let isRunning = true;
  const loop = (async () => {
    while (isRunning) {
      for (const [kind, play] of Object.entries(ROLES)) {
        const { items } = await api(cluster, pathOf(kind.toLowerCase(), "", "").replace("namespaces//", ""));
        // An object can go, or be made again, between the list and the patch.
        await Promise.allSettled(items.map((item) => play({ ...item, kind })));
      }
      await sleep(500);
    }
  })();
  return () => {
    isRunning = false;
    return loop;
  };
}
