// How AWS spells things. Given references these make template code, and given plain values, plain strings.
import { when } from "../chart/helpers/logic.js";
import { startsWith, text } from "../chart/helpers/text.js";
import { constant } from "../chart/symbolic.js";
import type { Input, Ref } from "../chart/types.js";
import { entry } from "../data/memo.js";

export interface AwsLocation {
  readonly region: Input<string>;
  readonly account: Input<string>;
}

export function awsPartition(region: Input<string>): Ref<string> {
  return when(startsWith(region, "us-gov-"), "aws-us-gov", when(startsWith(region, "cn-"), "aws-cn", "aws"));
}

/** The ARN of a regional resource. */
export function awsArn(
  service: string,
  { region, account }: AwsLocation,
  resource: Input<string>,
): Ref<string> {
  return text`arn:${awsPartition(region)}:${service}:${region}:${account}:${resource}`;
}

export function sqsQueueUrl({ region, account }: AwsLocation, queue: Input<string>): Ref<string> {
  const domain = when(startsWith(region, "cn-"), "amazonaws.com.cn", "amazonaws.com");
  return text`https://sqs.${region}.${domain}/${account}/${queue}`;
}

const partitions = new Map<string, string>();

/** `awsArn` for plain text, and for IAM too, which has no region. */
export function arnsIn(region: string, account: string): (service: string, resource: string) => string {
  const partition = entry(partitions, region, () => constant(awsPartition(region)));
  return (service, resource) =>
    `arn:${partition}:${service}:${service === "iam" ? "" : region}:${account}:${resource}`;
}
