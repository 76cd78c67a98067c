import type { Expression, Variable } from "./expression.js";
import { reference } from "./symbolic.js";
import type { Ref } from "./types.js";

const RELEASE: Variable = { node: "variable", name: "Release", schema: { type: "object" } };

function field(key: string): Ref<string> {
  const schema = { type: "string", minLength: 1 };
  const member: Expression = { node: "member", of: RELEASE, key, schema, required: true };
  return reference(member);
}

/** The app's name and namespace, which Helm calls the release's. */
export const release = { name: field("Name"), namespace: field("Namespace") } as const;
