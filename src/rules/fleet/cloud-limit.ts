import { positionOf } from "../../config/layer.js";
import type { CompiledFleet, FleetFlaw, FleetRule } from "../fleet-rule.js";
import { count } from "../../data/text.js";
import { created, flawIn, nameOf } from "./cloud/inventory.js";
import { KINDS, PIPE } from "./cloud/kinds.js";
import { policyFlaws } from "./cloud/policy-limits.js";
import { crowdedStreams } from "./cloud/stream-readers.js";

export const cloudLimit: FleetRule = {
  id: "cloud-limit",
  severity: "error",
  summary:
    "A name or a policy passes the cloud's limit, a stream has more than two readers, an action is invalid in its policy, or the region lacks a service.",
  reason: "The apply fails halfway through, or DynamoDB throttles the stream's readers.",
  remedy: "Shorten the name, or the policy.",

  checkFleet: (fleet) => [
    ...longNames(fleet),
    ...missingServices(fleet),
    ...policyFlaws(fleet),
    ...crowdedStreams(fleet),
  ],
};

/** One cluster's name is in many, so each app is told only of the name that is furthest over. */
function longNames(fleet: CompiledFleet): FleetFlaw[] {
  const worst = new Map<object, { excess: number; flaw: FleetFlaw }>();
  for (const [type, { noun, longestName }] of KINDS) {
    for (const resource of created(fleet, type)) {
      const name = nameOf(resource);
      const excess = name.length - longestName;
      const { app } = resource.scope.stack;
      if (excess <= (worst.get(app)?.excess ?? 0)) continue;
      const message = `the name of the ${noun} ${name} has ${name.length} characters, and the limit is ${longestName}`;
      const part = name.includes(app.cluster.name) ? "the cluster's name" : "it";
      worst.set(app, {
        excess,
        flaw: flawIn(resource.scope, message, `Shorten ${part} by ${count(excess, "character")}.`),
      });
    }
  }
  return [...worst.values()].map(({ flaw }) => flaw);
}

function* missingServices(fleet: CompiledFleet): Generator<FleetFlaw> {
  for (const scope of new Set(created(fleet, PIPE).map((pipe) => pipe.scope))) {
    const { region, layers, settings } = scope.stack.app.cluster;
    if (!region.startsWith("us-gov-")) continue;
    const absent = `EventBridge Pipes, which GovCloud (${region}) does not have`;
    if (settings.aws.messaging === "sqs") {
      const flaw = flawIn(
        scope,
        `aws.messaging is sqs, and that needs ${absent}`,
        "Set aws.messaging: streams for this region.",
      );
      yield { ...flaw, at: positionOf(layers, ["aws", "messaging"]) };
    } else {
      yield flawIn(scope, `${scope.stack.name} uses ${absent}`, "Keep the app out of this region.");
    }
  }
}
