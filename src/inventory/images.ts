// Which images run: those of the working config, or behind a pin, those of that commit's dist/.
import { own, type JsonMap } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { typeOf } from "../kubernetes/fields.js";
import { allImagesOf } from "../kubernetes/images.js";
import { describeObject, isManifest } from "../kubernetes/manifest.js";
import { podOf } from "../kubernetes/pods.js";
import type { App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import type { PinReader } from "./pins.js";

interface Placed {
  readonly environment: string;
  readonly region: string;
  readonly app: string;
  readonly clusters: readonly string[];
}

/** One image of one app in one region. */
export interface ImageUse extends Placed {
  readonly image: string;
  readonly source: { readonly commit: string; readonly date?: string } | null;
  /** The pin that it runs from. */
  readonly revision?: string;
  /** The pin that keeps it from running yet. */
  readonly waiting?: string;
}

/** A part of the fleet that may run images which are not listed. */
export interface Unseen extends Placed {
  /** A nested Application, or absent for the whole app. */
  readonly object?: string;
  readonly reason: string;
}

export interface ImageList {
  readonly images: readonly ImageUse[];
  readonly unseen: readonly Unseen[];
}

type Entry<Item> = { readonly cluster: Cluster } & Omit<Item, "environment" | "region" | "clusters">;

/** Kinds that have another tool deploy what they name. */
const NESTED =
  /^Application(?:Set)?\.argoproj\.io$|^(?:HelmRelease\.helm|Kustomization\.kustomize)\.toolkit\.fluxcd\.io$/;

/** `apps` are what the working config gives `clusters`. */
export async function listImages(
  pins: PinReader,
  clusters: readonly Cluster[],
  apps: readonly App[],
): Promise<ImageList> {
  const appsOn = groupBy(apps, ({ cluster }) => cluster);
  const [images, unseen]: [Entry<ImageUse>[], Entry<Unseen>[]] = [[], []];

  async function add(cluster: Cluster, app: string): Promise<void> {
    const working = appsOn.get(cluster)?.find(({ name }) => name === app)?.objects ?? [];
    const pin = pins.pinOf(cluster, app);
    const running = pin === undefined ? working : await pins.objectsAt(pin, cluster, app);
    if (typeof running === "string") {
      if (working.length > 0) unseen.push({ cluster, app, reason: running });
      images.push(...imagesIn(working).map((one) => ({ cluster, app, ...one, waiting: pin })));
      return;
    }
    const runs = imagesIn(running);
    const waits = imagesIn(working).filter(({ image }) => !runs.some((one) => one.image === image));
    images.push(
      ...runs.map((one) => ({ cluster, app, ...one, revision: pin })),
      ...waits.map((one) => ({ cluster, app, ...one, waiting: pin })),
    );
    for (const object of running.filter(isManifest).filter((one) => NESTED.test(typeOf(one))))
      unseen.push({ cluster, app, object: describeObject(object), reason: "it deploys from another source" });
  }

  await Promise.all(
    clusters.flatMap((cluster) => {
      const names = [...Object.keys(cluster.settings.apps ?? {}), ...pins.appsAtPin(cluster)];
      return [...new Set(names)].map((app) => add(cluster, app));
    }),
  );
  return { images: byRegion(images), unseen: byRegion(unseen) };
}

function imagesIn(objects: readonly JsonMap[]): Pick<ImageUse, "image" | "source">[] {
  return objects.flatMap((object) =>
    allImagesOf(object).map(({ reference: image, container = "" }) => ({
      image,
      source: parseSource(own(podOf(object)?.annotations, `source.fleetc.dev/${container}`)),
    })),
  );
}

function parseSource(annotation: unknown): ImageUse["source"] {
  const [, commit, date] = (typeof annotation === "string" && /^(\S+)(?: (.+))?$/.exec(annotation)) || [];
  return commit === undefined ? null : { commit, date };
}

function byRegion<Item extends { readonly cluster: Cluster }>(entries: readonly Item[]) {
  const uses = entries.map(({ cluster: { environment, region, name }, ...rest }) => ({
    use: { environment, region, ...rest },
    name,
  }));
  return [...groupBy(uses, ({ use }) => JSON.stringify(use))]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, same]) =>
      same.slice(0, 1).map(({ use }) => ({
        ...use,
        clusters: [...new Set(same.map(({ name }) => name))].sort(compareText),
      })),
    );
}
