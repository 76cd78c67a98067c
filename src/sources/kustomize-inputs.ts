// What Kustomize can read. It loads a file only from the folder of the kustomization that names it, or below. So its
// inputs are the folders of a kustomization and of its bases, and what any of them fetches.
import { isAbsolute, posix } from "node:path";
import { attempt, errorCode } from "../base/errors.js";
import type { Folder } from "../base/folder.js";
import { isMap, stringsIn, type Json } from "../base/json.js";
import { readData } from "../base/yaml/read.js";
import { listOf } from "../kubernetes/fields.js";

export interface KustomizeInputs {
  /** Of each folder, by its real path. The kustomization's own comes first. */
  readonly digests: Map<string, string>;
  /** Whether it reads something that can change unseen, such as a remote base at a branch. */
  mayMove: boolean;
}

/** The name of a folder's kustomization, if it has one. */
export function kustomizationIn(root: Folder, path: string): string | undefined {
  return ["kustomization.yaml", "kustomization.yml", "Kustomization"].find((name) =>
    root.has(posix.join(path, name)),
  );
}

/** The fields whose items may be other kustomizations. Kustomize takes a field's name in any case. */
const BASES = /^(?:resources|bases|components|generators|transformers|validators)$/i;

/** Those of them whose files configure a plugin, which may name more files. */
const PLUGINS = /^(?:generators|transformers|validators)$/i;

/** The fields that name a file, which may be a URL. */
const FILES = /^(?:paths?|files|envs?|crds|configurations|patches|patchesStrategicMerge|targetFilePath)$/i;

const BY_COMMIT = /(?:[?&](?:ref|version)=|\/)(?:[\da-f]{40}|[\da-f]{64})(?:$|[&/])/;

export function findInputs(root: Folder, path: string): KustomizeInputs {
  const inputs: KustomizeInputs = { digests: new Map(), mayMove: false };
  const documentsIn = (file: string) => attempt([], () => readData(root.text(file), file));

  function noteUrls(documents: readonly Json[] | undefined): void {
    // What cannot be read here may name anything.
    if (documents === undefined) inputs.mayMove = true;
    for (const { text, path: way } of stringsIn(documents ?? [])) {
      const field = String(way.findLast((step) => typeof step === "string"));
      if (FILES.test(field) && /^(?:[^=\s]*=)?https?:/i.test(text) && !BY_COMMIT.test(text))
        inputs.mayMove = true;
    }
  }

  function visitItem(folder: string, item: string, isPlugin: boolean): void {
    const named = isAbsolute(item) ? item : posix.join(folder, item);
    const kind = root.kind(named);
    if (kind === "folder") visit(root.realPath(named) || ".", isPlugin);
    else if (kind === "file") noteUrls(isPlugin ? documentsIn(named) : []);
    // A plugin's configuration can stand in place of its file.
    else if (/:\s/.test(item)) noteUrls(attempt([], () => readData(item, named)));
    else if (!BY_COMMIT.test(item)) inputs.mayMove = true;
  }

  const visited = new Set<string>();
  function visit(folder: string, givesPlugins: boolean): void {
    const name = kustomizationIn(root, folder);
    if (name === undefined || visited.has(`${folder} ${String(givesPlugins)}`)) return;
    visited.add(`${folder} ${String(givesPlugins)}`);
    inputs.digests.set(folder, root.treeDigest(folder));
    const documents = documentsIn(posix.join(folder, name));
    noteUrls(documents);
    const fields = (documents ?? []).filter(isMap).flatMap((document) => Object.entries(document));
    for (const [field, items] of fields.filter(([key]) => BASES.test(key))) {
      for (const item of listOf(items)) {
        // Kustomize takes a number for a folder's name too.
        const text = typeof item === "string" ? item : JSON.stringify(item);
        visitItem(folder, text, givesPlugins || PLUGINS.test(field));
      }
    }
  }

  try {
    visit(root.realPath(path) || ".", false);
  } catch (thrown) {
    // A folder that cannot be listed matters only if Kustomize needs it, and then it says so.
    if (errorCode(thrown) === undefined) throw thrown;
    inputs.mayMove = true;
  }
  return inputs;
}
