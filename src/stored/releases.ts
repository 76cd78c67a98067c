import { InputError, TimeoutError } from "../base/errors.js";
import { bytesOf, type Files } from "../base/files.js";
import { mapText, valueAt, type Json } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { startOf } from "../base/problem.js";
import { Project } from "../base/project.js";
import { LOCK_FILE, openLock } from "../config/lock.js";
import { mergeKeepingNulls } from "../config/merge.js";
import { lateBound, lateBoundParts } from "../config/placeholders.js";
import { withGuessedStandIns } from "../config/stand-ins.js";
import type { ChartFiles } from "../helm/archive.js";
import { fetchChart, type RemoteChart } from "../helm/fetch.js";
import { findHelm, HelmError, type Helm } from "../helm/program.js";
import { renderRelease, type RenderInput } from "../helm/render.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Scope } from "../model/layout.js";
import { pathsIn, type Output } from "../model/output.js";
import { chartFiles, type AppState } from "./apps.js";
import { parseText } from "./parse.js";

/** An app under helm delivery, as a stored output has it. */
export interface StoredRelease {
  readonly output: Output;
  readonly scope: Scope;
  readonly state: AppState;
  /** Asks for a second render of the same input. */
  readonly again?: boolean;
  /** Fills in the values that come from the cluster. @default - guesses by each annotation's name */
  readonly standIns?: (values: Json) => Json;
}

/** Resolves to the objects of a release, or to why there is no knowing them. */
export type ReleaseRenderer = (release: StoredRelease) => Promise<readonly Manifest[] | string>;

/** Uses a project's cache and lock. A chart in a repository is not in dist/, so that is fetched. */
export function releaseRenderer(project: Project): ReleaseRenderer {
  const helmOnPath = once(() => findHelm(project));
  const lock = openLock(project);

  async function render(stored: StoredRelease, helm: Helm) {
    const remote = remoteChartOf(stored.state);
    const chart = remote
      ? (await fetchChart(remote, { helm, lock }, startOf(LOCK_FILE))).content
      : copiedChart(chartFiles(stored.output, stored.state.chart));
    if (!Buffer.isBuffer(chart) && chart.size === 0) return "its chart is not in the output folder";
    return (await renderRelease(helm.cache, { ...releaseOf(stored), helm: helm.version, chart })).objects;
  }

  return async (stored) => {
    const helm = await helmOnPath();
    if (typeof helm === "string") return `helm ${helm}`;
    try {
      return await render(stored, helm);
    } catch (thrown) {
      if (thrown instanceof TimeoutError) return thrown.message;
      if (thrown instanceof InputError) return thrown.problems[0]?.message ?? thrown.message;
      // Helm's own message can quote a secret value.
      if (thrown instanceof HelmError) return "`helm template` fails for it";
      throw thrown;
    }
  };
}

function remoteChartOf({ settings }: AppState): RemoteChart | undefined {
  const [chart, url = "", version = ""] = ["chart", "repoURL", "targetRevision"].map((key) =>
    textOf(mapOf(settings.chart)[key]),
  );
  return chart === undefined
    ? undefined
    : { chart, version, repoURL: url.includes("://") ? url : `oci://${url}` };
}

const copiedChart = byIdentity(
  (stored: Files): ChartFiles => new Map([...stored].map(([path, content]) => [path, bytesOf(content)])),
);

function valuesTextOf(output: Output, scope: Scope): string {
  return output.files.get(pathsIn(output, { ...scope, area: "values" })[0] ?? "") ?? "";
}

function releaseOf({
  output,
  scope,
  state: { settings },
  standIns = withGuessedStandIns,
  again,
}: StoredRelease): Omit<RenderInput, "helm" | "chart"> {
  const { releaseName, kubeVersion, apiVersions } = mapOf(settings.helm);
  const values = mapOf(parseText(valuesTextOf(output, scope))?.[0]);
  const late = valueAt(settings, ["fromCluster", "values"]);
  return {
    name: textOf(releaseName) ?? scope.app,
    namespace: textOf(settings.namespace) ?? scope.app,
    kubeVersion: textOf(kubeVersion),
    apiVersions: listOf(apiVersions).flatMap((version) => textOf(version) ?? []),
    // Both sides of a diff get the same, so a stand-in is never a difference.
    values: late === undefined ? values : mergeKeepingNulls(values, mapOf(standIns(late))),
    purpose: again ? "compare again" : "compare",
    skipSchemaValidation: true,
  };
}

/** Spells each guessed stand-in as the placeholder that it stands for, since no cluster will have it. */
export function withoutStandIns<Value extends Json>(
  value: Value,
  states: readonly (AppState | undefined)[],
): Value {
  const subjects = states.flatMap((state) =>
    listOf(valueAt(state?.settings, ["fromCluster", "annotations"])),
  );
  return subjects.reduce((result: Json, subject) => {
    const { annotation, fallback } = lateBoundParts(textOf(subject) ?? "");
    const standIn = textOf(withGuessedStandIns(lateBound(annotation, fallback))) ?? "";
    return mapText(result, (text) => text.replaceAll(standIn, () => lateBound(annotation)));
  }, value) as Value;
}
