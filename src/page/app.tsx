import { describeHold } from "../argocd/revisions.js";
import { count } from "../base/text.js";
import type { Install } from "../inventory/installs.js";
import type { ShownApp } from "../inventory/shown.js";
import { describePin, describeVersion } from "../inventory/wording.js";
import { addressOf, type Query } from "./address.js";
import { ChangeOn } from "./change.js";
import { cellsByApp, findApp, findCell, report } from "./data.js";
import { Findings } from "./findings.js";
import { Matrix } from "./matrix.js";
import { Objects } from "./objects.js";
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

export function AppView({ name = "", cluster, object, value }: Query) {
  const cells = cellsByApp.get(name);
  if (cells === undefined) return <NotFound what={`app ${name}`} />;
  if (cluster !== undefined) return <AppOnCluster {...{ name, cluster, object, value }} />;
  const running = cells.filter(({ installs }) => installs.length > 0);
  return (
    <>
      <Heading title={name}>on {count(running.length, "cluster")}</Heading>
      <Table columns={[...INSTALL_COLUMNS, "Clusters"]}>
        {report.installs
          .filter(({ app }) => app === name)
          .map((install, index) => (
            <tr>
              <InstallCells install={install} />
              <td>
                <Reach of={`install ${index}`} words={install.reach} clusters={install.clusters} app={name} />
              </td>
            </tr>
          ))}
      </Table>
      <Matrix view="fleet" part="" cells={running} />
      <Findings findings={report.findings.filter(({ app }) => app === name)} />
    </>
  );
}

interface PlaceProps {
  readonly name: string;
  readonly cluster: string;
  /** The object, or the key of the value, that a link leads to. */
  readonly object?: string;
  readonly value?: string;
}

function AppOnCluster({ name, cluster, object, value }: PlaceProps) {
  const cell = findCell(cluster, name);
  if (cell === undefined) return <NotFound what={`app ${name} on ${cluster}`} />;
  const app = findApp(cluster, name);
  const findings = report.findings.filter((one) => one.app === name && one.clusters.includes(cluster));
  return (
    <>
      <Heading title={name}>
        on <ClusterLink id={cluster} /> · <a href={addressOf("app", { name })}>Everywhere it runs</a> ·{" "}
        <a href={addressOf("compare", { left: cluster, app: name })}>Compare with another cluster</a>
      </Heading>
      {app === undefined && <p class="note">The working config does not have this app here.</p>}
      {app?.pin && (
        <p class="note">
          It is {describeHold(app.pin)}. The objects and values below are the working config's, and are not
          deployed yet.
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
      <ChangeOn cluster={cluster} app={name} />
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
      {app && <Order app={app} cluster={cluster} />}
      <Objects objects={app?.objects ?? []} changes={cell.changes} findings={findings} opened={object} />
      <Findings findings={findings} />
      {app && <AppValues app={app} opened={value} />}
    </>
  );
}

function Order({ app: { name, order }, cluster }: { app: ShownApp; cluster: string }) {
  const waits = [...order.waitsFor, ...order.circular];
  return (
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
  );
}

function AppValues({ app, opened }: { app: ShownApp; opened?: string }) {
  const { settings, values } = app;
  const keys = new Set(values.map(({ key }) => key));
  const defaults = app.defaults.filter(({ key }) => !keys.has(key));
  return (
    <>
      <Section title="Values" size={values.length}>
        <Values values={values} opened={opened} />
      </Section>
      <Section title="Settings" size={settings.length}>
        <Values values={settings} />
      </Section>
      <Section title="The chart's defaults" size={defaults.length}>
        <Fold id="defaults" summary="Show them" open={defaults.some(({ key }) => key === opened)}>
          {() => <Values values={defaults} opened={opened} />}
        </Fold>
      </Section>
    </>
  );
}
