// The stages up to every app's objects.
import { adaptToArgoCd } from "../argocd/adapt.js";
import { problemsIn } from "../base/errors.js";
import { consolidate, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { HOUR } from "../base/questions.js";
import { chartLine, type App, type ResolvedApp } from "../model/app.js";
import { joinParts } from "../sources/parts.js";
import { applyPatches } from "../sources/patches.js";
import {
  renderOnce,
  resolveFleet,
  type CompileOptions,
  type Resolved,
  type ResolveOptions,
} from "./resolve.js";

/** For a command that looks at the objects, and compiles no output. */
export async function renderFleet(project: Project | string, options: ResolveOptions, problems: Problem[]) {
  const resolved = await resolveFleet(project, { ...options, startsRenders: true }, problems);
  return renderResolved(resolved, options, problems);
}

export async function renderResolved(resolved: Resolved, { progress }: CompileOptions, problems: Problem[]) {
  progress?.("Rendering");
  const found: Problem[] = [];
  const apps = await renderApps(resolved.apps, found, progress);
  // Such a render may depend on the date.
  if (apps.some(({ notes }) => notes?.some(({ rule }) => rule === "render-unstable")))
    resolved.project.ask(HOUR);
  problems.push(...consolidate(found).map(resolved.hideCredentials));
  return { ...resolved, apps };
}

/** Renders every app. One that is refused is left out. */
export async function renderApps(
  apps: readonly ResolvedApp[],
  problems: Problem[],
  progress?: CompileOptions["progress"],
): Promise<App[]> {
  let done = 0;
  async function render(app: ResolvedApp): Promise<{ rendered?: App; refusals?: Problem[] }> {
    try {
      const rendering = await renderOnce(app);
      progress?.(`Rendering: ${++done} of ${apps.length} apps`);
      return { rendered: applyPatches({ ...app, ...rendering }) };
    } catch (thrown) {
      const clusters = [app.cluster.id];
      return { refusals: problemsIn(thrown, chartLine(app)).map((problem) => ({ ...problem, clusters })) };
    }
  }
  const outcomes = await Promise.all(apps.map(render));
  for (const { refusals = [] } of outcomes) problems.push(...refusals);
  const rendered = outcomes.flatMap((outcome) => outcome.rendered ?? []);
  return joinParts(rendered, apps, problems).map(adaptToArgoCd);
}
