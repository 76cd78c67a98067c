import { casesFor, configMap, CONTAINER, deployment, object, widgetCrd } from "./support.js";

const { raises, accepts } = casesFor("arn-invalid");

for (const [value, says] of [
  ["arn:aws:dynamodb:us-east-1:12345678901:table/t", "not 12 digits"],
  ["arn:aws:dynamodb:us-east-1:1.402433619e+09:table/t", "not 12 digits"],
  ["arn:aws:dynamodb:us-east-1:<no value>:table/t", "not 12 digits"],
  ["arn:aws:sqs::012345678901:queue", "no region"],
  ["arn:aws:sns:useast1:012345678901:topic", "for a region"],
  ["arn:aws:kms:us-east-1a:012345678901:key/k", "for a region"],
  ["arn:aws:dynamodb:us-gov-west-1:012345678901:table/t", "is in aws-us-gov"],
  ["arn:aws-cn:dynamodb:us-east-1:012345678901:table/t", "is in aws"],
  ["arn:aws-gov:iam::012345678901:role/r", "unknown partition"],
  ["arn::iam::012345678901:role/r", "unknown partition"],
  ["arn:amazon:sqs:us-east-1:012345678901:q", "unknown partition"],
  ["arn:aws:iam:::role/r", "no account"],
  ["arn:aws:iam:us-east-1:012345678901:role/r", "IAM is global"],
  ['{"Resource": ["arn:aws:s3:::logs", "arn:aws:sqs:us-east-1::q"]}', "no account"],
  ["https://sqs.us-east-1.amazonaws.com//queue", "no account"],
  ["https://sqs.us-east-1.amazonaws.com/4444/queue", "not 12 digits"],
  ["https://sqs..amazonaws.com/012345678901/queue", "no region"],
  ["https://sqs.cn-north-1.amazonaws.com/012345678901/queue", "wrong domain"],
]) {
  raises(value, configMap({ value }), "data.value", { says });
}

const BAD = "arn:aws:iam::123:role/agent";
raises("a flag's separate value", deployment({ args: ["--role", BAD] }), `${CONTAINER}.args[1]`);
raises(
  "an annotation",
  object("v1", "ServiceAccount", { metadata: { annotations: { "eks.amazonaws.com/role-arn": BAD } } }),
  'metadata.annotations["eks.amazonaws.com/role-arn"]',
);

for (const value of [
  "arn:aws:s3:::logs/*",
  "arn:aws:iam::aws:policy/ReadOnlyAccess",
  "arn:aws:sts::012345678901:assumed-role/r/s",
  "arn:aws:route53:::hostedzone/Z1",
  "arn:aws:ec2:us-east-1::image/ami-1",
  "arn:aws:apigateway:us-east-1:lambda:path/2015-03-31/functions",
  "arn:aws:sqs:*:*:queue",
  "arn:aws:sqs:$(REGION):$(ACCOUNT):queue",
  "arn:${Partition}:iam::${Account}:role/r",
  "arn:aws:iam::{{.account}}:role/r",
  "arn:aws:iam::<account>:role/r",
  "arn:aws-us-gov:sqs:us-gov-west-1:012345678901:queue",
  "arn:aws-iso-b:sqs:us-isob-east-1:012345678901:queue",
  "arn:minio:sqs::primary:webhook",
  "arn:minio:sqs:us-east-1:1:webhook",
  "arn:aws:iam::",
  "warn:aws:sqs:::retrying",
  "https://sqs.us-east-1.amazonaws.com/",
  "https://sqs.us-east-1.amazonaws.com/012345678901/prefix-",
  "https://sqs.cn-north-1.amazonaws.com.cn/012345678901/queue",
]) {
  accepts(value, configMap({ value }));
}
accepts("an example in a CRD", widgetCrd({ description: `Such as ${BAD}` }));
