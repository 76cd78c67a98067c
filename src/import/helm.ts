// A Helm source: its chart, and what Argo CD renders from it.
import { digestOfFiles } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import type { Json, JsonMap } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { hideSecrets } from "../base/secrets.js";
import { EXACT_VERSION } from "../base/semver.js";
import { credentialTexts } from "../config/credentials.js";
import { type HelmChart } from "../helm/chart.js";
import { filesIn } from "../helm/content.js";
import { fetchChart } from "../helm/fetch.js";
import { openChartFolder } from "../helm/folder.js";
import { outputReader } from "../helm/output.js";
import { HelmError, oneLine } from "../helm/program.js";
import { helmTemplate } from "../helm/template.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { identityOf, isCrd } from "../kubernetes/manifest.js";
import type { Checkout, Revision, Tree } from "./checkout.js";
import { flagsFor, readInput, withParameters, type HelmOrigin } from "./helm-values.js";
import {
  chartAt,
  type Capabilities,
  type ImportedSource,
  type SourceFolder,
  type SourceContext,
} from "./source.js";

const chartsOf = byIdentity<Tree, Map<string, Promise<HelmChart>>>(() => new Map());
const readerOf = byIdentity<Checkout, ReturnType<typeof outputReader>>(() => outputReader());

export async function importRemoteChart(source: JsonMap, context: SourceContext): Promise<ImportedSource> {
  const { revision: running = "", at } = context;
  const url = (textOf(source.repoURL) ?? "").replace(/\/+$/, "");
  // Without `chart`, the URL names one artifact. A URL without a scheme is a registry.
  const [, parent = "", last = ""] = /^(.*)\/(.*)$/.exec(url) ?? [];
  const [repo, name] = source.chart
    ? [url.includes("://") ? url : `oci://${url}`, textOf(source.chart) ?? ""]
    : [parent, last];
  const written = textOf(source.targetRevision) ?? JSON.stringify(source.targetRevision ?? "*");
  const version = !EXACT_VERSION.test(written) && EXACT_VERSION.test(running) ? running : written;
  const chart = await fetchChart({ repoURL: repo, chart: name, version }, await context.fetcher(at), at);
  const exact = EXACT_VERSION.test(version) ? version : chart.version;
  return helmSource({ source, chart }, { helm: name, repo, version: exact }, { ...context, revision: exact });
}

/** The chart is the one at `place`. Its value files are always those of `revision`, the commit that runs. */
export async function importChartFolder(
  source: JsonMap,
  place: SourceFolder,
  context: SourceContext,
  revision: Revision,
): Promise<ImportedSource> {
  const { checkout, at } = context;
  const { tree, path } = place;
  const chart = await entry(chartsOf(tree), path, async () =>
    openChartFolder(
      { root: tree.root, folder: path, at, isCheckout: tree.commit !== undefined },
      await context.fetcher(at),
    ),
  );
  const reference = chartAt(place, "helm", checkout);
  return helmSource({ source, chart, folder: { path, revision } }, reference, context);
}

async function helmSource(
  origin: HelmOrigin,
  reference: JsonMap,
  context: SourceContext,
): Promise<ImportedSource> {
  const { application, at, checkout } = context;
  const { source, chart } = origin;
  const helm = mapOf(source.helm);
  const releaseName = textOf(helm.releaseName) || application.name;
  const input = await readInput(origin, context);
  const listed = listOf(helm.apiVersions).flatMap((api) => textOf(api) ?? []);
  const capabilities: Capabilities = {
    ...(helm.kubeVersion && { kubeVersion: textOf(helm.kubeVersion) }),
    ...(listed.length > 0 && { apiVersions: listed }),
  };

  async function render(ofCluster: Capabilities, withCrds = !helm.skipCrds): Promise<Json[]> {
    try {
      const output = await helmTemplate(chart.content, {
        name: releaseName,
        namespace: textOf(helm.namespace) || context.namespace,
        values: "",
        ...ofCluster,
        ...capabilities,
        flags: (folder) => [...flagsFor(input, folder), `--include-crds=${String(withCrds)}`],
        skipSchemaValidation: helm.skipSchemaValidation === true,
      });
      return readerOf(checkout)(output).map(({ value }) => value);
    } catch (thrown) {
      if (!(thrown instanceof HelmError)) throw thrown;
      const given = [...input.files, ...(input.inline ? [input.inline] : [])].map(({ values }) => values);
      const texts = credentialTexts([...given, withParameters({}, input.parameters, false)]);
      const said = hideSecrets(oneLine(thrown), texts);
      throw InputError.of(
        at,
        `Helm cannot render it: ${said}`,
        "Argo CD cannot either. Correct the Application.",
      );
    }
  }

  /** The names of the CRDs in the chart's crds/ folder, and not also in its templates. */
  async function crdsInFolder(): Promise<string[]> {
    const crdsOf = async (withCrds: boolean) => (await render({}, withCrds)).filter(isCrd);
    const kept = new Set((await crdsOf(false)).map(identityOf));
    return (await crdsOf(true))
      .filter((crd) => !kept.has(identityOf(crd)))
      .map(({ metadata }) => metadata.name);
  }

  const skippedCrds = helm.skipCrds ? await crdsInFolder() : [];
  const files = filesIn(chart.content);
  return {
    chart: reference,
    digest: digestOfFiles(files),
    helm: { files, releaseName, input, capabilities },
    leftOut: skippedCrds.map((name) => ({ kind: "CustomResourceDefinition", name })),
    render,
  };
}
