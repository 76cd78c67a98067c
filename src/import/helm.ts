// A Helm source: its chart, and what Argo CD renders from it.
import { InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import type { Json, JsonMap } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { hideSecrets } from "../base/secrets.js";
import { credentialTexts } from "../config/credentials.js";
import type { HelmChart } from "../helm/chart.js";
import { filesIn } from "../helm/content.js";
import { EXACT_VERSION, fetchChart } from "../helm/fetch.js";
import { openChartFolder } from "../helm/folder.js";
import { outputReader } from "../helm/output.js";
import { HelmError, oneLine } from "../helm/program.js";
import { helmTemplate } from "../helm/template.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import { identityOf, isCrd } from "../kubernetes/manifest.js";
import type { Checkout, RepositoryPath } from "./checkout.js";
import { flagsFor, readInput, valuesOf, type HelmOrigin } from "./helm-values.js";
import { chartAt, type Capabilities, type ImportedSource, type SourceContext } from "./source.js";

const chartsOf = byIdentity<Checkout, Map<string, Promise<HelmChart>>>(() => new Map());
const readerOf = byIdentity<Checkout, ReturnType<typeof outputReader>>(() => outputReader());

export async function importRemoteChart(source: JsonMap, context: SourceContext): Promise<ImportedSource> {
  const { running = "", at } = context;
  const url = (textOf(source.repoURL) ?? "").replace(/\/+$/, "");
  // Without `chart`, the URL names one artifact. A URL without a scheme is a registry.
  const [, parent = "", last = ""] = /^(.*)\/(.*)$/.exec(url) ?? [];
  const [repo, name] = source.chart
    ? [url.includes("://") ? url : `oci://${url}`, textOf(source.chart) ?? ""]
    : [parent, last];
  const written = textOf(source.targetRevision) ?? JSON.stringify(source.targetRevision ?? "*");
  const version = !EXACT_VERSION.test(written) && EXACT_VERSION.test(running) ? running : written;
  const chart = await fetchChart({ repoURL: repo, chart: name, version }, await context.fetcher(at), at);
  const reference = { helm: name, repo, version: EXACT_VERSION.test(version) ? version : chart.version };
  return helmSource({ source, chart }, reference, context);
}

export async function importChartFolder(
  source: JsonMap,
  root: string,
  place: RepositoryPath,
  context: SourceContext,
): Promise<ImportedSource> {
  const { checkout, at } = context;
  const chart = await entry(chartsOf(checkout), JSON.stringify(place), async () =>
    openChartFolder(
      { root: new Folder(root), folder: place.path, at, isCheckout: place.commit !== undefined },
      await context.fetcher(at),
    ),
  );
  return helmSource({ source, chart, place }, chartAt(place, "helm", checkout), context);
}

async function helmSource(
  origin: HelmOrigin,
  reference: JsonMap,
  context: SourceContext,
): Promise<ImportedSource> {
  const { application, at, checkout } = context;
  const { source, chart } = origin;
  const helm = mapOf(source.helm);
  const releaseName = textOf(helm.releaseName) || application;
  const input = await readInput(origin, context);
  const values = valuesOf(input, chart, context);

  async function render(
    { kubeVersion, apiVersions }: Capabilities,
    withCrds = !helm.skipCrds,
  ): Promise<Json[]> {
    try {
      const output = await helmTemplate(chart.content, {
        name: releaseName,
        namespace: textOf(helm.namespace) || context.namespace,
        values: "",
        kubeVersion,
        apiVersions,
        flags: (folder) => [...flagsFor(input, folder), `--include-crds=${String(withCrds)}`],
        skipSchemaValidation: helm.skipSchemaValidation === true,
      });
      return readerOf(checkout)(output).map(({ value }) => value);
    } catch (thrown) {
      if (!(thrown instanceof HelmError)) throw thrown;
      const said = hideSecrets(oneLine(thrown), credentialTexts([values]));
      throw InputError.of(
        at,
        `Helm cannot render it: ${said}`,
        "Argo CD cannot either. Correct the Application.",
      );
    }
  }

  /** The names of the CRDs in the chart's crds/ folder, and not also in its templates. */
  async function crdsInFolder(): Promise<string[]> {
    const crdsOf = async (withCrds: boolean) => (await render({ apiVersions: [] }, withCrds)).filter(isCrd);
    const kept = new Set((await crdsOf(false)).map(identityOf));
    return (await crdsOf(true))
      .filter((crd) => !kept.has(identityOf(crd)))
      .map(({ metadata }) => metadata.name);
  }

  const skippedCrds = helm.skipCrds ? await crdsInFolder() : [];
  return {
    chart: reference,
    helm: { files: filesIn(chart.content), releaseName, values, skippedCrds },
    render,
  };
}
