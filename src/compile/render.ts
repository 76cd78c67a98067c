// The stages up to every app's objects.
import { adaptToArgoCd } from "../argocd/adapt.js";
import { withConfigDigests } from "../argocd/config-digest.js";
import { problemsIn } from "../base/errors.js";
import { groupBy, once } from "../base/memo.js";
import { consolidate, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { HOUR } from "../base/questions.js";
import { apisDefinedBy } from "../kubernetes/custom-apis.js";
import { chartLine, type App, type ResolvedApp } from "../model/app.js";
import { namedCrds } from "../rules/fleet-policy.js";
import { withIgnoredSecrets } from "../sources/ignored-secrets.js";
import { joinParts } from "../sources/parts.js";
import { applyPatches } from "../sources/patches.js";
import { withDigests } from "../sources/pin-digests.js";
import {
  renderOnce,
  resolveFleet,
  type CompileOptions,
  type Resolved,
  type ResolveOptions,
} from "./resolve.js";
import { renderWithServedApis, type RenderAttempt } from "./served-apis.js";

/** For a command that looks at the objects, and compiles no output. */
export async function renderFleet(project: Project | string, options: ResolveOptions, problems: Problem[]) {
  const resolved = await resolveFleet(project, { ...options, startsRenders: true }, problems);
  return renderResolved(resolved, options, problems);
}

export async function renderResolved(resolved: Resolved, { progress }: CompileOptions, problems: Problem[]) {
  progress?.("Rendering");
  const found: Problem[] = [];
  const apps = await withIgnoredSecrets(resolved.project, await renderApps(resolved, found, progress));
  // Such a render may depend on the date.
  if (apps.some(({ notes }) => notes?.some(({ rule }) => rule === "render-unstable")))
    resolved.project.ask(HOUR);
  problems.push(...consolidate(found).map(resolved.hideCredentials));
  return { ...resolved, apps };
}

/** Renders every app. One that is refused is left out. */
export async function renderApps(
  { project, apps, lock }: Resolved,
  problems: Problem[],
  progress: CompileOptions["progress"],
): Promise<App[]> {
  let done = 0;
  async function render(app: ResolvedApp): Promise<RenderAttempt> {
    try {
      const rendering = await renderOnce(app);
      progress?.(`Rendering: ${Math.min(++done, apps.length)} of ${apps.length} apps`);
      return { app, rendered: applyPatches({ ...app, ...rendering }) };
    } catch (thrown) {
      const clusters = [app.cluster.id];
      return {
        app,
        refusals: problemsIn(thrown, chartLine(app)).map((problem) => ({
          ...problem,
          at: problem.at ?? chartLine(app),
          clusters,
        })),
      };
    }
  }
  // The rules report what is wrong with these files.
  const crdsFor = namedCrds(project, []);
  const clusters = [...groupBy(apps, ({ cluster }) => cluster)].map(([cluster, own]) =>
    renderWithServedApis(
      own,
      once(() => apisDefinedBy(crdsFor(cluster))),
      render,
    ),
  );
  const outcomes = (await Promise.all(clusters)).flat();
  for (const { refusals = [] } of outcomes) problems.push(...refusals);
  const rendered = outcomes.flatMap((outcome) => outcome.rendered ?? []);
  const pinned = await withDigests(project, lock, withConfigDigests(rendered), problems);
  return joinParts(pinned, apps, problems).map(adaptToArgoCd);
}
