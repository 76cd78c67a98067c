// kubectl is the oracle. Each patch goes to many generated objects in one run of it.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { strategicMerge } from "../../src/kubernetes/strategic-merge.js";
import { run } from "../support/processes.js";
import { missing, program } from "../support/programs.js";

const SEED = Number(process.env.PROPERTY_SEED ?? 23);
const SCALE = Number(process.env.PROPERTY_SCALE ?? 1);

const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const letter = fc.constantFrom("a", "b", "c", "d", "e");
const words = fc.uniqueArray(letter, { maxLength: 4 });

/** Objects, or with `isPatch` patches, of one shape. */
function deployment(isPatch) {
  const orNull = (arbitrary) => (isPatch ? fc.option(arbitrary, { freq: 8 }) : arbitrary);
  const keyed = (key, name, fields) => {
    const item = some({ [key]: name, ...fields }, [key]);
    const deletion = some({ [key]: name, $patch: fc.constant("delete") }, [key, "$patch"]);
    const items = fc.uniqueArray(
      isPatch ? fc.oneof({ arbitrary: item, weight: 6 }, { arbitrary: deletion, weight: 1 }) : item,
      {
        selector: (one) => one[key],
        maxLength: 4,
      },
    );
    const replacing = fc.uniqueArray(some({ [key]: name }, [key]), {
      selector: (one) => one[key],
      maxLength: 2,
    });
    return isPatch
      ? fc.oneof(
          { arbitrary: items, weight: 8 },
          { arbitrary: replacing.map((list) => [...list, { $patch: "replace" }]), weight: 1 },
        )
      : items;
  };
  /** A patch may give a list's order, as `kubectl apply` does. */
  const ordered = (arbitrary, field, key) =>
    !isPatch
      ? arbitrary
      : fc.tuple(arbitrary, fc.option(words, { freq: 2 })).map(([map, extra]) => {
          if (extra === null) return map;
          const own = (map[field] ?? [])
            .filter((item) => !item.$patch)
            .map((item) => (key ? item[key] : item));
          const names = [...extra.filter((name) => !own.includes(name)), ...own];
          return {
            ...map,
            [`$setElementOrder/${field}`]: names.map((name) => (key ? { [key]: name } : name)),
          };
        });
  const labels = some({ a: orNull(letter), b: orNull(letter) });
  const withDirective = (map) =>
    !isPatch
      ? map
      : fc.oneof(
          { arbitrary: map, weight: 5 },
          { arbitrary: fc.constantFrom({ $patch: "delete" }, { $patch: "replace", c: "c" }), weight: 1 },
        );
  const retaining = (map) =>
    !isPatch
      ? map
      : fc
          .tuple(map, fc.boolean())
          .map(([one, retains]) =>
            retains && !one.$patch ? { ...one, $retainKeys: Object.keys(one) } : one,
          );

  const container = {
    image: orNull(letter),
    args: orNull(words),
    env: keyed("name", letter, { value: orNull(letter) }),
    ports: keyed("containerPort", fc.constantFrom(1, 2, 3), { name: letter }),
  };
  const pod = some({
    containers: keyed("name", letter, container),
    tolerations: fc.array(some({ key: letter }), { maxLength: 2 }),
    nodeSelector: withDirective(labels),
    volumes: keyed("name", letter, {
      emptyDir: orNull(fc.constant({})),
      secret: some({ secretName: letter }),
    }).chain((list) => fc.tuple(...list.map((item) => retaining(fc.constant(item))))),
    topologySpreadConstraints: keyed("topologyKey", letter, { maxSkew: fc.nat(2) }),
  });
  const finalizers = isPatch
    ? fc.oneof(
        ordered(some({ finalizers: words }), "finalizers"),
        some({ "$deleteFromPrimitiveList/finalizers": words }),
      )
    : some({ finalizers: words });
  return some(
    {
      metadata: fc
        .tuple(finalizers, some({ labels: orNull(withDirective(labels)) }))
        .map(([a, b]) => ({ ...a, ...b })),
      spec: some(
        {
          strategy: retaining(some({ type: letter, rollingUpdate: orNull(some({ maxSurge: fc.nat(2) })) })),
          template: some({ spec: ordered(pod, "containers", "name") }, ["spec"]),
        },
        ["template"],
      ),
    },
    ["metadata", "spec"],
  );
}

