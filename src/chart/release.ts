import { ChartError } from "../model/chart-error.js";
import type { Variable } from "./expression.js";
import { currentSession } from "./session.js";
import { reference } from "./symbolic.js";
import { state } from "./trace/state.js";
import { ASCII, KIND, NEVER } from "./value-type.js";

const RELEASE: Variable = {
  node: "variable",
  name: "Release",
  type: { kinds: KIND.map, fields: { Name: ASCII, Namespace: ASCII }, rest: NEVER },
};

function field(key: "Name" | "Namespace"): string {
  const session = currentSession();
  // Only the rewritten code of a chart() has a site.
  if (!session && state.site)
    throw new ChartError(
      "release is read outside build(), where there is no release yet",
      "Read it inside build(), or in a function that build() calls.",
    );
  const schema = { type: "string", minLength: 1 };
  return (
    (session?.mode === "plain" ? session.bindings?.Release[key] : undefined) ??
    (reference<string>({ node: "member", of: RELEASE, key, schema }) as string)
  );
}

/** The app's name and namespace, which Helm calls the release's. */
export const release: { readonly name: string; readonly namespace: string } = {
  get name() {
    return field("Name");
  },
  get namespace() {
    return field("Namespace");
  },
};
