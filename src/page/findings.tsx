import { groupBy } from "../base/memo.js";
import { count } from "../base/text.js";
import type { ShownFinding } from "../inventory/report.js";
import { addressOf, type Query } from "./address.js";
import { report } from "./data.js";
import { Heading, NotFound, Reach, Section, Table } from "./parts.js";

export function FindingsView({ rule }: Query) {
  const rules = groupBy(report.findings, (finding) => finding.rule);
  if (rule !== undefined) return <RuleView rule={rule} findings={rules.get(rule) ?? []} />;
  return (
    <>
      <Heading title="Findings">
        {rules.size === 0
          ? "The rules found nothing."
          : `${count(report.findings.length, "warning")} from ${count(rules.size, "rule")}`}
      </Heading>
      {rules.size > 0 && (
        <Table columns={["Rule", "Warnings", "Clusters", "The first, and its remedy"]} kind="rules">
          {[...rules].map(([name, findings]) => (
            <tr>
              <th scope="row">
                <a href={addressOf("findings", { rule: name })}>{name}</a>
              </th>
              <td>{findings.length}</td>
              <td>{new Set(findings.flatMap(({ clusters }) => clusters)).size}</td>
              <td>
                {findings[0]?.message}
                <small>{findings[0]?.remedy}</small>
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}

function RuleView({ rule, findings }: { rule: string; findings: readonly ShownFinding[] }) {
  if (findings.length === 0) return <NotFound what={`finding of ${rule}`} />;
  return (
    <>
      <Heading title={rule}>
        <a href="#findings">All findings</a>
      </Heading>
      <Findings findings={findings} />
    </>
  );
}

export function Findings({ findings }: { findings: readonly ShownFinding[] }) {
  return (
    <Section title="Findings" size={findings.length}>
      <Table columns={["Rule", "Finding and remedy", "Line", "Reach"]} kind="findings-list">
        {findings.map((finding, index) => {
          const { rule, at, app, object, clusters, reach } = finding;
          return (
            <tr>
              <td>
                <a href={addressOf("findings", { rule })}>{rule}</a>
              </td>
              <td>
                <FindingText finding={finding} />
              </td>
              <td>{at}</td>
              <td>
                <Reach of={`finding ${index}`} words={reach} {...{ clusters, app, object }} />
              </td>
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}

export function FindingText({ finding: { rule, message, remedy, app } }: { finding: ShownFinding }) {
  return (
    <>
      {message}
      <small>{remedy}</small>
      {app !== undefined && rule !== "config" && (
        <small>
          To suppress it, give a reason as <code>{`policy.suppress.${app}.${rule}`}</code>.
        </small>
      )}
    </>
  );
}
