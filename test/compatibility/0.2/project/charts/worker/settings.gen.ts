// Generated from settings.schema.json by `fleetc generate`. Do not edit.

export interface Settings {
  jobs?: {
    mostWorkers?: number;
  };
}

declare module "fleetc" {
  interface ChartSettings {
    "charts/worker": Settings;
  }
}
