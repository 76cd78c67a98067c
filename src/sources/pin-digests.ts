// Adds each image's digest to its tag. fleetc.lock keeps the digest, so that a registry is asked only once.
import { InputError, problemsIn } from "../base/errors.js";
import { valueAt, withValue } from "../base/json.js";
import type { Problem } from "../base/problem.js";
import { sharedStep, type Project } from "../base/project.js";
import type { Lock } from "../config/lock.js";
import { runCrane } from "../helm/crane.js";
import { allImagesOf, type Image } from "../kubernetes/images.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { withChangedObjects, type App } from "../model/app.js";

/** An operator that joins an image with a version from another field would not know what to do with a digest. */
function unpinnedIn(object: Manifest): Image[] {
  return allImagesOf(object).filter(
    ({ digest, custom, tag, path, reference }) =>
      digest === undefined && !(custom && tag === undefined) && valueAt(object, path) === reference,
  );
}

/** An app with an image that cannot be looked up stays as it is, and gets a problem. */
export function withDigests(
  project: Project,
  lock: Lock,
  apps: readonly App[],
  problems: Problem[],
): Promise<App[]> {
  async function digestOf(
    app: App,
    object: Manifest,
    { reference, path }: Image,
  ): Promise<[string, string][]> {
    const name = `image ${reference}`;
    const at = app.blame(object, path) ?? app.at;
    try {
      const digest = lock.expected(name)?.digest ?? (await lookUp(project, reference));
      lock.record(name, { digest }, at);
      return [[reference, digest]];
    } catch (thrown) {
      problems.push(
        ...problemsIn(thrown, at).map((problem) => ({ ...problem, at, clusters: [app.cluster.id] })),
      );
      return [];
    }
  }

  async function pin(app: App): Promise<App> {
    const found = app.objects.flatMap((object) =>
      unpinnedIn(object).map((image) => digestOf(app, object, image)),
    );
    const digests = new Map((await Promise.all(found)).flat());
    return withChangedObjects(app, (object) =>
      unpinnedIn(object).reduce((pinned, { reference, path }) => {
        const digest = digests.get(reference);
        return digest === undefined
          ? pinned
          : (withValue(pinned, path, `${reference}@${digest}`) as Manifest);
      }, object),
    );
  }

  const isWanted = ({ cluster, delivery }: App) =>
    delivery === "rendered" && cluster.settings.images?.pinDigests;
  return Promise.all(apps.map(async (app) => (isWanted(app) ? pin(app) : app)));
}

/** Without a platform, crane gives the digest of a multi-architecture image's index. */
const lookUp = sharedStep(async (_, reference: string): Promise<string> => {
  const found = await runCrane("digest", reference);
  if (found === undefined) {
    const message = `the digest of ${reference} is not locked, and crane is not on the PATH`;
    const remedy = "Install it: https://github.com/google/go-containerregistry/tree/main/cmd/crane";
    throw InputError.of(undefined, message, remedy);
  }
  const { output, failure } = found;
  if (failure === undefined && /^sha\d+:[\da-f]+$/.test(output)) return output;
  const said = (failure ?? output).slice(0, 300);
  const remedy =
    "Check the name and the tag. If the registry is private, run `docker login` or `crane auth login`.";
  throw InputError.of(undefined, `cannot look up the digest of ${reference}: ${said}`, remedy);
});
