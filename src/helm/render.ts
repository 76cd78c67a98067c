import { Cache } from "../base/cache.js";
import { InputError } from "../base/errors.js";
import { formatPath, valueAt, type JsonMap } from "../base/json.js";
import { byIdentity, groupBy } from "../base/memo.js";
import { thisHour } from "../base/questions.js";
import { locate } from "../base/yaml/node.js";
import { writeYaml } from "../base/yaml/write.js";
import { withStandIns } from "../config/stand-ins.js";
import { typedNumbersOf, type TypedNumber } from "../config/typed-numbers.js";
import { catalog, VERSION_NOT_SET } from "../kubernetes/catalog.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects, UNIDENTIFIED } from "../kubernetes/normalize.js";
import { cachedObjects, type Stored } from "../kubernetes/object-store.js";
import { capabilitiesFor, chartLine, releaseNameOf, type Rendering, type ResolvedApp } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import { positionOf } from "../model/layer.js";
import { VERSION_TRAP, withVersionTrap } from "./capabilities.js";
import type { HelmChart } from "./chart.js";
import { filesIn, type ChartContent } from "./content.js";
import { madeUpFields } from "./made-up.js";
import { misprintedNumbers, otherSpellings } from "./numbers.js";
import { outputReader, type OutputReader, type Printed } from "./output.js";
import { problemsFor, refusesOnlyStandIns } from "./problems.js";
import { asHelmError, HelmError, type Helm } from "./program.js";
import { NeedsHelmDelivery, renderRepeatably } from "./repeatable.js";
import { runTemplate, type Release } from "./template.js";
import { unreadValues, type UnreadValue } from "./unread-values.js";
import { helmWarnings } from "./warnings.js";

export interface RenderInput extends Omit<Release, "values" | "flags"> {
  readonly helm: Helm["version"];
  readonly chart: ChartContent;
  readonly values: JsonMap;
  /** Those of the values that Helm may print otherwise than they were typed. */
  readonly numbers?: readonly TypedNumber[];
  /** Set when `kubeVersion` is not the user's word, so that the chart must not read it. */
  readonly isVersionUnknown?: boolean;
  /**
   * - `commit`: the objects go into dist/, and so must be the same on every run.
   * - `check`: Argo CD renders them, and the rules see this render.
   * - `compare`: for a diff, which may ask for the same once more with `compare again`.
   */
  readonly purpose: "commit" | "check" | "compare" | "compare again";
}

/** What is stored beside a render's objects. */
interface RenderFacts {
  readonly notes: readonly Finding<InRender>[];
  readonly unread: readonly UnreadValue[];
  readonly repeated: Rendering["repeated"];
  readonly madeUp: Rendering["madeUp"];
  /** When a render that depends on the date was made. */
  readonly hour?: number;
}

// A CRD may be in several charts.
const readerOf = byIdentity<Cache, OutputReader>(outputReader);

/** `helm template`, once for each distinct input. Throws a HelmError or NeedsHelmDelivery. */
export const renderRelease = cachedObjects("render", render, ({ hour = thisHour() }) => hour === thisHour());

async function render(input: RenderInput, cache: Cache): Promise<Stored<RenderFacts>> {
  const [files, read] = [filesIn(input.chart), readerOf(cache)];
  const renderOnce = (chart: ChartContent, values = input.values) =>
    runTemplate(chart, { ...input, values: writeYaml(values) });
  const trapped = input.isVersionUnknown ? withVersionTrap(input.chart, input.values) : undefined;
  if (trapped) await renderOnce(trapped.chart, trapped.values).catch(throwIfTrapped);
  const objectsIn = (printed: readonly Printed[]) =>
    normalizeObjects(identified(printed, input), input.namespace);
  const { output, said, warnings, isDated } =
    input.purpose === "commit"
      ? await renderRepeatably(input.chart, input, read)
      : { ...(await renderOnce(input.chart)), warnings: [], isDated: false };
  const printed = read(output);
  const objects = objectsIn(printed);
  const madeUp =
    input.purpose === "check"
      ? await madeUpFields(input, objects, async (chart) => objectsIn(read((await renderOnce(chart)).output)))
      : undefined;
  const objectsFor = (values: JsonMap) =>
    renderOnce(input.chart, values)
      .then((other) => objectsIn(read(other.output)))
      .catch((thrown: unknown) => void asHelmError(thrown));
  const notes = [
    ...helmWarnings(said, input.values),
    ...(await misprintedNumbers(input, objects, objectsFor)),
    ...warnings.map((message): Finding<InRender> => ({ rule: "render-unstable", message })),
    ...printed.flatMap(({ template, repeatedKeys }) =>
      repeatedKeys.map(({ message }): Finding<InRender> => ({
        rule: "duplicate-key",
        message: `${template}: ${message}`,
        // A chart often prints its own key and then the user's, to let that one win.
        unsure: true,
      })),
    ),
  ];
  const unread = input.purpose.startsWith("compare") ? [] : unreadValues(files, input.values);
  return {
    objects,
    extra: {
      notes,
      unread,
      repeated: repeatedObjects(objects, printed),
      madeUp,
      hour: isDated ? thisHour() : undefined,
    },
  };
}

