export { awsArn, awsPartition, sqsQueueUrl, type AwsLocation } from "./aws-names.js";
export type { Cloud, CloudDeclaration, CloudResource, CloudStack } from "./declaration.js";
export { stableGuid } from "./guid.js";
export { iamPolicy, iamRole, podIdentity, type Statement } from "./iam.js";
