/** Each pod appends its ordinal to get its queue's name. */
export const statusQueuePrefix = (regionalCluster: string) => `${regionalCluster}-hyperfleet-operator-`;
