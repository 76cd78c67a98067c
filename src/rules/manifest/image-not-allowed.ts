import { own } from "../../base/json.js";
import { byIdentity, byText } from "../../base/memo.js";
import { listSome } from "../../base/text.js";
import { textOf } from "../../kubernetes/fields.js";
import {
  allImagesOf,
  fullRepositoryOf,
  parseImage,
  withRegistry,
  type ImageName,
} from "../../kubernetes/images.js";
import { podOf } from "../../kubernetes/pods.js";
import type { ManifestRule } from "../rule.js";

const SOURCE_PREFIX = "source.fleetc.dev/";

/** Docker Hub keeps `nginx` at `library/nginx`. */
const official = (name: string) => name.replace(/^docker\.io\/([^/]+)$/, "docker.io/library/$1");

function allows(entry: string, image: ImageName): boolean {
  const repository = official(fullRepositoryOf(image));
  // The colon of a bare `registry:5000` starts a port, not a tag.
  const {
    repository: name,
    tag,
    digest,
  } = /^[^/]+:\d+$/.test(entry) ? parseImage(`${entry}/`) : parseImage(entry);
  if ((tag !== undefined && tag !== image.tag) || (digest !== undefined && digest !== image.digest))
    return false;
  const prefix = withRegistry(name).replace(/\/$/, "");
  if (repository.startsWith(`${prefix}/`)) return !repository.includes("/../");
  return !name.endsWith("/") && repository === official(prefix);
}

const allowedBy = byIdentity((allow: readonly string[]) =>
  byText((reference) => allow.some((entry) => allows(entry, parseImage(reference)))),
);

export const imageNotAllowed: ManifestRule = {
  id: "image-not-allowed",
  severity: "error",
  isStandard: true,
  isChosenBy: ({ images }) => images?.allow !== undefined,
  readsPolicy: true,
  summary:
    "An image is outside `policy.images.allow`; or, under `requireSource`, nothing says which commit it was built from. An image in a custom resource gets a warning.",
  reason: "An image from someone's own registry, left in shared defaults, would otherwise reach production.",
  remedy: "Use an image from an allowed repository, or allow this one for the environments that may run it.",

  *checkCluster({ subjects, policy }) {
    const { allow, requireSource } = policy.images ?? {};
    for (const subject of subjects) {
      for (const image of allImagesOf(subject.object)) {
        const { path, reference, container, custom } = image;
        if (allow && !allowedBy(allow)(reference)) {
          const allowed = allow.length === 0 ? "none" : listSome(allow, 5);
          yield {
            subject,
            path,
            unsure: custom,
            repository: image.repository,
            message: `the image ${image.repository} is outside the allowed repositories (${allowed})`,
          };
        }
        if (!requireSource || custom || container === undefined) continue;
        const annotation = SOURCE_PREFIX + container;
        if (!textOf(own(podOf(subject.object)?.annotations, annotation))?.trim()) {
          const remedy = `Set the image's source.commit, or give the pod the annotation ${annotation}: <commit>.`;
          yield { subject, path, message: `the image ${reference} has no source commit`, remedy };
        }
      }
    }
  },
};
