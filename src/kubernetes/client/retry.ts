import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "./errors.js";

const INTERVAL = 500;
/** Just over the 30 s that a server gives an admission webhook, so that the server's own verdict arrives. */
export const LONGEST_ATTEMPT = 35_000;

export interface RetryOptions {
  readonly milliseconds: number;
  /** A throttled request is always repeated. */
  readonly canHeal: (failure: ApiError) => boolean;
  /** Called with each failure that another attempt will follow. */
  readonly onWait?: (failure: ApiError) => void;
}

/** Repeats a step until it succeeds, fails for good or runs out of time. Throws the ApiError that stopped it. */
export async function retry<Result>(
  step: (signal: AbortSignal) => Promise<Result>,
  { milliseconds, canHeal, onWait }: RetryOptions,
): Promise<Result> {
  const deadline = performance.now() + milliseconds;
  const left = () => Math.max(0, Math.ceil(deadline - performance.now()));
  let earlier: ApiError | undefined;
  for (;;) {
    const signal = AbortSignal.timeout(Math.min(left(), LONGEST_ATTEMPT));
    try {
      return await step(signal);
    } catch (thrown) {
      if (!(thrown instanceof ApiError) || (thrown.kind !== "throttled" && !canHeal(thrown))) throw thrown;
      const pause = Math.max(INTERVAL, thrown.retryAfter ?? 0);
      // An attempt that the deadline cut short says less about the cause than the one before it.
      if (left() <= pause) throw signal.aborted ? (earlier ?? thrown) : thrown;
      onWait?.((earlier = thrown));
      await sleep(pause);
    }
  }
}
