import { isDeepStrictEqual } from "node:util";
import { isMap } from "../../base/json.js";
import type { ObjectRisk, Pair } from "../differences.js";
import { iamGains } from "./iam.js";

/** Resources that hold data, and the arguments that Terraform changes by replacing them. */
const STORES = new Map([
  ["aws_dynamodb_table", ["name", "hash_key", "range_key"]],
  [
    "azurerm_cosmosdb_sql_container",
    ["name", "account_name", "database_name", "resource_group_name", "partition_key_paths"],
  ],
]);

export function cloudRisks({ place, before, after }: Pair): ObjectRisk[] {
  const [type = ""] = place.object.split(".");
  const risks = [...iamGains(type, before, after)].map((message): ObjectRisk => ({
    id: "iam-widened",
    message,
  }));
  const keys = STORES.get(type);
  if (keys === undefined || !isMap(before)) return risks;
  if (!isMap(after))
    return [{ id: "removed", message: "is removed or renamed: applying that destroys its data" }];
  const changed = keys.filter((key) => !isDeepStrictEqual(before[key], after[key]));
  const message = `gets another ${changed.join(" and ")}: applying that replaces it, and destroys its data`;
  return changed.length > 0 ? [{ id: "removed", message }, ...risks] : risks;
}
