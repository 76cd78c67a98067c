import { isMap, type Json, type JsonMap, type Path } from "../base/json.js";

/** A value that no layer splits further. `fallback` is what it comes to when no layer sets it. */
export interface Leaf {
  readonly path: Path;
  readonly value: Json;
  readonly fallback?: Json;
  /** Set on a value that overrides one in a file of values. */
  readonly isOverFile?: boolean;
}

/** The leaves of a map that stands at `path`. An empty map within it is a leaf. */
export function leavesIn(map: JsonMap, path: Path): Leaf[] {
  return Object.entries(map).flatMap(([key, value]) =>
    isMap(value) && Object.keys(value).length > 0
      ? leavesIn(value, [...path, key])
      : [{ path: [...path, key], value }],
  );
}

/** Whether a path leads into the `values` of an app or a preset. */
export function isInValues([section, , key]: Path): boolean {
  return (section === "apps" || section === "presets") && key === "values";
}
