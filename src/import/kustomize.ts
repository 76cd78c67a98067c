// Argo CD edits a kustomization before it builds it. An overlay in the project says the same.
import { cpSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import { mapChildren, type Json, type JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import { runProgram } from "../base/programs.js";
import { withScratchFolder } from "../base/scratch.js";
import { readData, readText } from "../base/yaml/read.js";
import { writeYaml } from "../base/yaml/write.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { readObjects } from "../kubernetes/read/objects.js";
import { kustomizationIn } from "../sources/kustomize-inputs.js";
import { buildKustomization, kustomizeFailure } from "../sources/kustomize.js";
import { expandEnvironment } from "./environment.js";
import {
  chartAt,
  inexpressible,
  type ImportedSource,
  type SourceFolder,
  type SourceContext,
} from "./source.js";

export async function importKustomization(
  source: JsonMap,
  place: SourceFolder,
  context: SourceContext,
): Promise<ImportedSource> {
  const { checkout, application, at } = context;
  const { tree, path } = place;
  const options = optionsIn(source, place, context);
  const built = (text: string) => ({
    digest: digestOf(text),
    render: once(() => Promise.resolve(readObjects(text, path).objects)),
  });
  if (editsFor(options).length + listOf(options.patches).length === 0)
    return {
      chart: chartAt(place, "kustomize", checkout),
      ...built(await buildKustomization(tree.root, path, at)),
    };

  const text = await withScratchFolder(async (copy) => {
    const filter = (file: string) => ![".git", "node_modules", ".fleetc"].includes(basename(file));
    cpSync(tree.root.root, copy, { recursive: true, filter });
    await edit(join(copy, path), options, context);
    return buildKustomization(new Folder(copy), path, at);
  });
  const folder = `kustomize/${application.name}-${digestOf(JSON.stringify([path, tree.commit, options])).slice(0, 6)}`;
  const overlay = await overlayFor(options, place, posix.join(checkout.projectPath, folder), context);
  return {
    chart: { kustomize: `./${folder}` },
    files: new Map([[`${folder}/kustomization.yaml`, writeYaml(overlay)]]),
    ...built(text),
  };
}

/** A source's `kustomize`, with the build environment expanded and without the components that may be missing, and are. */
function optionsIn(source: JsonMap, { tree, path }: SourceFolder, context: SourceContext): JsonMap {
  const options = mapOf(source.kustomize);
  const expanded = (key: string) =>
    mapChildren(options[key] ?? null, (text) => expandEnvironment(textOf(text) ?? "", source, context));
  const isWanted = (component: Json) =>
    !options.ignoreMissingComponents || tree.root.has(posix.join(path, textOf(component) ?? ""));
  return {
    ...options,
    images: expanded("images"),
    commonLabels: expanded("commonLabels"),
    ...(options.commonAnnotationsEnvsubst && { commonAnnotations: expanded("commonAnnotations") }),
    components: listOf(options.components).filter(isWanted),
  };
}

function kustomizationAt(folder: string): { file: string; content: JsonMap } {
  const file = join(folder, kustomizationIn(new Folder(folder), ".") ?? "kustomization.yaml");
  return { file, content: mapOf(readData(readText(file), file)[0]) };
}

/** A kustomization for `folder` of the repository, which has the source's as its base. */
async function overlayFor(
  options: JsonMap,
  { tree, path }: SourceFolder,
  folder: string,
  context: SourceContext,
) {
  const { content: base } = kustomizationAt(tree.root.absolute(path));
  const address = (inner: string) => {
    const target = posix.join(path, inner);
    if (inner.includes("://")) return inner;
    const { commit } = tree;
    return commit
      ? `${commit.url}//${target}?ref=${commit.revision}`
      : posix.relative(`/${folder}`, `/${target}`);
  };

  // An edit replaces the base's own prefix or suffix, and an overlay would add to it.
  const repeated = ["namePrefix", "nameSuffix"].filter((key) => options[key] && base[key]);
  const replaced = repeated.find((key) => options[key] !== base[key]);
  if (replaced) {
    const remedy = "Commit the setting into a kustomization of its own, and point the Application at that.";
    throw inexpressible(
      context.at,
      `its ${replaced} replaces the one in ${path}, which no overlay can do`,
      remedy,
    );
  }

  const edited = await withScratchFolder(async (scratch) => {
    writeFileSync(join(scratch, "kustomization.yaml"), writeYaml({ resources: [address(".")] }));
    const rest = { ...options, components: [], ...Object.fromEntries(repeated.map((key) => [key, null])) };
    await edit(scratch, rest, context);
    return kustomizationAt(scratch).content;
  });
  const images = listOf(edited.images).map((image) => afterBase(mapOf(image), base));
  const components = listOf(options.components)
    .filter((component) => !listOf(base.components).some((one) => isDeepStrictEqual(one, component)))
    .map((component) => address(textOf(component) ?? ""));
  return { ...edited, ...(images.length > 0 && { images }), ...(components.length > 0 && { components }) };
}

/** An edit replaces the base's entry for an image. An overlay sees the image under the name that this entry gave it. */
function afterBase(image: JsonMap, base: JsonMap): JsonMap {
  const { newName } = mapOf(listOf(base.images).find((one) => mapOf(one).name === image.name));
  return newName ? { ...image, name: newName, newName: image.newName ?? image.name ?? "" } : image;
}

/** The arguments of each `kustomize edit` that Argo CD runs. */
function editsFor(options: JsonMap): string[][] {
  const texts = (key: string) => [options[key]].flat().flatMap((one) => textOf(one) || []);
  const pairs = (key: string) =>
    Object.entries(mapOf(options[key])).map(([name, value]) => `${name}:${textOf(value) ?? ""}`);
  const flag = (key: string, name: string) => (options[key] ? [name] : []);
  const replicas = listOf(options.replicas)
    .map(mapOf)
    .map(({ name, count }) => `${textOf(name) ?? ""}=${textOf(count) ?? JSON.stringify(count)}`);
  const labelFlags = [
    ...flag("forceCommonLabels", "--force"),
    ...flag("labelWithoutSelector", "--without-selector"),
    ...flag("labelIncludeTemplates", "--include-templates"),
  ];
  const edits: [string[], string[]][] = [
    [["set", "nameprefix"], texts("namePrefix")],
    [["set", "namesuffix"], texts("nameSuffix")],
    [["set", "image"], texts("images")],
    [["set", "replicas"], replicas],
    [["add", "label", ...labelFlags], pairs("commonLabels")],
    [["add", "annotation", ...flag("forceCommonAnnotations", "--force")], pairs("commonAnnotations")],
    [["set", "namespace"], texts("namespace")],
    [["add", "component"], texts("components")],
  ];
  return edits.flatMap(([verb, values]) => (values.length > 0 ? [["edit", ...verb, "--", ...values]] : []));
}

async function edit(cwd: string, options: JsonMap, { at }: SourceContext): Promise<void> {
  for (const args of editsFor(options)) {
    const { code, stderr } = await runProgram("kustomize", args, { task: "kustomize edit", cwd }).catch(
      (thrown: unknown) => {
        throw kustomizeFailure(thrown, "it", at);
      },
    );
    if (code !== 0)
      throw InputError.of(at, `Kustomize refuses its settings: ${stderr.trim()}`, "Correct the Application.");
  }
  if (listOf(options.patches).length === 0) return;
  const { file, content } = kustomizationAt(cwd);
  writeFileSync(
    file,
    writeYaml({ ...content, patches: [...listOf(content.patches), ...listOf(options.patches)] }),
  );
}
