import { groupBy } from "../data/memo.js";
import { compareText } from "../data/text.js";
import { catalog } from "../kubernetes/catalog.js";
import { CRD, textOf, typeOf } from "../kubernetes/fields.js";
import { schemasWith, SHIPPED_SCHEMAS } from "../kubernetes/schemas.js";
import { readCrds, readInputs, type Skipped } from "../manifests/inputs.js";
import { consolidate } from "../problems/problem.js";
import { auditSuppressions } from "../rules/audit.js";
import { clusterOf } from "../rules/cluster.js";
import { checkCluster, type Finding } from "../rules/engine.js";
import type { Policy } from "../rules/policy.js";
import type { Rule } from "../rules/rule.js";
import { isCheckable } from "../rules/schema/object.js";
import { Ledger } from "../rules/suppressions.js";
import { divideIntoClusters } from "./clusters.js";

export interface LintOptions {
  /** The folder that paths start from. */
  readonly base: string;
  readonly paths: readonly string[];
  readonly stdin?: Uint8Array;
  /** Files and folders of CRDs, used for their schemas alone. */
  readonly crds?: readonly string[];
  readonly policy?: Policy;
  /** Take all the input for one cluster, even where folders define the same object. @default false */
  readonly oneCluster?: boolean;
}

export interface LintReport {
  readonly findings: readonly Finding[];
  readonly objects: number;
  readonly files: number;
  /** How many clusters the input was taken for. */
  readonly clusters: number;
  /** The kinds with no schema. Every other rule has still seen their objects. */
  readonly notChecked: readonly { apiVersion: string; kind: string; objects: number }[];
  readonly skipped: readonly Skipped[];
  readonly kubernetesVersion: string;
}

/** Not a rule that can be turned off: a file that was not read was not checked. */
export const UNREADABLE: Rule = {
  id: "input-unreadable",
  severity: "error",
  summary: "A file cannot be read, or is not valid YAML or JSON.",
  reason: "No rule has checked it, and kubectl would refuse it too.",
  remedy: "Correct the file at the given line.",
};

export function lint({
  base,
  paths,
  stdin,
  crds = [],
  policy = {},
  oneCluster = false,
}: LintOptions): LintReport {
  const { entries, skipped, problems, files } = readInputs(paths, base, stdin);
  const inputCrds = entries.map(({ object }) => object).filter((object) => typeOf(object) === CRD);
  const schemas = schemasWith([...inputCrds, ...readCrds(crds, base, problems)], SHIPPED_SCHEMAS);

  const whole = clusterOf(entries, policy, schemas);
  const parts = oneCluster ? [] : divideIntoClusters(whole.subjects);
  const clusters = parts.length > 1 ? parts.map((part) => clusterOf(part, policy, schemas)) : [whole];

  const ledger = new Ledger();
  const findings = [
    ...problems.map((problem) => ({ ...problem, rule: UNREADABLE.id })),
    ...clusters.flatMap((cluster) => checkCluster(cluster, ledger)),
    ...auditSuppressions(ledger, (rule) => !rule.readsPolicy && !("checkFleet" in rule)),
  ];

  const unknown = entries.map(({ object }) => object).filter((object) => !isCheckable(object, schemas));
  const notChecked = [...groupBy(unknown, ({ apiVersion, kind }) => JSON.stringify([kind, apiVersion]))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => ({
      apiVersion: textOf(same[0]?.apiVersion) ?? "",
      kind: textOf(same[0]?.kind) ?? "",
      objects: same.length,
    }));

  return {
    findings: consolidate(findings),
    objects: entries.length,
    files,
    clusters: clusters.length,
    notChecked,
    skipped,
    kubernetesVersion: catalog().version,
  };
}
