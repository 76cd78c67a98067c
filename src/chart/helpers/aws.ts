// How AWS spells things. Given unknown values these make template code, and given plain values, plain strings.
import { COMMERCIAL, PARTITIONS } from "../../terraform/aws.js";
import type { Operator } from "../expression.js";
import { goString } from "../helm/go-syntax.js";
import { onText } from "../operators/text.js";
import { pick } from "../props.js";
import { apply } from "../symbolic.js";
import { ASCII } from "../value-type.js";
import { text } from "./text.js";

export interface AwsLocation {
  readonly region: string;
  readonly account: string;
}

/** Looks a field of a partition up by the start of a region's name. */
function partitionField(field: "name" | "domain"): Operator {
  const others = PARTITIONS.filter((partition) => partition[field] !== COMMERCIAL[field]);
  const table = others.flatMap((partition) => [partition.regionPrefix, partition[field]]).map(goString);
  const prefix = goString(`^(${others.map(({ regionPrefix }) => regionPrefix).join("|")})`);
  const operator = onText(
    ASCII,
    (region) => (others.find(({ regionPrefix }) => region.startsWith(regionPrefix)) ?? COMMERCIAL)[field],
    (region) =>
      `regexFind ${prefix} ${region} | get (dict ${table.join(" ")}) | default ${goString(COMMERCIAL[field])}`,
  );
  return { ...operator, name: field === "name" ? "partition" : field };
}

const [PARTITION, DOMAIN] = [partitionField("name"), partitionField("domain")];

export function awsPartition(region: string): string {
  return apply(PARTITION, [region]) as string;
}

/** The ARN of a regional resource. */
export function awsArn(service: string, location: AwsLocation, resource: string): string {
  const { region, account } = pick(location, "region", "account");
  return text`arn:${awsPartition(region)}:${service}:${region}:${account}:${resource}`;
}

export function sqsQueueUrl(location: AwsLocation, queue: string): string {
  const { region, account } = pick(location, "region", "account");
  return text`https://sqs.${region}.${apply(DOMAIN, [region])}/${account}/${queue}`;
}
