import { readdirSync, readFileSync, statSync } from "node:fs";

/** A tree of text files, by path with `/` between its parts. */
export type Files = ReadonlyMap<string, string>;

/** The paths of everything but folders below `root`. None when it does not exist. */
export function listFiles(root: string): string[] {
  const found: string[] = [];
  const visit = (prefix: string) => {
    for (const item of readdirSync(`${root}/${prefix}`, { withFileTypes: true })) {
      if (item.isDirectory()) visit(`${prefix}${item.name}/`);
      else found.push(prefix + item.name);
    }
  };
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) visit("");
  return found;
}

/** A file's text, or undefined if it cannot be read. */
export function readIfPossible(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
