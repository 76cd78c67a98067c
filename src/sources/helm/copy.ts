import { isUtf8 } from "node:buffer";
import type { Files } from "../../output/files.js";
import { paths } from "../../output/layout.js";
import { digestOf } from "./cache.js";
import { templatesMention, type HelmChart } from "./chart.js";

/** A local chart's place in dist/. Argo CD reads that, so an edit reaches no cluster until it has compiled. */
export interface Copy {
  readonly path: string;
  readonly files: Files;
  /** Files that dist/ cannot hold, and that a template may read. */
  readonly lost: readonly string[];
}

/** These have done their work by now, and in dist/ would hide more files from git or from Helm. */
const HOUSEKEEPING = /(?:^|\/)\.(?:git(?:ignore|attributes)?|helmignore|DS_Store)(?:\/|$)/;

const HELM_TEXT = /(?:^|\/)templates\/|\.ya?ml$/;

/** `from` is the chart's path in the project. */
export function copyOf(chart: HelmChart, from: string): Copy {
  // No TypeScript chart has a dot in its name, and no two local charts have one path.
  const path = paths.helmChart(`${chart.name.replace(/[^\w-]/g, "-")}.${digestOf(from).slice(0, 8)}`);
  const wanted = [...chart.files].filter(([name]) => !HOUSEKEEPING.test(name));
  const texts = wanted.filter(([, content]) => isUtf8(content));
  const others = wanted.filter(([, content]) => !isUtf8(content)).map(([name]) => name);
  const readsFiles = templatesMention(chart, /\.Files\b/);
  // git would change line endings on the way to Argo CD. Only a template that reads a file could tell.
  const textOf = (name: string, content: Buffer) =>
    readsFiles && !HELM_TEXT.test(name) ? content.toString() : content.toString().replaceAll("\r\n", "\n");
  return {
    path,
    files: new Map(texts.map(([name, content]) => [`${path}/${name}`, textOf(name, content)])),
    lost: others.filter((name) => readsFiles || HELM_TEXT.test(name)),
  };
}