/** Any other failure is left for the real render to report. */
function throwIfTrapped(thrown: unknown): void {
  if (asHelmError(thrown).message.includes(VERSION_TRAP)) throw thrown;
}

/** Renders a chart's apps, and reports what Helm refuses at the config's lines. */
export function rendererOf(chart: HelmChart, helm: Helm): (app: ResolvedApp) => Promise<Rendering> {
  async function renderingOf(app: ResolvedApp, skipSchemaValidation = false): Promise<Rendering> {
    const input = { ...inputOf(app), helm: helm.version, chart: chart.content, skipSchemaValidation };
    const { objects, extra } = await renderRelease(helm.cache, input);
    const notes = [
      ...(chart.notes ?? []),
      ...extra.notes.map((note) => locatedNote(note, app)),
      ...unreadNotes(extra.unread, app),
    ];
    return {
      objects,
      notes,
      repeated: extra.repeated,
      madeUp: extra.madeUp,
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
      if (thrown instanceof HelmError && thrown.message.includes(VERSION_TRAP)) {
        const { message, remedy } = VERSION_NOT_SET;
        throw InputError.of(chartLine(app), `the chart ${chart.name} ${message}`, remedy);
      }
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

function inputOf(app: ResolvedApp): Omit<RenderInput, "helm" | "chart"> {
  const { namespace, cluster, helmValues, delivery } = app;
  const name = releaseNameOf(app);
  const { version, apiVersions } = capabilitiesFor(app);
  const values = withStandIns(helmValues, cluster);
  return {
    name,
    namespace,
    kubeVersion: version ?? catalog().version,
    isVersionUnknown: version === undefined,
    apiVersions,
    values,
    numbers: typedNumbersOf(app).filter((number) => otherSpellings(number).length > 0),
    purpose: delivery === "rendered" ? "commit" : "check",
  };
}

function locatedNote(
  { path, ...note }: Finding<InRender>,
  { source, valueLayers }: ResolvedApp,
): Finding<InRender> {
  if (note.rule === "render-unstable")
    return { ...note, message: `the chart ${source.name} ${note.message}` };
  if (path === undefined) return note;
  const defaults = source.valuesFile?.editable ? source.valuesFile.read() : undefined;
  return { ...note, at: positionOf([...(defaults ? [defaults] : []), ...valueLayers], path) };
}

/** At each line that sets such a key, but not in the fleet's `global`, which is for every chart. */
function unreadNotes(
  unread: readonly UnreadValue[],
  { valueLayers, source }: ResolvedApp,
): Finding<InRender>[] {
  return unread.flatMap(({ path, likely, isMisspelt }) =>
    valueLayers.flatMap(({ data, node, forEveryChart }): Finding<InRender>[] => {
      if (node === undefined || forEveryChart || valueAt(data, path) === undefined) return [];
      const message = `the chart ${source.name} never reads ${formatPath(path)}`;
      const remedy = likely === undefined ? undefined : `Did you mean "${likely}"?`;
      const rule = isMisspelt ? "value-misspelt" : "value-unused";
      return [{ rule, message, remedy, at: locate(node, path).at }];
    }),
  );
}

/** Where Argo CD renders, an object with only a `generateName` is valid. It goes unchecked. */
function identified(printed: readonly Printed[], { purpose }: RenderInput): Manifest[] {
  return printed.flatMap(({ template: file, value }) => {
    if (isIdentified(value)) return [value];
    if (purpose.startsWith("compare")) return [];
    if (!valueAt(value, ["metadata", "generateName"])) throw new HelmError(`${file} gives ${UNIDENTIFIED}`);
    if (purpose === "commit")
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
