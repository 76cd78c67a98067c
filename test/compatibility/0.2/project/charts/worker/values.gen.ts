// Generated from values.schema.json by `fleetc generate`. Do not edit.

export interface Values {
  image: string;
  replicas: number;
  queues: string[];
  /**
   * The container's requests and limits.
   */
  resources?: {
    requests?: {
      [k: string]: string | number;
    };
    limits?: {
      [k: string]: string | number;
    };
  };
}
