import type { Json } from "../base/json.js";
import { writeYaml } from "../base/yaml/write.js";
import { describeOrigin, showValue } from "../inventory/explanation.js";
import type { ShownValue } from "../inventory/shown.js";
import { Table } from "./parts.js";

const LONGEST_INLINE = 100;

/** Text with line breaks, and a long list or map, are easier to read as YAML. */
export function ValueText({ value }: { value: Json }) {
  const line = showValue(value);
  const isBlock = typeof value === "string" ? value.includes("\n") : line.length > LONGEST_INLINE;
  return <code class={isBlock ? "value lines" : "value"}>{isBlock ? writeYaml(value).trimEnd() : line}</code>;
}

export function Values({ values, opened }: { values: readonly ShownValue[]; opened?: string }) {
  return (
    <Table columns={["Key", "Value", "Set by", "Overrides"]} kind="values">
      {values.map(({ key, value, setBy, overrides }) => (
        <tr {...(key === opened && { class: "target", tabIndex: -1 })}>
          <th scope="row">
            <code>{key}</code>
          </th>
          <td>
            <ValueText value={value} />
            {showValue(setBy.value) !== showValue(value) && (
              <small>written as {showValue(setBy.value)}</small>
            )}
          </td>
          <td class={setBy.file === undefined ? "muted" : ""}>{describeOrigin(setBy)}</td>
          <td class="muted">
            {overrides.map((older) => (
              <div>
                <ValueText value={older.value} /> {describeOrigin(older)}
              </div>
            ))}
          </td>
        </tr>
      ))}
    </Table>
  );
}
