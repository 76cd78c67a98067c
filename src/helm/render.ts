import { InputError } from "../base/errors.js";
import { formatPath, valueAt, type JsonMap } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { locate } from "../base/yaml/node.js";
import { writeYaml } from "../base/yaml/write.js";
import { withStandIns } from "../config/stand-ins.js";
import { catalog } from "../kubernetes/catalog.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects, UNIDENTIFIED } from "../kubernetes/normalize.js";
import type { Stored } from "../kubernetes/object-store.js";
import {
  chartLine,
  releaseNameOf,
  thisHour,
  type Rendering,
  type RenderNote,
  type ResolvedApp,
} from "../model/app.js";
import type { HelmChart } from "./chart.js";
import { outputReader, type OutputReader, type Printed } from "./output.js";
import { problemsFor, refusesOnlyStandIns } from "./problems.js";
import { HelmError, type Helm } from "./program.js";
import { NeedsHelmDelivery, renderRepeatably } from "./repeatable.js";
import { helmTemplate, type Release } from "./template.js";
import { unreadValues, type UnreadValue } from "./unread-values.js";

interface RenderInput extends Release {
  /** Whether the objects go into dist/, and so must be the same on every run. */
  readonly committed: boolean;
}

/** What is stored beside a render's objects. */
interface Findings {
  readonly notes: readonly RenderNote[];
  readonly unread: readonly UnreadValue[];
  readonly repeated: Rendering["repeated"];
  /** When a render that depends on the date was made. */
  readonly hour?: number;
}

// A CRD may be in several charts.
const readerOf = byIdentity<Helm, OutputReader>(outputReader);

/** Renders apps with `helm template`, once for each distinct input. */
export function rendererOf(chart: HelmChart, helm: Helm): (app: ResolvedApp) => Promise<Rendering> {
  const rendered = new Map<string, Promise<Stored<Findings>>>();
  const read = readerOf(helm);

  async function render(input: RenderInput, values: JsonMap): Promise<Stored<Findings>> {
    const { output, warnings, isDated } = input.committed
      ? await renderRepeatably(chart, input, read)
      : { output: await helmTemplate(chart.files, input), warnings: [], isDated: false };
    const printed = read(output);
    const notes = [
      ...warnings.map((warning): RenderNote => ({
        rule: "render-unstable",
        message: `the chart ${chart.name} ${warning}`,
      })),
      ...printed.flatMap(({ template, repeatedKeys }) =>
        repeatedKeys.map(({ message }): RenderNote => ({
          rule: "duplicate-key",
          message: `${template}: ${message}`,
        })),
      ),
    ];
    const objects = normalizeObjects(identified(printed, input), input.namespace);
    return {
      objects,
      extra: {
        notes,
        repeated: repeatedObjects(objects, printed),
        unread: unreadValues(chart.files, values),
        hour: isDated ? thisHour() : undefined,
      },
    };
  }

  async function renderingOf(app: ResolvedApp, skipSchemaValidation = false): Promise<Rendering> {
    const input = { ...inputOf(app), skipSchemaValidation };
    const key = JSON.stringify([helm.version, chart.digest, input]);
    const { objects, extra } = await entry(rendered, key, async () => {
      const stored = helm.store.get<Findings>(key);
      if (stored && (stored.extra.hour ?? thisHour()) === thisHour()) return stored;
      return helm.store.put(key, await render(input, withStandIns(app.helmValues, app.cluster)));
    });
    const notes = [...extra.notes, ...unreadNotes(extra.unread, app)];
    return {
      objects,
      notes,
      repeated: extra.repeated,
      bootstrap: new Map(),
      crds: [],
      blame: () => undefined,
    };
  }

  return async (app) => {
    try {
      return await renderingOf(app).catch((thrown: unknown) => {
        if (!(thrown instanceof HelmError && refusesOnlyStandIns(thrown.message, app))) throw thrown;
        return renderingOf(app, true);
      });
    } catch (thrown) {
      if (thrown instanceof HelmError) throw new InputError(problemsFor(thrown.message, app));
      if (!(thrown instanceof NeedsHelmDelivery)) throw thrown;
      const remedy = `Set apps.${app.name}.argocd.delivery: helm, so that Argo CD renders it, or set a value that avoids this.`;
      throw Object.assign(
        InputError.of(chartLine(app), `the chart ${chart.name} ${thrown.message}`, remedy),
        { cause: thrown },
      );
    }
  };
}

function inputOf(app: ResolvedApp): RenderInput {
  const { namespace, cluster, helmValues, delivery } = app;
  const name = releaseNameOf(app);
  const { version: kubeVersion = catalog().version, apiVersions } = cluster.settings.kubernetes ?? {};
  const values = writeYaml(withStandIns(helmValues, cluster));
  return { name, namespace, kubeVersion, apiVersions, values, committed: delivery === "rendered" };
}

/** At each line that sets such a key, but not in the fleet's `global`, which is for every chart. */
function unreadNotes(unread: readonly UnreadValue[], { valueLayers, source }: ResolvedApp): RenderNote[] {
  return unread.flatMap(({ path, likely }) =>
    valueLayers.flatMap(({ data, node, forEveryChart }): RenderNote[] => {
      if (node === undefined || forEveryChart || valueAt(data, path) === undefined) return [];
      const message = `the chart ${source.name} never reads ${formatPath(path)}`;
      const remedy = likely === undefined ? undefined : `Did you mean "${likely}"?`;
      return [{ rule: "value-unused", message, remedy, at: locate(node, path).at }];
    }),
  );
}

/** Where Argo CD renders, an object with only a `generateName` is valid. It goes unchecked. */
function identified(printed: readonly Printed[], { committed }: RenderInput): Manifest[] {
  return printed.flatMap(({ template: file, value }) => {
    if (isIdentified(value)) return [value];
    if (!valueAt(value, ["metadata", "generateName"])) throw new HelmError(`${file} gives ${UNIDENTIFIED}`);
    if (committed)
      throw new NeedsHelmDelivery(`leaves an object's name to the cluster: generateName in ${file}`);
    return [];
  });
}

/** `objects` are those of `printed` that have a name, in the same order. */
function repeatedObjects(objects: readonly Manifest[], printed: readonly Printed[]): Rendering["repeated"] {
  const templates = printed.filter(({ value }) => isIdentified(value)).map(({ template }) => template);
  const copies = groupBy(objects.entries(), ([, object]) => identityOf(object));
  const repeated = [...copies].filter(([, same]) => same.length > 1);
  return Object.fromEntries(
    repeated.map(([identity, same]) => [identity, same.flatMap(([index]) => templates[index] ?? [])]),
  );
}
