import { entry } from "./base/memo.js";
import { Project } from "./base/project.js";
import { writeDocuments, writeYaml } from "./base/yaml/write.js";
import { inApplyOrder, resolveSample, SAMPLE_CLUSTER, sampleLayer } from "./compile/sample-app.js";
import type { Manifest } from "./kubernetes/manifest.js";
import { openTypeScriptChart, type TypeScriptChart } from "./sources/typescript.js";

export type { Manifest };

export interface RenderOptions {
  /**
   * Values, as under `apps.<name>.values`. `null` removes a default.
   * @default {}
   */
  readonly values?: object;
  /**
   * The release's name.
   * @default - the chart's name
   */
  readonly name?: string;
  /** @default - the release's name */
  readonly namespace?: string;
  /**
   * The cluster's id, which derived values follow.
   * @default "test/us-east-1/cluster"
   */
  readonly cluster?: string;
  /**
   * The cluster's settings, as under `clusters.<name>`.
   * @default { role: "management" }
   */
  readonly settings?: object;
  /**
   * The folder that holds `charts/`.
   * @default - the current folder
   */
  readonly project?: string;
}

export interface Rendered {
  /** In apply order. */
  readonly objects: readonly Manifest[];
  /** The objects as one YAML stream, for a snapshot. */
  readonly yaml: string;
  /** The objects for a hosted cluster, by path. */
  readonly bootstrap: Readonly<Record<string, Manifest>>;
  /** The resolved values file that makes the emitted Helm chart render the same objects. */
  readonly valuesYaml: string;
  /** The one object of a kind, or of a kind and a name. Throws unless there is exactly one. */
  get(kind: string, name?: string): Manifest;
}

const sources = new Map<string, Promise<TypeScriptChart>>();

/** Renders one chart for one made-up cluster, as `synth` would. Rejects with the errors that `synth` would print. */
export async function renderChart(chart: string, options: RenderOptions = {}): Promise<Rendered> {
  const project = new Project(options.project ?? ".");
  const source = await entry(sources, `${project.root}/${chart}`, () =>
    openTypeScriptChart(project, chart, undefined),
  );
  const { name = source.name, namespace, values = {}, settings, cluster = SAMPLE_CLUSTER } = options;
  const layers = sampleLayer("options", { ...settings, apps: { [name]: { namespace, values } } });
  const app = resolveSample(project, source, cluster, layers);
  const rendering = await source.renderSample(app);
  source.compareWithPlainRun?.(app);

  const objects = inApplyOrder(rendering.objects, app);
  return {
    objects,
    yaml: writeDocuments(objects),
    bootstrap: Object.fromEntries(rendering.bootstrap),
    valuesYaml: writeYaml(app.helmValues),
    get(kind, name) {
      const found = objects.filter(
        (one) => one.kind === kind && (name ?? one.metadata.name) === one.metadata.name,
      );
      if (found[0] && found.length === 1) return found[0];
      throw new Error(`${chart} renders ${found.length} of ${[kind, name].join(" ").trim()}, not one`);
    },
  };
}
