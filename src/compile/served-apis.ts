// A chart may ask whether its cluster serves an API. The answer depends on the CRDs that the other apps ship, and what
// those ship may depend on their own questions.
import { isDeepStrictEqual } from "node:util";
import { byIdentity } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import { listSome } from "../base/text.js";
import { asksForApis } from "../helm/capabilities.js";
import { apisDefinedBy } from "../kubernetes/custom-apis.js";
import { chartLine, type App, type AskedApis, type ResolvedApp } from "../model/app.js";

/** One attempt to render an app. */
export interface RenderAttempt {
  readonly app: ResolvedApp;
  readonly rendered?: App;
  readonly refusals?: readonly Problem[];
}

const asksInValues = byIdentity(asksForApis);

function questionsOf({ source, settings, helmValues }: ResolvedApp): AskedApis {
  // An app's own list is all that it is told, as an Application's is.
  if (settings.kubernetes?.apiVersions) return [];
  if (source.chartFiles && asksInValues(helmValues)) return "any";
  return source.askedApis?.() ?? [];
}

export const asksAboutCluster = (app: ResolvedApp) => questionsOf(app).length > 0;

const shippedBy = byIdentity(({ rendered }: RenderAttempt) => apisDefinedBy(rendered?.objects ?? []));

/** Renders one cluster's apps, in their order. `namedApis` gives those of `kubernetes.crds`. */
export async function renderWithServedApis(
  apps: readonly ResolvedApp[],
  namedApis: () => readonly string[],
  render: (app: ResolvedApp) => Promise<RenderAttempt>,
): Promise<RenderAttempt[]> {
  const outcomes = new Map<ResolvedApp, RenderAttempt>();

  /** Its own CRDs do not count, since some charts ship one only while it is absent. */
  function answerTo(app: ResolvedApp): string[] {
    const asked = questionsOf(app);
    if (asked.length === 0) return [];
    const shipped = [...outcomes].flatMap(([other, outcome]) => (other === app ? [] : shippedBy(outcome)));
    const served = new Set([...namedApis(), ...shipped]);
    return [...served].filter((api) => asked === "any" || asked.includes(api)).sort();
  }

  async function renderTogether(some: readonly ResolvedApp[]): Promise<void> {
    const renders = some.map(async (app) => {
      const servedApis = answerTo(app);
      return [app, await render(servedApis.length > 0 ? { ...app, servedApis } : app)] as const;
    });
    for (const [app, outcome] of await Promise.all(renders)) outcomes.set(app, outcome);
  }

  const toldTo = (app: ResolvedApp) => outcomes.get(app)?.app.servedApis ?? [];
  const shipsCrds = (app: ResolvedApp) => {
    const outcome = outcomes.get(app);
    return outcome !== undefined && shippedBy(outcome).length > 0;
  };

  await renderTogether(apps.filter((app) => !asksAboutCluster(app)));
  await renderTogether(apps.filter((app) => !outcomes.has(app)));
  const tried = new Set<string>();
  for (;;) {
    const outdated = apps.filter((app) => !isDeepStrictEqual(answerTo(app), toldTo(app)));
    const [first] = outdated;
    if (first === undefined) return apps.flatMap((app) => outcomes.get(app) ?? []);
    const state = JSON.stringify(apps.map(toldTo));
    if (tried.has(state))
      return [{ app: first, refusals: [neverSettles(first, apps.filter(asksAboutCluster))] }];
    tried.add(state);
    // Two apps that ship one CRD would both withdraw it, so those take turns.
    const shipper = outdated.findLast(shipsCrds);
    await renderTogether(shipper ? [shipper] : outdated);
  }
}

function neverSettles(app: ResolvedApp, askers: readonly ResolvedApp[]): Problem {
  const names = listSome(askers.map(({ name }) => name));
  const message = `the CRDs of ${names} come and go with each other's, so no render of them is right`;
  const remedy = `List what this chart is to be told in apps.${app.name}.kubernetes.apiVersions.`;
  return { ...error(chartLine(app), message, remedy), clusters: [app.cluster.id] };
}
