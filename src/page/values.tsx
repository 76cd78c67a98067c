import { describeOrigin, showValue } from "../inventory/explanation.js";
import type { ShownValue } from "../inventory/shown.js";
import { Table } from "./parts.js";

export function Values({ values }: { values: readonly ShownValue[] }) {
  return (
    <Table columns={["Key", "Value", "Set by", "Overrides"]} kind="values">
      {values.map(({ key, value, setBy, overrides }) => (
        <tr>
          <th scope="row">
            <code>{key}</code>
          </th>
          <td>
            <code>{showValue(value)}</code>
            {showValue(setBy.value) !== showValue(value) && (
              <small>written as {showValue(setBy.value)}</small>
            )}
          </td>
          <td class={setBy.file === undefined ? "muted" : ""}>{describeOrigin(setBy)}</td>
          <td class="muted">
            {overrides.map((older) => (
              <div>
                <code>{showValue(older.value)}</code> {describeOrigin(older)}
              </div>
            ))}
          </td>
        </tr>
      ))}
    </Table>
  );
}
