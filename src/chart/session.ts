/** One run of a chart's `build`. */
export interface Session {
  /**
   * - `references`: a `defineChart` or `defineConcreteChart` chart, for which helpers make references.
   * - `plain`: a `chart()` on one app's values. Its result is what the code means.
   * - `traced`: a `chart()` whose code is rewritten, on unknown values.
   */
  readonly mode: "references" | "plain" | "traced";
  readonly chart: { readonly name: string; readonly path: string };
  /** In a trace: whether searches and lookups lead back to the chart's own objects. */
 readonly followsCopies?: boolean;
 /** In a plain run. */
  readonly release?: { readonly Name: string; readonly Namespace: string };
}

let current: Session | undefined;

export const currentSession = () => current;

export const isTraced = () => current?.mode === "traced";

/** Whether values are ordinary JavaScript values, or behave as such. */
export const isOrdinary = () => current !== undefined && current.mode !== "references";

export function withSession<Result>(session: Session, run: () => Result): Result {
  const outer = current;
  current = session;
  try {
    return run();
  } finally {
    current = outer;
  }
}
