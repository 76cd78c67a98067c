// Turns the server's answers into findings, and tells a refusal from what only this server lacks.
import { valueAt, type Path } from "../../../base/json.js";
import { byIdentity, entry } from "../../../base/memo.js";
import { consolidate, type Problem } from "../../../base/problem.js";
import { TEXT_STAND_IN } from "../../../config/stand-ins.js";
import { availabilityOf, catalog, minorOf } from "../../../kubernetes/catalog.js";
import { pathOfField, type ApiError } from "../../../kubernetes/client/errors.js";
import { textOf } from "../../../kubernetes/fields.js";
import { describeObject } from "../../../kubernetes/manifest.js";
import { podOf } from "../../../kubernetes/pods.js";
import type { Finding } from "../../../model/finding.js";
import { objectProblem } from "../../../rules/engine.js";
import { appOrigin } from "../../../rules/fleet-origins.js";
import { policyOf } from "../../../rules/fleet-policy.js";
import type { Rule } from "../../../rules/rule.js";
import { serverRefused, serverWarned } from "../../../rules/server.js";
import { SuppressionLog } from "../../../rules/suppressions.js";
import type { Answer } from "./judge.js";
import type { Delivered, Trial } from "./trials.js";

/** Some objects that have no verdict, or only half of one, for one reason. */
export interface Unchecked {
  readonly reason: string;
  readonly objects: Set<string>;
  readonly apps: Set<string>;
  readonly clusters: Set<string>;
}

export interface Verdicts {
  readonly findings: readonly Problem[];
  readonly unchecked: readonly Unchecked[];
  /** Each object counts on every cluster that has it. */
  readonly totals: { accepted: number; refused: number; notChecked: number };
}

const originOf = byIdentity(appOrigin);

export function verdictsOf(
  delivered: readonly Delivered[],
  answers: ReadonlyMap<Trial, Answer>,
  serverVersion: string,
): Verdicts {
  const findings: Problem[] = [];
  const unchecked = new Map<string, Unchecked>();
  const totals = { accepted: 0, refused: 0, notChecked: 0 };
  const suppressionLog = new SuppressionLog();

  for (const one of delivered) {
    const { app, object, trial } = one;
    const { refusal, of, warnings = [], gap: unasked } = (trial && answers.get(trial)) ?? {};
    const raise = (rule: Rule, finding: Finding) => {
      const input = { object, origin: originOf(app) };
      const problem = objectProblem(rule, finding, input, policyOf(app.cluster), suppressionLog);
      const [message, clusters] = [`app ${app.name}: ${problem?.message ?? ""}`, [app.cluster.id]];
      if (problem) findings.push({ ...problem, message, app: app.name, clusters });
    };

    for (const message of warnings)
      raise(serverWarned, { message, path: pathOfField(object, message.split(":")[0]) });
    const excuse = refusal && excuseFor(refusal, of, one, serverVersion);
    const reason = excuse ?? unasked ?? one.gap;
    if (refusal && excuse === undefined) {
      totals.refused++;
      raise(serverRefused, refusalFinding(refusal, of, one));
    } else if (reason === undefined) {
      totals.accepted++;
    } else {
      totals.notChecked++;
      const same = entry(unchecked, reason, () => ({
        reason,
        objects: new Set(),
        apps: new Set(),
        clusters: new Set(),
      }));
      same.objects.add(describeObject(object));
      same.apps.add(app.name);
      same.clusters.add(app.cluster.id);
    }
  }
  return { findings: consolidate(findings), unchecked: [...unchecked.values()], totals };
}

function pathOf({ field }: ApiError, of: Answer["of"], { object }: Delivered): Path {
  const template = (of === "pod" && podOf(object)?.templatePath) || [];
  return [...template, ...pathOfField(valueAt(object, template) ?? {}, field)];
}

function refusalFinding(refusal: ApiError, of: Answer["of"], one: Delivered): Finding {
  const path = pathOf(refusal, of, one);
  // The server starts with the object's name, which the finding has already.
  const words = refusal.message.replace(/^\S+ "[^"]*" is (?:invalid|forbidden): /, "");
  if (of === "pod")
    return {
      path,
      message: `the server refuses its pods: ${words}`,
      remedy: "Change the pod's template, or what the namespace demands.",
    };
  if (of === undefined) return { path, message: `the server refuses it: ${words}` };
  const remedy =
    "If only the change is refused, give the object a new name, or let Argo CD make it anew with the sync options Replace=true,Force=true.";
  return { path, message: `the server refuses the update: ${words}`, remedy };
}

/** Why the real cluster may well accept what this server refused. */
function excuseFor(
  refusal: ApiError,
  of: Answer["of"],
  one: Delivered,
  serverVersion: string,
): string | undefined {
  const { app, object, admission, mutators, trial } = one;
  const { kind, message } = refusal;
  const { version = catalog().version, apiVersions } = app.cluster.settings.kubernetes ?? {};
  const api = `${object.apiVersion} ${object.kind}`;

  if (kind === "unserved" && !trial?.crd && availabilityOf(object, version, apiVersions)?.state === "served")
    return `kube-apiserver ${serverVersion} does not serve ${api}`;
  if (
    message.includes("field not declared in schema") &&
    !trial?.crd &&
    minorOf(version) > minorOf(serverVersion)
  )
    return `kube-apiserver ${serverVersion} does not know a field of ${api}`;
  const value = textOf(valueAt(object, pathOf(refusal, of, one))) ?? "";
  if (app.delivery === "helm" && (TEXT_STAND_IN.test(value) || refusesStandIn(message)))
    return "a value is known only on the cluster";

  const priorityClass = /no PriorityClass with name (\S+) was found/.exec(message)?.[1];
  if (priorityClass !== undefined) return `no app has the PriorityClass ${priorityClass}`;
  if (/failed to allocate IP \S*:\S*: the provided/.test(message))
    return "the cluster's IPv6 range is not known";
  const policy = /Policy '([^']+)'.*failed to configure (?:binding|policy)/.exec(message)?.[1];
  if (policy !== undefined) return `no app has the parameters of the admission policy ${policy}`;
  if (admission.asksWho(message)) return "an admission policy asks who Argo CD is";

  // A webhook fills in what a custom resource leaves out, and rewrites pods.
  const mayBeMended = object.kind === "Pod" || (trial?.crd && /Required value/.test(message));
  const mutator = of === "pod" ? mutators?.pod : mayBeMended && mutators?.object;
  return mutator
    ? `the server refuses this, unless the webhook ${mutator} changes it: ${message}`
    : undefined;
}

/** Whether the value that a message objects to is made up. A name in it may be too, and that is no excuse. */
function refusesStandIn(message: string): boolean {
  const values = [...message.matchAll(/(?:Invalid|Unsupported) value: ("[^"]*")?/g)];
  return values.length > 0 && values.every(([, value = ""]) => TEXT_STAND_IN.test(value));
}