async function kubectlPatch(objects, patch) {
  const args = ["patch", "--local", "--filename=-", "--output=json", `--patch=${JSON.stringify(patch)}`];
  const input = objects.map((object) => JSON.stringify(object)).join("\n");
  const { stdout } = await run(program("kubectl"), args, { input, env: { KUBECONFIG: "/dev/null" } });
  const results = JSON.parse(`[${stdout.replace(/^\}\n\{/gm, "},{")}]`);
  return new Map(results.map((object) => [object.metadata.name, object]));
}

/** kubectl leaves some nulls and directives in a new item, which the server would drop or refuse. */
const tidied = (value) =>
  JSON.parse(JSON.stringify(value), function (key, child) {
    if ((child === null && !Array.isArray(this)) || /^\$(?!patch)/.test(key)) return undefined;
    return Array.isArray(child) ? child.filter((item) => !item.$patch) : child;
  });

/** Whether a patch says to replace a map that the object lacks. kubectl then drops the map; fleetc adds it. */
const replacesNothing = (object, patch) =>
  patch !== null &&
  typeof patch === "object" &&
  !Array.isArray(patch) &&
  ((patch.$patch === "replace" && object === undefined) ||
    Object.keys(patch).some((key) => replacesNothing(object?.[key], patch[key])));

describe.skipIf(missing("kubectl"))("merge", () => {
  test("gives what kubectl patch --local gives, on generated objects and patches", async () => {
    const objects = fc.sample(deployment(false), { seed: SEED, numRuns: 60 }).map((body, index) => ({
      apiVersion: "apps/v1",
      kind: "Deployment",
      ...body,
      metadata: { ...body.metadata, name: `d${index}` },
    }));
    let compared = 0;
    for (const patch of fc.sample(deployment(true), { seed: SEED, numRuns: 40 * SCALE })) {
      const expected = await kubectlPatch(objects, patch);
      for (const object of objects.filter((one) => !replacesNothing(one, patch))) {
        const [theirs, label] = [expected.get(object.metadata.name), JSON.stringify({ object, patch })];
        let ours;
        try {
          ours = strategicMerge(object, patch, []);
        } catch ({ message }) {
          // Only a deletion of nothing is refused where kubectl goes on.
          if (theirs) expect(message, label).toContain("so none is deleted");
          continue;
        }
        // kubectl cannot tell the type of two empty lists, and gives up.
        if (theirs === undefined) continue;
        expect(ours, label).toEqual(tidied(theirs));
        compared++;
      }
    }
    expect(compared).toBeGreaterThan(1000);
  });
});

test.each([
  ["adds a port of another protocol", { port: 53, protocol: "UDP" }, ["53/UDP", "53 dns", "80/TCP"]],
  ["takes a port without a protocol for TCP", { port: 80, name: "web" }, ["53 dns", "80/TCP web"]],
  ["finds a port whose protocol is the default", { port: 53, protocol: "TCP" }, ["53/TCP dns", "80/TCP"]],
])("a list merges by all of its keys: it %s", (_, item, expected) => {
  const ports = [
    { port: 53, name: "dns" },
    { port: 80, protocol: "TCP" },
  ];
  const { spec } = strategicMerge(
    { apiVersion: "v1", kind: "Service", spec: { ports } },
    { spec: { ports: [item] } },
    [],
  );
  const describePort = ({ port, protocol, name }) =>
    [[port, protocol].filter(Boolean).join("/"), name].join(" ").trim();
  expect(spec.ports.map(describePort)).toEqual(expected);
});
