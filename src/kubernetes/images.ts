import { isList, isMap, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, byText } from "../base/memo.js";
import { isBuiltInGroup } from "./catalog.js";
import { itemsOf, mapOf, namesOf, textOf } from "./fields.js";
import { groupOf } from "./manifest.js";
import { podOf } from "./pods.js";

export interface ImageName {
  /** With its registry, and without tag or digest. */
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

export interface Image extends ImageName {
  readonly reference: string;
  readonly path: Path;
  /** Absent for an image volume. */
  readonly container?: string;
  /** Found by its field's name in a custom resource, whose operator may run something else. */
  readonly custom?: true;
}

export const parseImage = byText((reference): ImageName => {
  const [name = "", digest] = reference.split("@");
  // A colon before the last slash belongs to the registry's port.
  const colon = name.indexOf(":", name.lastIndexOf("/") + 1);
  if (colon < 0) return { repository: name, digest };
  return { repository: name.slice(0, colon), tag: name.slice(colon + 1), digest };
});

export const imagesOf = byIdentity((object: JsonMap): Image[] => {
  const pod = podOf(object);
  if (pod === undefined) return [];
  const images: Image[] = [];
  const add = (reference: string | undefined, path: Path, container?: string) => {
    // Istio's injector replaces "auto", and OpenShift's triggers fill in a blank.
    if (reference?.trim() && reference !== "auto") {
      const { repository, tag, digest } = parseImage(reference);
      images.push({ repository, tag, digest, reference, path, container });
    }
  };
  for (const { value, path, name } of pod.containers) add(textOf(value.image), [...path, "image"], name);
  for (const { value, path } of itemsOf(pod.spec, "volumes")) {
    add(textOf(mapOf(value.image).reference), [...path, "image", "reference"]);
  }
  return images;
});

const IMAGE_FIELD = /^image(?:Name)?$|[a-z]Image$/;
const REFERENCE = /^[\w.-]+(?::\d+)?(?:\/[\w.-]+)*(?::[\w.-]*)?(?:@\w+:\w*)?$/;
/** A machine's image, such as `ami-0abc` or `projects/x/images/y`, has neither a registry nor a tag. */
const HAS_REGISTRY_OR_TAG = /^[^/]*\.[^/]*\/|[:@]/;
/** Kinds that hold another tool's input, or rules about images. */
const ONLY_MENTION =
  /^Application(?:Set)?\.argoproj\.io$|\.(?:toolkit\.fluxcd\.io|kyverno\.io|gatekeeper\.sh|helm\.cattle\.io|policy\.sigstore\.dev)$/;

/** The images that a custom resource gives its operator, such as a Prometheus's `spec.image` and sidecars. */
const customImagesOf = byIdentity((object: JsonMap): Image[] => {
  const { type } = namesOf(object);
  if (podOf(object) || isBuiltInGroup(groupOf(textOf(object.apiVersion) ?? "")) || ONLY_MENTION.test(type))
    return [];
  const images: Image[] = [];
  const visit = (value: Json | undefined, path: Path) => {
    if (isList(value)) value.forEach((item, index) => visit(item, [...path, index]));
    if (!isMap(value)) return;
    const container = /containers$/i.test(String(path.at(-2))) ? textOf(value.name) : undefined;
    for (const [key, child] of Object.entries(value)) {
      if (typeof child === "object") visit(child, [...path, key]);
      if (typeof child !== "string" || !IMAGE_FIELD.test(key) || !REFERENCE.test(child)) continue;
      if (container === undefined && !HAS_REGISTRY_OR_TAG.test(child)) continue;
      const reference = completed(child, value);
      images.push({ ...parseImage(reference), reference, path: [...path, key], container, custom: true });
    }
  };
  visit(object.spec, ["spec"]);
  return images;
});

/** Operators take the tag of a bare image from a field beside it. */
function completed(image: string, { tag, version, sha }: JsonMap): string {
  const { tag: own, digest } = parseImage(image);
  if (own !== undefined || digest !== undefined) return image;
  if (typeof sha === "string" && sha !== "") return `${image}@sha256:${sha}`;
  const beside = textOf(tag) ?? textOf(version);
  return beside ? `${image}:${beside}` : image;
}

/** Those of a workload's pod, or of a custom resource. */
export function allImagesOf(object: JsonMap): readonly Image[] {
  return podOf(object) ? imagesOf(object) : customImagesOf(object);
}

/** As a container runtime reads a name: a first part that is no host name means Docker Hub. */
export function withRegistry(name: string): string {
  const [first = "", ...rest] = name.split("/");
  const isHost = /[.:]/.test(first) || first === "localhost";
  const host = isHost ? first.toLowerCase().replace(/^index\.docker\.io$/, "docker.io") : "docker.io";
  return [host, ...(isHost ? rest : [first, ...rest])].join("/");
}

/** An image's repository, with its registry. A name of one part is never a host. */
export function fullRepositoryOf({ repository }: ImageName): string {
  return withRegistry(repository.includes("/") ? repository : `docker.io/${repository}`);
}

export function registryOf(image: ImageName): string {
  return fullRepositoryOf(image).replace(/\/.*/, "");
}
