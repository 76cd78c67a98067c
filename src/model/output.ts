import { isSameFile, someFiles, type Files } from "../base/files.js";
import { entry, groupBy } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { isSyncAid, MARKER, STACKS_GITIGNORE, scopeOf, type Scope } from "./layout.js";
import { withCrdsInPlace } from "./shared-crds.js";

/** One side of a comparison. */
export interface Output {
  readonly files: Files;
  /** By `keyOf`. */
  readonly scopes: ReadonlyMap<string, ScopeFiles>;
  readonly byTarget: ReadonlyMap<string, readonly ScopeFiles[]>;
}

interface ScopeFiles extends Scope {
  readonly paths: readonly string[];
}

export interface Sides {
  readonly before: Output;
  readonly after: Output;
}

function keyOf({ area, target, app }: Scope): string {
  return `${area}\0${app}\0${target}`;
}

export function indexOutput(stored: Files): Output {
  const files = withCrdsInPlace(someFiles(stored, (path) => !isSyncAid(path)));
  const scopes = new Map<string, Scope & { paths: string[] }>();
  for (const path of [...files.keys()].sort(compareText)) {
    if (path === MARKER.path || path === STACKS_GITIGNORE.path) continue;
    const scope = scopeOf(path);
    entry(scopes, keyOf(scope), () => ({ ...scope, paths: [] })).paths.push(path);
  }
  return { files, scopes, byTarget: groupBy(scopes.values(), ({ target }) => target) };
}

export function pathsIn({ scopes }: Output, scope: Scope): readonly string[] {
  return scopes.get(keyOf(scope))?.paths ?? [];
}

/** The files of a scope that the other side lacks, or has with other bytes. No other file needs parsing. */
export function pathsNotIn(output: Output, other: Output, scope: Scope): string[] {
  return pathsIn(output, scope).filter((path) => !isSameFile(output.files, other.files, path));
}

export function differs({ before, after }: Sides, scope: Scope): boolean {
  return pathsNotIn(before, after, scope).length + pathsNotIn(after, before, scope).length > 0;
}

export function scopesOfEither({ before, after }: Sides): Scope[] {
  const scopes = new Map([...before.scopes, ...after.scopes]);
  return [...scopes.values()].map(({ area, target, app }) => ({ area, target, app }));
}
