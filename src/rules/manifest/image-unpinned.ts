import { allImagesOf, type ImageName } from "../../kubernetes/images.js";
import type { ManifestRule } from "../rule.js";

const DIGEST = /^(?:sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$/;
/** Tags that are moved to each new build. */
const MOVING = /(?:^|[-_.])latest(?:$|[-_.])|^(?:main|master|stable|edge|nightly|canary)$/i;

function problemWith({ tag, digest }: ImageName, requireDigest = false): string | undefined {
  if (tag === "") return "has an empty tag";
  if (digest !== undefined) return DIGEST.test(digest) ? undefined : "has a malformed digest";
  if (tag === undefined) return "has no tag or digest";
  if (tag === "latest") return 'has the tag "latest"';
  return requireDigest ? "has no digest, which the image policy requires" : undefined;
}

export const imageUnpinned: ManifestRule = {
  id: "image-unpinned",
  severity: "error",
  isStandard: true,
  isChosenBy: ({ images }) => images?.isDigestChosen ?? false,
  readsPolicy: true,
  summary:
    "An image has no tag, or the tag `latest`; under `requireDigest`, it has no digest. A tag that moves, such as `v1.31-latest`, and an image in a custom resource get a warning.",
  reason:
    "What runs then depends on when a node pulled it, and reverting a commit does not bring the old image back.",
  remedy: "Name the image by its digest, as in repository:tag@sha256:<64 hex digits>.",

  *checkCluster({ subjects, policy }) {
    for (const subject of subjects) {
      for (const image of allImagesOf(subject.object)) {
        const what = problemWith(image, policy.images?.requireDigest);
        const moves = image.digest === undefined && image.tag !== "latest" && MOVING.test(image.tag ?? "");
        if (what === undefined && !moves) continue;
        const faults = [moves && "has a tag that moves", what].filter(Boolean).join(", and ");
        const unsure = what === undefined || image.custom;
        yield { subject, path: image.path, message: `the image ${image.reference} ${faults}`, unsure };
      }
    }
  },
};
