import { Folder } from "../base/folder.js";
import type { Bindings } from "./evaluate.js";

/** One run of a chart's `build`. */
export interface Session {
  /**
   * - `plain`: on one app's values. Its result is what the code means.
   * - `traced`: with rewritten code, on unknown values.
   */
  readonly mode: "plain" | "traced";
  readonly chart: { readonly name: string; readonly path: string; readonly root: Folder };
  /** A concrete chart has no Helm chart. */
  readonly isConcrete?: boolean;
  /** In a trace: whether searches and lookups lead back to the chart's own objects. */
  readonly followsCopies?: boolean;
  readonly chartInfo: Bindings["Chart"];
  /** In a run for one app. */
  readonly bindings?: Bindings;
}

let current: Session | undefined;

export const currentSession = () => current;

export const isTraced = () => current?.mode === "traced";

export function withSession<Result>(session: Session, run: () => Result): Result {
  const outer = current;
  current = session;
  try {
    return run();
  } finally {
    current = outer;
  }
}
