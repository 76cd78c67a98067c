import { ApiObject, App, Chart, type IResolver } from "cdk8s";
import type { IConstruct } from "constructs";
import { text } from "./helpers/text.js";
import { SHORTEN, SLUG } from "./operators/text.js";
import { release } from "./context.js";
import { apply, marked } from "./symbolic.js";

/** cdk8s knows a Lazy by its class, which fails for a library that brings its own copy of cdk8s. */
function isLazy(value: unknown): value is { produce(): unknown } {
  return (
    typeof value === "object" && value !== null && "produce" in value && value.constructor.name === "Lazy"
  );
}

const LAZY: IResolver = {
  resolve: (context) => (isLazy(context.value) ? context.replaceValue(context.value.produce()) : undefined),
};

/** A cdk8s chart in the release's namespace, whose objects are named after the release unless they have a name. */
export class ReleaseChart extends Chart {
  constructor() {
    const app = new App({ recordConstructMetadata: false, resolvers: [LAZY] });
    super(app, "release", { namespace: marked(release.namespace) });
  }

  /** No hash of a construct's path goes in, so that moving code around renames nothing. */
  override generateObjectName(object: ApiObject): string {
    const { base, ids } = this.originOf(object);
    if (ids.length === 0) return base;
    const name = text`${base}-${apply(SLUG, [ids.join("-")])}`;
    return marked(apply(SHORTEN, [name, object.kind === "CronJob" ? 52 : 63]));
  }

  /** The name of the nearest object that a construct is inside, or the release's, and the ids from there. */
  private originOf(construct: IConstruct): { base: string; ids: string[] } {
    const ids: string[] = [];
    for (const scope of construct.node.scopes.toReversed()) {
      const owned = scope.node.defaultChild;
      if (scope === this) break;
      if (owned instanceof ApiObject && !construct.node.scopes.includes(owned) && scope !== construct)
        return { base: marked(owned.name), ids };
      const { id } = scope.node;
      if (!id.startsWith("#") && id !== "Resource" && id !== "Default")
        ids.unshift(this.withoutAddresses(id));
    }
    return { base: marked(release.name), ids };
  }

  /** cdk8s-plus puts the hash of a peer's path into an id. */
  private withoutAddresses(id: string): string {
    return id.replace(/c8[0-9a-f]{40}/g, (address) => {
      const peer = this.node.findAll().find(({ node }) => node.addr === address);
      const owned = peer?.node.defaultChild;
      if (peer === undefined) return address;
      const { ids } = this.originOf(peer);
      return `-${ids.length === 0 && owned instanceof ApiObject ? marked(owned.name) : ids.join("-")}-`;
    });
  }
}
