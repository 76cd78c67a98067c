import { describeHold } from "../argocd/revisions.js";
import { count } from "../base/text.js";
import { addressOf, type Query } from "./address.js";
import { ChangeOn } from "./change.js";
import { clustersById, report } from "./data.js";
import { Findings } from "./findings.js";
import { Matrix } from "./matrix.js";
import { Heading, NotFound, Section } from "./parts.js";
import { Values } from "./values.js";

export function ClusterView({ id = "" }: Query) {
  const cluster = clustersById.get(id);
  if (cluster === undefined) return <RemovedCluster id={id} />;
  const { apps, pin, settings } = cluster;
  return (
    <>
      <Heading title={id}>
        {count(apps.length, "app")}
        {pin && `, ${describeHold(pin)}`} ·{" "}
        <a href={addressOf("compare", { left: id })}>Compare with another cluster</a>
      </Heading>
      <Matrix view="fleet" part={id} cells={report.cells} />
      <Findings findings={report.findings.filter(({ clusters }) => clusters.includes(id))} />
      <Section title="Settings" size={settings.length}>
        <Values values={settings} />
      </Section>
    </>
  );
}

function RemovedCluster({ id }: { id: string }) {
  if (!report.cells.some(({ cluster }) => cluster === id)) return <NotFound what={`cluster ${id}`} />;
  return (
    <>
      <Heading title={id}>The change removes this cluster.</Heading>
      <ChangeOn cluster={id} />
    </>
  );
}
