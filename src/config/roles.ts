// Any name is a role, so a slip in one would only keep apps off a cluster.
import { formatPath, type Path } from "../base/json.js";
import type { Position, Problem } from "../base/problem.js";
import { closest } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";

const KNOWN_ROLES = ["regional", "management"];

/** A line that names a role other than the known ones. */
export interface RoleMention {
  /** `role`, or an app's `where.role`. */
  readonly setting: string;
  readonly role: string;
  readonly at: Position;
}

export function roleMentions(clusters: readonly Cluster[]): RoleMention[] {
  const all = clusters.flatMap(({ settings, layers, at }) => {
    const mention = (path: Path, role: string | undefined): RoleMention[] =>
      role === undefined || KNOWN_ROLES.includes(role)
        ? []
        : [{ setting: formatPath(path), role, at: positionOf(layers, path) ?? at }];
    const wanted = Object.entries(settings.apps ?? {}).flatMap(([name, { where }]) =>
      mention(["apps", name, "where", "role"], where?.role),
    );
    return [...mention(["role"], settings.role), ...wanted];
  });
  return [...new Map(all.map((one) => [JSON.stringify(one), one])).values()];
}

/** `mentions` are those of the whole fleet. */
export function roleWarnings(mentions: readonly RoleMention[]): Problem[] {
  const roles = new Set(mentions.flatMap(({ setting, role }) => (setting === "role" ? [role] : [])));
  return mentions.flatMap(({ setting, role, at }): Problem[] => {
    if (setting !== "role" && roles.has(role)) return [];
    const likely = closest(role, setting === "role" ? KNOWN_ROLES : [...roles, ...KNOWN_ROLES]);
    if (likely === undefined || likely.startsWith(role)) return [];
    const message = `${setting} is "${role}", which is another role than "${likely}"`;
    return [{ severity: "warning", at, message, remedy: `Did you mean "${likely}"?` }];
  });
}
