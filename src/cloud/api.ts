export { awsArn, awsPartition, sqsQueueUrl, type AwsLocation } from "./aws-names.js";
export type { CloudDeclaration } from "./declaration.js";
