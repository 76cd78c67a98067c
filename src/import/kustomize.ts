// Argo CD edits a kustomization before it builds it. An overlay in the project says the same.
import { appendFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import type { JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import { runProgram } from "../base/programs.js";
import { withScratchFolder } from "../base/scratch.js";
import { toJson } from "../base/yaml/node.js";
import { readDocument } from "../base/yaml/read.js";
import { writeYaml } from "../base/yaml/write.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { readObjects } from "../kubernetes/read/objects.js";
import { buildKustomization, kustomizationIn } from "../sources/kustomize.js";
import type { RepositoryPath } from "./checkout.js";
import { chartAt, inexpressible, type ImportedSource, type SourceContext } from "./source.js";

export async function importKustomization(
  source: JsonMap,
  root: string,
  place: RepositoryPath,
  context: SourceContext,
): Promise<ImportedSource> {
  const { checkout, application, at } = context;
  const options = mapOf(source.kustomize);
  const hasEdits = editsFor(options).length + listOf(options.patches).length > 0;
  // Also says so if Kustomize is missing.
  const plain = await buildKustomization(new Folder(root), place.path, at);
  const built = !hasEdits
    ? plain
    : await withScratchFolder(async (copy) => {
        cpSync(root, copy, {
          recursive: true,
          filter: (path) => ![".git", "node_modules", ".fleetc"].includes(basename(path)),
        });
        await edit(join(copy, place.path), options, context);
        return buildKustomization(new Folder(copy), place.path, at);
      });
  const render = once(() => Promise.resolve(readObjects(built, place.path).objects));
  if (!hasEdits) return { chart: chartAt(place, "kustomize", checkout), render };
  if (place.commit) throw inexpressible(at, "it edits a kustomization that is not in this checkout");

  const folder = `kustomize/${application}-${digestOf(JSON.stringify([place.path, options])).slice(0, 6)}`;
  const base = posix.relative(posix.join("/", checkout.projectPath, folder), `/${place.path}`);
  const overlay = await withScratchFolder(async (scratch) => {
    const file = join(scratch, "kustomization.yaml");
    writeFileSync(file, writeYaml({ resources: [base] }));
    await edit(scratch, { ...options, components: [] }, context);
    const components = listOf(options.components).map((path) => posix.join(base, textOf(path) ?? ""));
    if (components.length > 0) appendFileSync(file, writeYaml({ components }));
    return readFileSync(file, "utf8");
  });
  return {
    chart: { kustomize: `./${folder}` },
    files: new Map([[`${folder}/kustomization.yaml`, overlay]]),
    render,
  };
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
  if (options.commonAnnotationsEnvsubst)
    throw inexpressible(at, "its annotations read Argo CD's environment");
  for (const args of editsFor(options)) {
    const { code, stderr } = await runProgram("kustomize", args, { task: "kustomize edit", cwd });
    if (code !== 0)
      throw InputError.of(at, `Kustomize refuses its settings: ${stderr.trim()}`, "Correct the Application.");
  }
  if (listOf(options.patches).length === 0) return;
  const file = join(cwd, kustomizationIn(new Folder(cwd), ".") ?? "");
  const node = readDocument(file);
  const content = mapOf(node && toJson(node));
  writeFileSync(
    file,
    writeYaml({ ...content, patches: [...listOf(content.patches), ...listOf(options.patches)] }),
  );
}
