import { groupBy } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { lastCopies } from "../kubernetes/manifest.js";
import type { App, ResolvedApp } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import type { Censor } from "./censor.js";
import { explainApp, explainCluster, explainDefaults } from "./explain.js";
import type { Explanation } from "./explanation.js";
import type { ShownApp, ShownCluster } from "./shown.js";
import { describeOrder } from "./order.js";
import type { PinReader } from "./pins.js";

/** What the working config gives each cluster. */
export function describeClusters(
  clusters: readonly Cluster[],
  apps: readonly App[],
  pins: PinReader,
  censor: Censor,
): ShownCluster[] {
  const appsOn = groupBy(apps, ({ cluster }) => cluster);
  return clusters.map((cluster) => {
    const own = appsOn.get(cluster) ?? [];
    const orderOf = describeOrder(cluster, own);
    const describeApp = (app: ResolvedApp, whole: App): ShownApp => {
      const { settings, values } = explainApp(app);
      const chartFile = app.source.valuesFile?.read()?.node?.at.file;
      const isDefault = ({ setBy }: Explanation) =>
        setBy.source === "schema default" || (setBy.file !== undefined && setBy.file === chartFile);
      return {
        name: app.name,
        partOf: app.settings.partOf,
        pin: pins.pinOf(cluster, whole.name),
        settings: censor.settings(settings),
        values: censor.values(
          values.filter((one) => !isDefault(one)),
          whole,
        ),
        defaults: censor.values([...explainDefaults(app.source), ...values.filter(isDefault)], whole),
        objects: app === whole ? lastCopies(whole.objects).map(censor.object).sort(byName) : [],
        order: orderOf(app.name),
      };
    };
    return {
      id: cluster.id,
      pin: pins.pinOf(cluster),
      names: namesOf(cluster),
      settings: censor.settings(explainCluster(cluster)),
      apps: own
        .flatMap((whole) => [whole, ...(whole.parts ?? [])].map((app) => describeApp(app, whole)))
        .sort(byName),
    };
  });
}

const byName = (a: { name: string }, b: { name: string }) => compareText(a.name, b.name);

function namesOf({ environment, region, name, settings: { aws, azure } }: Cluster): Record<string, string> {
  const names = {
    environment,
    region,
    cluster: name,
    "aws.regionalAccountId": aws.regionalAccountId,
    "aws.accountId": aws.accountId,
    "azure.subscriptionId": azure?.subscriptionId,
  };
  return Object.fromEntries(Object.entries(names).flatMap(([key, value]) => (value ? [[key, value]] : [])));
}
