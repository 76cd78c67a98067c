import { shortRevision } from "../argocd/revisions.js";
import { count } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import type { Install } from "../inventory/installs.js";
import type { ShownApp } from "../inventory/shown.js";
import { describePin, describeVersion } from "../inventory/wording.js";
import { addressOf, type Query } from "./address.js";
import { cellsByApp, findApp, report } from "./data.js";
import { Findings } from "./findings.js";
import { Matrix } from "./matrix.js";
import { ClusterLink, Fold, Heading, NotFound, Reach, Section, Table } from "./parts.js";
import { Values } from "./values.js";

const INSTALL_COLUMNS = ["Chart", "Version", "Namespace", "Delivery", "Pin"];

function InstallCells({ install }: { install: Install }) {
  const { chart, namespace, delivery } = install;
  const texts = [chart, describeVersion(install), namespace, delivery, describePin(install) || "none"];
  return (
    <>
      {texts.map((text) => (
        <td>{text}</td>
      ))}
    </>
  );
}

export function AppView({ name = "", cluster, object }: Query) {
  const cells = cellsByApp.get(name);
  if (cells === undefined) return <NotFound what={`app ${name}`} />;
  if (cluster !== undefined) return <AppOnCluster name={name} cluster={cluster} object={object} />;
  const running = cells.filter(({ installs }) => installs.length > 0);
  return (
    <>
      <Heading title={name}>on {count(running.length, "cluster")}</Heading>
      <Table columns={[...INSTALL_COLUMNS, "Clusters"]}>
        {report.installs
          .filter(({ app }) => app === name)
          .map((install) => (
            <tr>
              <InstallCells install={install} />
              <td>
                <Reach words={install.reach} clusters={install.clusters} app={name} />
              </td>
            </tr>
          ))}
      </Table>
      <Matrix view="fleet" part="" cells={running} />
      <Findings findings={report.findings.filter(({ app }) => app === name)} />
    </>
  );
}

function AppOnCluster({ name, cluster, object }: { name: string; cluster: string; object?: string }) {
  const cell = cellsByApp.get(name)?.find((one) => one.cluster === cluster);
  if (cell === undefined) return <NotFound what={`app ${name} on ${cluster}`} />;
  const app = findApp(cluster, name);
  return (
    <>
      <Heading title={name}>
        on <ClusterLink id={cluster} /> · <a href={addressOf("app", { name })}>Everywhere it runs</a> ·{" "}
        <a href={addressOf("compare", { left: cluster, app: name })}>Compare with another cluster</a>
      </Heading>
      {app === undefined && <p class="note">The working config does not have this app here.</p>}
      {app?.pin && (
        <p class="note">
          Pinned to <code>{shortRevision(app.pin)}</code>. The objects and values below are the working
          config's, and deploy when the pin moves.
        </p>
      )}
      {app?.partOf && (
        <p class="note">
          Its objects are among those of{" "}
          <a href={addressOf("app", { name: app.partOf, cluster })}>{app.partOf}</a>.
        </p>
      )}
      {cell.installs.length > 0 && (
        <Table columns={INSTALL_COLUMNS}>
          {cell.installs.map((install) => (
            <tr>
              <InstallCells install={install} />
            </tr>
          ))}
        </Table>
      )}
      <Section title="Images" size={cell.images.length + cell.unseen.length}>
        <ul class="rows">
          {cell.images.map(({ image, waiting }) => (
            <li>
              <code>{image}</code> {waiting && <span class="badge">waiting</span>}
            </li>
          ))}
          {cell.unseen.map((reason) => (
            <li>Not seen into: {reason}</li>
          ))}
        </ul>
      </Section>
      {app && <AppDetails app={app} cluster={cluster} opened={object} />}
    </>
  );
}

function AppDetails({ app, cluster, opened }: { app: ShownApp; cluster: string; opened?: string }) {
  const { name, order, objects, settings, values } = app;
  const waits = [...order.waitsFor, ...order.circular];
  const keys = new Set(values.map(({ key }) => key));
  const defaults = app.defaults.filter(({ key }) => !keys.has(key));
  return (
    <>
      <Section title="Waits for" size={waits.length}>
        <ul class="rows">
          {waits.map((wait) => (
            <li>
              <a href={addressOf("app", { name: wait.app, cluster })}>{wait.app}</a>{" "}
              <span class="muted">{wait.reason}</span>
              {order.circular.includes(wait) &&
                `. It needs ${name} in turn, so ${name} retries until it has synced.`}
            </li>
          ))}
          <li class="muted">
            {order.enforced ? `Syncs in step ${order.step}.` : "Not enforced, since argocd.ordered is off."}
          </li>
        </ul>
      </Section>
      <Section title="Objects" size={objects.length}>
        <ul class="rows">
          {objects.map((object) => (
            <li class={object.name === opened ? "target" : ""}>
              <Fold summary={object.name} open={object.name === opened}>
                {() => <pre>{writeYaml(object.content)}</pre>}
              </Fold>
            </li>
          ))}
        </ul>
      </Section>
      <Findings
        findings={report.findings.filter((one) => one.app === name && one.clusters.includes(cluster))}
      />
      <Section title="Settings" size={settings.length}>
        <Values values={settings} />
      </Section>
      <Section title="Values" size={values.length}>
        <Values values={values} />
      </Section>
      <Section title="The chart's defaults" size={defaults.length}>
        <Fold summary="Show them">{() => <Values values={defaults} />}</Fold>
      </Section>
    </>
  );
}
