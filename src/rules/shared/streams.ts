// AWS's limits on a table's stream, for the stacks of any chart.
import { groupBy } from "../../base/memo.js";
import type { Finding } from "../../model/finding.js";
import type { Fleet } from "../../model/fleet.js";
import {
  arnOf,
  created,
  describeResource,
  nameOf,
  PIPE,
  TABLE,
  type Created,
} from "../../terraform/inventory.js";
import { oneOrMany, policyOf } from "../../terraform/policy.js";
import type { OnCluster } from "../rule.js";
import { findingIn } from "./stacks.js";

export function* streamFindings(fleet: Fleet): Generator<Finding<OnCluster>> {
  for (const resource of created(fleet, "aws_dynamodb_resource_policy")) yield* invalidActions(resource);
  yield* crowdedStreams(fleet);
}

/** The pipes, by the ARN of the table whose stream they read. */
export function pipesByTable(fleet: Fleet): Map<string, Created[]> {
  return groupBy(created(fleet, PIPE), ({ scope, args }) =>
    scope.read(args.source).replace(/\/stream\/.*/, ""),
  );
}

const MOST_READERS = 2;

/** Only a chart knows how many of its pods read a stream, so this counts the pipes alone. */
function* crowdedStreams(fleet: Fleet): Generator<Finding<OnCluster>> {
  const pipesOn = pipesByTable(fleet);
  for (const table of pipesOn.size > 0 ? created(fleet, TABLE) : []) {
    const readers = pipesOn.get(arnOf(table))?.length ?? 0;
    if (readers <= MOST_READERS) continue;
    const message = `the stream of ${nameOf(table)} has ${readers} readers, and a stream takes at most ${MOST_READERS}`;
    yield findingIn(table.scope, message, "Have one pipe read it, and fan out from a topic.");
  }
}

const INVALID_IN = {
  table: /^dynamodb:(?:ListStreams|DescribeStream|GetRecords|GetShardIterator)$/i,
  stream: /^dynamodb:(?:ListStreams|Scan|Query|\w+Item|\w+Table)$/i,
};

function* invalidActions(resource: Created): Generator<Finding<OnCluster>> {
  const { scope, args } = resource;
  const target = scope.read(args.resource_arn).includes("/stream/") ? "stream" : "table";
  for (const { Action } of policyOf(scope, args.policy).statements) {
    for (const action of oneOrMany(Action)) {
      if (typeof action !== "string" || !INVALID_IN[target].test(action)) continue;
      yield findingIn(
        scope,
        `${describeResource(resource)} has ${action}, which is invalid in a ${target}'s policy`,
        "A table and its stream each take their own actions, in a policy of their own. ListStreams goes in the role's policy.",
      );
    }
  }
}
