/** Each pod appends its ordinal to get its queue's name. */
export const statusQueuePrefix = (regionalCluster: string) => `${regionalCluster}-hyperfleet-operator-`;

export const statusQueues = (regionalCluster: string, replicas: number) =>
  Array.from({ length: replicas }, (_, ordinal) => `${statusQueuePrefix(regionalCluster)}${ordinal}`);

export const operatorRole = (regionalCluster: string) => `${regionalCluster}-hyperfleet-operator`;

/** The kinds of desire. Each has a specs table and a status table for each management cluster. */
export const DESIRES = ["applydesires", "readdesires"] as const;

export type Desire = (typeof DESIRES)[number];

export const statusTopic = (managementCluster: string, desire: Desire) =>
  `${managementCluster}-status-${desire}`;
