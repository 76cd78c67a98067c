// In a dist/ with `output.shareCrds`, an app's folder is linted with the CRDs that its Application also reads.
import { existsSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { readIfPossible } from "../../base/files.js";
import { Folder } from "../../base/folder.js";
import { entry } from "../../base/memo.js";
import { findFiles } from "../../kubernetes/read/files.js";
import { readInputs, type Inputs } from "../../kubernetes/read/inputs.js";
import { MARKER, paths } from "../../model/layout.js";
import { crdsListedIn } from "../../model/shared-crds.js";

export function withSharedCrds(inputs: Inputs, named: readonly string[], base: Folder): Inputs["entries"] {
  const isOutput = (folder: string) =>
    existsSync(join(folder, MARKER.path)) && existsSync(join(folder, paths.sharedCrds));
  const read = new Map<string, Inputs["entries"]>();
  const folders = new Set(findFiles(named, base, []).map(({ path }) => resolve(path, "..")));
  const added = [...folders].flatMap((folder) => {
    const root = resolve(folder, "../../../../..");
    const [top, ...id] = relative(root, folder).split(sep);
    if (top !== "clusters" || !isOutput(root)) return [];
    return crdsListedIn(readIfPossible(`${join(root, "apps", ...id)}.yaml`) ?? "").flatMap((name) => {
      const file = join(root, paths.sharedCrds, name);
      const entries = entry(read, file, () =>
        existsSync(file) ? readInputs([relative(base.root, file)], base).entries : [],
      );
      return entries.map(({ object, origin }) => ({ object, origin: { ...origin, folder } }));
    });
  });

  // Two versions of a CRD stand side by side there, so one that no linted app reads is checked by itself.
  const rest = inputs.entries.flatMap(({ object, origin }) => {
    const file = base.absolute(origin.name);
    if (read.has(file)) return [];
    const isShared = origin.folder.endsWith(sep + paths.sharedCrds) && isOutput(resolve(origin.folder, ".."));
    return [{ object, origin: isShared ? { ...origin, folder: file } : origin }];
  });
  return [...added, ...rest];
}
