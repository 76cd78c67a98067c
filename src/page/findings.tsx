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
        {findings.map(({ rule, message, remedy, at, app, clusters, reach }) => (
          <tr>
            <td>
              <a href={addressOf("findings", { rule })}>{rule}</a>
            </td>
            <td>
              {message}
              <small>{remedy}</small>
            </td>
            <td>{at}</td>
            <td>
              <Reach words={reach} clusters={clusters} app={app} />
            </td>
          </tr>
        ))}
      </Table>
    </Section>
  );
}
