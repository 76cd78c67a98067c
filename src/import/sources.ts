// Reads each source of an Application from the commit that its status names.
import { isPinned, shortRevision } from "../argocd/revisions.js";
import { InputError } from "../base/errors.js";
import { isMap, valueAt, type JsonMap } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { isRange, repositoryPath, type Revision } from "./checkout.js";
import type { ExportedApplication } from "./export.js";
import { importChartFolder, importRemoteChart } from "./helm.js";
import { importKustomization } from "./kustomize.js";
import {
  importDirectory,
  inexpressible,
  inspect,
  type ImportedSource,
  type SourceFolder,
  type SourceContext,
} from "./source.js";
import { sourceStatus, type SourceStatus } from "./status.js";

export type Tools = Pick<SourceContext, "checkout" | "fetcher">;

/** A hydrator commits what its dry source renders, as fleetc will. So the dry source is what the team edits. */
export function sourcesOf({ source, sources, sourceHydrator }: JsonMap): JsonMap[] {
  if (isMap(sourceHydrator)) return [mapOf(sourceHydrator.drySource)];
  return (listOf(sources).length > 0 ? listOf(sources) : [source]).filter(isMap);
}

export function destinationNamespace({ spec }: ExportedApplication): string {
  return textOf(valueAt(spec, ["destination", "namespace"])) || "default";
}

/** Throws for one that config cannot express. */
export async function importSources(
  application: ExportedApplication,
  tools: Tools,
  warn: SourceContext["warn"],
): Promise<ImportedSource[]> {
  const { spec, locate } = application;
  const all = sourcesOf(spec).map((written, index) => {
    const field = spec.sourceHydrator
      ? ["sourceHydrator"]
      : listOf(spec.sources).length > 0
        ? ["sources", index]
        : ["source"];
    return { written, status: sourceStatus(application, index), at: locate(["spec", ...field]) };
  });
  for (const { written, status, at } of all) checkSource(written, status, at, warn);
  const open = ({ written, status, at }: (typeof all)[number]) =>
    tools.checkout.open(
      textOf(written.repoURL) ?? "",
      textOf(written.targetRevision) || "HEAD",
      status.revision,
      at,
    );
  const openRef = async (ref: string) => {
    const lender = all.find(({ written }) => ref !== "" && written.ref === ref);
    return lender && open(lender);
  };

  const found = await Promise.all(
    all.map(async (source) => {
      const { written, status, at } = source;
      const context = {
        ...tools,
        application,
        namespace: destinationNamespace(application),
        openRef,
        warn,
        at,
      };
      if (written.chart || textOf(written.repoURL)?.startsWith("oci://"))
        return [await importRemoteChart(written, { ...context, revision: status.revision })];
      // Such a source only lends its files to others.
      if (!written.path && written.ref) return [];
      const revision = await open(source);
      return [await importFolder(written, revision, status, { ...context, revision: revision.id })];
    }),
  );
  if (found.flat().length > 0) return found.flat();
  throw InputError.of(locate(["spec"]), "it has no source with a path or a chart", "Export it again.");
}

const PLUGINS = "fleetc does not run Argo CD's plugins";

function checkSource(
  written: JsonMap,
  status: SourceStatus,
  at: Position,
  warn: SourceContext["warn"],
): void {
  const { comparedTo, revision, deployed, tool } = status;
  const url = textOf(written.repoURL) ?? "";
  if (written.plugin || tool === "Plugin") throw inexpressible(at, PLUGINS);
  if (url === "") throw InputError.of(at, "its source has no repoURL", "Export it again.");
  if (/^https?:\/\/[^/]*@/.test(url))
    throw inexpressible(at, "its repoURL holds credentials", "Take them out of the URL.");
  const changed = ["repoURL", "targetRevision"].find(
    (key) => comparedTo && (comparedTo[key] || "") !== (written[key] || ""),
  );
  if (changed)
    throw InputError.of(
      at,
      `its status is for another ${changed} than its spec has`,
      "Refresh it, and export it again.",
    );
  if (revision && deployed && revision !== deployed && status.isOutOfSync)
    warn(
      `last synced ${shortRevision(deployed)}, and is imported at ${shortRevision(revision)}, which it has yet to sync`,
      "Sync it and export it again, or expect those changes at the first sync after the switch.",
    );
}

/** The entry names the checkout's folder if that gives what the commit does, and otherwise the commit. */
async function importFolder(
  written: JsonMap,
  revision: Revision,
  status: SourceStatus,
  context: SourceContext,
): Promise<ImportedSource> {
  const { checkout, at, warn } = context;
  const path = repositoryPath(textOf(written.path) ?? ".", at);
  const { source, tool } = inspect(written, { tree: revision.tree, path }, context);
  if (tool === "plugin") throw inexpressible(at, PLUGINS);
  if (status.tool !== undefined && status.tool.toLowerCase() !== tool)
    throw inexpressible(
      at,
      `its status has the sourceType ${status.tool}, but ${path} is a source for ${tool}`,
    );

  const importAt = async (place: SourceFolder) => {
    if (tool === "helm") return importChartFolder(source, place, context, revision);
    return (tool === "kustomize" ? importKustomization : importDirectory)(source, place, context);
  };
  const running = await importAt({ tree: revision.tree, path });
  if (!revision.isOwn) return running;
  const { commit } = revision.tree;
  const local = commit ? await ifPossible({ tree: checkout.working, path }, importAt) : running;

  const target = textOf(written.targetRevision) ?? "";
  if (local?.digest === running.digest) {
    if (isPinned(target) || isRange(target))
      warn(
        `is pinned to ${shortRevision(target)}, where ${path} is as in your checkout, so its entry names the folder`,
        "Later edits to the folder will reach it. To hold them back, pin the app: see docs/promoting.md.",
      );
    return { ...local, render: (capabilities) => running.render(capabilities) };
  }
  if (!isPinned(target))
    warn(
      `runs the commit ${shortRevision(revision.id ?? "")}, where ${path} is not as in your checkout, so its entry names that commit`,
      "Later edits to the folder will not reach it. To follow them, import again in a clean checkout of that commit.",
    );
  return running;
}

/** The checkout's version of a folder may be gone, or broken. */
async function ifPossible(place: SourceFolder, importAt: (place: SourceFolder) => Promise<ImportedSource>) {
  if (place.tree.root.kind(place.path) !== "folder") return undefined;
  return importAt(place).catch((thrown: unknown) => {
    if (thrown instanceof InputError) return undefined;
    throw thrown;
  });
}
