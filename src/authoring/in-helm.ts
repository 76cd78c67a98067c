// A typed chart's objects beside those that Helm renders.
import { formatPath, withValue, type Json } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { askedApi } from "../chart/context.js";
import { bindingsOf, fillTemplate, helmNeedsOf, refusalsOf } from "../chart/fill.js";
import { goJson } from "../chart/go-json.js";
import { firstDifference } from "../chart/plain-run.js";
import { walkTemplate, type Template } from "../chart/template.js";
import { asChartFiles, type ChartFiles } from "../helm/archive.js";
import { dataIn } from "../helm/chart.js";
import { isTest, outputReader } from "../helm/output.js";
import { HelmError, oneLine } from "../helm/program.js";
import { helmTemplate } from "../helm/template.js";
import { identityOf, isManifest, type Manifest } from "../kubernetes/manifest.js";
import { withCanonicalQuantities } from "../kubernetes/quantity.js";
import type { ResolvedApp, Source } from "../model/app.js";
import { withoutChance } from "../sources/through-helm.js";

/** The Helm chart that a typed chart is printed as, without its dependencies and with fixed passwords. */
const ownTemplates = byIdentity((source: Source) => {
  const files = withoutChance(asChartFiles(source.printHelmChart?.() ?? []));
  const about = withValue(dataIn(files, "Chart.yaml") ?? {}, ["dependencies"], []);
  return new Map([...files, ["Chart.yaml", Buffer.from(writeYaml(about))]]);
});

/** What Helm renders for an app from the text of a values file, or else why it refuses. */
export async function renderInHelm(
  chart: ChartFiles,
  { name, namespace, cluster }: ResolvedApp,
  values: string,
): Promise<Manifest[] | string> {
  const { version: kubeVersion, apiVersions } = cluster.settings.kubernetes ?? {};
  try {
    const output = await helmTemplate(chart, { name, namespace, kubeVersion, apiVersions, values });
    return outputReader()(output)
      .map(({ value }) => value)
      .filter(isManifest);
  } catch (thrown) {
    if (thrown instanceof HelmError) return oneLine(thrown);
    throw thrown;
  }
}

export const askedApis = byIdentity((template: Template) => {
  const apis = new Set<string>();
  walkTemplate(template, (part) => {
    const api = part.node === "call" ? askedApi(part) : undefined;
    if (api !== undefined) apis.add(api);
  });
  return [...apis];
});

const apisOfHelm = once(async () => {
  const chart = asChartFiles([
    ["Chart.yaml", "{apiVersion: v2, name: apis, version: 1.0.0}"],
    ["templates/apis.yaml", "apis: {{ toJson .Capabilities.APIVersions }}"],
  ]);
  const output = await helmTemplate(chart, { name: "apis", namespace: "apis", values: "" });
  const { apis } = outputReader()(output)[0]?.value as { apis: string[] };
  return apis.filter((api) => /(?:alpha|beta)\d*$/.test(api));
});

export function withKubernetes(
  app: ResolvedApp,
  change: { version?: string; apiVersions?: string[] },
): ResolvedApp {
  const { settings } = app.cluster;
  const kubernetes = { ...settings.kubernetes, ...change };
  return { ...app, cluster: { ...app.cluster, settings: { ...settings, kubernetes } } };
}

/** Without a cluster, Helm claims every built-in API version that its client knows, removed ones included. */
export async function asHelmSeesIt(app: ResolvedApp, template: Template | undefined): Promise<ResolvedApp> {
  if (!template || askedApis(template).length === 0) return app;
  const listed = app.cluster.settings.kubernetes?.apiVersions ?? [];
  return withKubernetes(app, { apiVersions: [...listed, ...(await apisOfHelm())] });
}

export interface ObjectDifference {
  readonly object: Manifest;
  readonly ours: Json | undefined;
  readonly theirs: Json | undefined;
  /** The first field that differs, or "whether it exists". */
  readonly what: string;
}

export function differencesBetween(
  ours: readonly Manifest[],
  theirs: readonly Manifest[],
): ObjectDifference[] {
  const byName = (objects: readonly Manifest[]) => {
    const named = new Map<string, Manifest>();
    // Helm's output is read without its tests.
    for (const object of objects
      .filter((one) => !isTest(one))
      .toSorted((a, b) => compareText(goJson(a), goJson(b)))) {
      let name = identityOf(object);
      while (named.has(name)) name += "'";
      named.set(name, object);
    }
    return named;
  };
  const [first, second] = [byName(ours), byName(theirs)];
  return [...new Map([...second, ...first])].flatMap(([name, object]) => {
    const path = firstDifference(first.get(name), second.get(name));
    const what = path && (formatPath(path) || "whether it exists");
    return what ? [{ object, ours: first.get(name), theirs: second.get(name), what }] : [];
  });
}

/** How Helm, given `values` as a file, disagrees with the filled template of an app. Each is a sentence. */
export async function helmDisagreements(
  template: Template,
  given: ResolvedApp,
  values: string,
): Promise<string[]> {
  const app = await asHelmSeesIt(given, template);
  // The fill does not run a value as a template, so there is nothing to compare with.
  if (helmNeedsOf(template, app).includes("tpl")) return [];
  const theirs = await renderInHelm(ownTemplates(app.source), app, values);
  const [refusal] = refusalsOf(template.failures, app, bindingsOf(template.chartInfo, app));
  if (typeof theirs === "string") return refusal ? [] : [`Helm refuses these values: ${theirs}`];
  if (refusal) return [`Helm accepts these values, and fleetc refuses them: ${refusal.message}`];
  const canonical = (objects: readonly Manifest[]) =>
    objects.map((object) => withCanonicalQuantities(object));
  return differencesBetween(canonical(fillTemplate(template, app).objects), canonical(theirs)).map(
    ({ object, what }) => `Helm renders ${object.kind} ${object.metadata.name} differently: ${what}`,
  );
}

export const helmRemedy = (version: string) =>
  /^v?(?:[12]\.|3\.(?:\d|1[0-8])\.)/.test(version)
    ? `Helm ${version} is older than the charts need. Use 3.19 or later.`
    : "Helm's users would meet this too. If the schema or kubeVersion is not at fault, write that field another way, and please report it.";
