/** A type of resource whose name must be unique. */
export interface Kind {
  readonly noun: string;
  readonly longestName: number;
  /** The service in its ARN, and what comes before the name. */
  readonly arn?: readonly [string, string];
}

export const ROLE = "aws_iam_role";
export const TABLE = "aws_dynamodb_table";
export const QUEUE = "aws_sqs_queue";
export const PIPE = "aws_pipes_pipe";
export const ASSOCIATION = "aws_eks_pod_identity_association";
export const CONTAINER = "azurerm_cosmosdb_sql_container";
export const ASSIGNMENT = "azurerm_cosmosdb_sql_role_assignment";

export const KINDS = new Map<string, Kind>([
  [ROLE, { noun: "IAM role", longestName: 64, arn: ["iam", "role/"] }],
  ["aws_iam_policy", { noun: "IAM policy", longestName: 128, arn: ["iam", "policy/"] }],
  [TABLE, { noun: "table", longestName: 255, arn: ["dynamodb", "table/"] }],
  [QUEUE, { noun: "queue", longestName: 80, arn: ["sqs", ""] }],
  ["aws_sns_topic", { noun: "topic", longestName: 256, arn: ["sns", ""] }],
  [PIPE, { noun: "pipe", longestName: 64, arn: ["pipes", "pipe/"] }],
  ["aws_kms_alias", { noun: "key alias", longestName: 256, arn: ["kms", ""] }],
  [ASSOCIATION, { noun: "Pod Identity association", longestName: Infinity }],
  [CONTAINER, { noun: "container", longestName: 255 }],
  [ASSIGNMENT, { noun: "role assignment", longestName: 36 }],
]);
