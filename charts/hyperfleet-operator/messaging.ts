// What the operator and kube-applier share: a build of either supports one kind of messaging.
import type * as f from "fleetc";

type Messaging = f.FleetFacts["aws"]["messaging"];

/** Annotations that note the messaging on a workload, so that `diff` reports a change of it. The pods do not restart for this. */
export function needsBuildFor(messaging: string | undefined): Record<string, string> {
  return messaging ? { "image-variant.fleetc.dev/aws.messaging": messaging } : {};
}

/** A value that adds a flag: its path, what it is set to, and the messaging whose builds take the flag. */
export type MessagingFlag = readonly [path: string, value: string | undefined, messaging: Messaging];

/** A finding for each flag that the cluster's build would exit on. */
export function unknownFlags(
  { name, cluster }: f.AppFacts,
  flags: readonly MessagingFlag[],
): Parameters<f.RuleContext["report"]>[1][] {
  const actual = cluster.aws.messaging;
  return flags
    .filter(([, value, messaging]) => value && messaging !== actual)
    .map(([path, , messaging]) => ({
      path,
      message: `${name}: ${path} adds a flag that only builds for ${messaging} take, and aws.messaging is ${actual}`,
      remedy: `Remove the value, or set aws.messaging: ${messaging}.`,
    }));
}
