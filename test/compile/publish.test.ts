import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { withOutput } from "../../src/compile/publish/publish.js";
import { MARKER } from "../../src/model/layout.js";
import { SEED } from "../support/arbitraries.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { output, run } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";
import { publish } from "../support/publish.js";

// Bundled, so that it starts quickly. The link lets it find its libraries.
const WRITER = join(folder(), "test/output/writer.mjs");
buildSync({
  entryPoints: [join(import.meta.dirname, "writer.js")],
  outfile: WRITER,
  bundle: true,
  format: "esm",
  banner: {
    js: 'import { createRequire as from } from "node:module"; const require = from(import.meta.url);',
  },
  platform: "node",
});
symlinkSync(join(ROOT, "node_modules"), join(WRITER, "../../../node_modules"));

const write = (dist, rounds, ...versions) =>
  output(process.execPath, [WRITER, dist, String(rounds), ...versions]);
const tree = (files) => new Map([[MARKER.path, MARKER.content], ...Object.entries(files)]);

/** The one version that a tree holds in full. */
function versionOf(dist) {
  const { [MARKER.path]: marker, ...files } = readTree(dist);
  expect(marker).toBe(MARKER.content);
  const version = files["helm/0/0.yaml"][0];
  expect(Object.keys(files)).toHaveLength(61);
  expect(new Set(Object.values(files))).toEqual(new Set([version, version.repeat(4096)]));
  return version;
}

it("kill -9 at any moment leaves one whole tree, or none for the next run to restore", async () => {
  const parent = folder();
  const dist = join(parent, "dist");
  await write(dist, 1, "a");
  for (const delay of fc.sample(fc.integer({ min: 0, max: 250 }), { seed: SEED, numRuns: 25 })) {
    const child = spawn(process.execPath, [WRITER, dist, "10000", "a", "b"]);
    await once(child.stdout, "data");
    await sleep(delay);
    child.kill("SIGKILL");
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
    if (!existsSync(dist)) await withOutput(dist, undefined, async () => {});
    expect(versionOf(dist)).toMatch(/[ab]/);
  }
  await write(dist, 1, "c");
  expect(versionOf(dist)).toBe("c");
  expect(readdirSync(parent)).toEqual(["dist"]);
});

it("restores the tree that a run lost between its two renames, so that the removal guard still holds", async () => {
  const parent = folder();
  const dist = join(parent, "dist");
  await publish(dist, tree({ "values/dev/local/a/app.yaml": "a" }));
  mkdirSync(join(parent, ".dist.fleetc/next"), { recursive: true });
  renameSync(dist, join(parent, ".dist.fleetc/previous"));
  await expect(publish(dist, tree({}))).rejects.toThrow("would remove 1 cluster");
  expect(readTree(dist)).toHaveProperty(["values/dev/local/a/app.yaml"], "a");
});

it.each(["old", "new"])("a withheld approval keeps the old tree, when the next would be %s", async (next) => {
  const parent = folder();
  const dist = join(parent, "dist");
  await publish(dist, tree({ "helm/a/a": "old" }));
  const approve = () => {
    throw new Error("a rule failed");
  };
  await expect(publish(dist, tree({ "helm/a/a": next }), { approve })).rejects.toThrow("a rule failed");
  expect(readTree(dist)["helm/a/a"]).toBe("old");
  expect(readdirSync(parent)).toEqual(["dist"]);
});

it("a move that fails halfway is undone", async () => {
  const parent = folder();
  const dist = join(parent, "dist");
  await publish(dist, tree({ "helm/a/edited": "old", "helm/a/gone/file": "old" }));
  writeTree(dist, { "helm/a/z/.DS_Store": "in the way" });
  const before = readTree(dist);
  const next = tree({ "helm/a/edited": "new", "helm/a/added/file": "new", "helm/a/z": "new" });
  await expect(publish(dist, next)).rejects.toThrow(/cannot write .*\n.*Nothing was changed/);
  expect([readTree(dist), readdirSync(parent)]).toEqual([before, ["dist"]]);
  expect(existsSync(join(dist, "helm/a/added"))).toBe(false);
});

it("a file and a folder can take each other's place, and files that stay are not written again", async () => {
  const dist = join(folder(), "dist");
  await publish(dist, tree({ "helm/a/one": "1", "helm/a/two/file": "2", "helm/a/same": "3" }));
  const { ino, ctimeMs } = statSync(join(dist, "helm/a/same"));
  const next = tree({ "helm/a/one/file": "1", "helm/a/two": "2", "helm/a/same": "3" });
  await publish(dist, next);
  expect(readTree(dist)).toEqual(Object.fromEntries(next));
  expect(statSync(join(dist, "helm/a/same"))).toMatchObject({ ino, ctimeMs });
});

it("never writes through a linked folder", async () => {
  const [dist, outside] = [join(folder(), "dist"), folder()];
  await publish(dist, tree({}));
  symlinkSync(outside, join(dist, "helm"));
  await expect(publish(dist, tree({ "helm/a/a": "" }))).rejects.toThrow("is a file or a link");
  expect(readdirSync(outside)).toEqual([]);
});

it("runs at once take turns", async () => {
  const parent = folder();
  const dist = join(parent, "dist");
  await Promise.all([write(dist, 20, "a", "b"), write(dist, 20, "c", "d"), write(dist, 20, "e", "f")]);
  expect(versionOf(dist)).toMatch(/[bdf]/);
  expect(readdirSync(parent)).toEqual(["dist"]);
});

const withOwnMounts = (script, ...parameters) =>
  run("unshare", ["--mount", "--map-root-user", "sh", "-c", script, "sh", ...parameters]);

describe.skipIf(missing("unshare"))("on a full disk", () => {
  it("keeps the old tree, says why, and succeeds once there is room", async () => {
    // A private mount with room for one tree and a half.
    const [disk, copies] = [folder(), folder()];
    const script = `set -e
      mount -t tmpfs -o size=400k tmpfs "$1"
      node "$3" "$1/dist" 1 a
      node "$3" "$1/dist" 1 b || cp -a "$1" "$2/full"
      mount -o remount,size=4m "$1"
      node "$3" "$1/dist" 1 b
      cp -a "$1" "$2/roomy"`;
    const { code, stderr } = await withOwnMounts(script, disk, copies, WRITER);
    expect({ code, stderr }).toEqual({
      code: 0,
      stderr: expect.stringMatching(/^InputError: .*cannot write .*no space left.*\n.*Nothing was changed/),
    });
    expect(readdirSync(join(copies, "full"))).toEqual(["dist"]);
    expect(versionOf(join(copies, "full/dist"))).toBe("a");
    expect(versionOf(join(copies, "roomy/dist"))).toBe("b");
  });
});

it("keeps Terraform's state and working files, even of a stack that is gone", async () => {
  const dist = join(folder(), "dist");
  const stack = "cloud/dev/local/_region/10-stack";
  const state = {
    [`${stack}/terraform.tfstate`]: "precious",
    [`${stack}/.terraform/providers/x`]: "",
    [`${stack}/.terraform.lock.hcl`]: "",
  };
  await publish(dist, tree({ [`${stack}/main.tf.json`]: "{}" }));
  writeTree(dist, state);
  await publish(dist, tree({}));
  expect(readTree(dist)).toEqual({ [MARKER.path]: MARKER.content, ...state });
});

it("keeps what other programs put there, also while it runs", async () => {
  const dist = join(folder(), "dist");
  const stack = "cloud/dev/local/_region/10-stack";
  const foreign = Object.fromEntries(
    [
      ".git/HEAD",
      "README.md",
      "clusters/OWNERS",
      "helm/index.yaml",
      ...["tfplan", "backend.hcl", "override.tf", ".envrc"].map((name) => `${stack}/${name}`),
    ].map((path) => [path, "mine"]),
  );
  await publish(dist, tree({ [`${stack}/main.tf.json`]: "old" }));
  writeTree(dist, { ...foreign, [`${stack}/.terraform.tfstate.lock.info`]: "" });
  mkdirSync(join(dist, ".git/refs"));
  const { ino } = statSync(join(dist, stack));

  const meanwhile = { [`${stack}/terraform.tfstate`]: "precious", "notes.txt": "new" };
  const approve = () => {
    writeTree(dist, meanwhile);
    rmSync(join(dist, stack, ".terraform.tfstate.lock.info"));
  };
  await publish(dist, tree({ [`${stack}/main.tf.json`]: "new" }), { approve });
  expect(readTree(dist)).toEqual({
    [MARKER.path]: MARKER.content,
    [`${stack}/main.tf.json`]: "new",
    ...foreign,
    ...meanwhile,
  });
  expect(existsSync(join(dist, ".git/refs"))).toBe(true);
  // Terraform may be running in that very folder.
  expect(statSync(join(dist, stack)).ino).toBe(ino);
});

it("recovers a repository that a killed run left in the old tree", async () => {
  const parent = folder({
    ".dist.fleetc/previous/.git/HEAD": "mine",
    [`dist/${MARKER.path}`]: MARKER.content,
  });
  await publish(join(parent, "dist"), tree({}));
  expect(readTree(parent)).toHaveProperty(["dist/.git/HEAD"], "mine");
});

it("two runs in one process take turns, and the second says that it waits", async () => {
  const dist = join(folder(), "dist");
  const events = [];
  const run = (name) =>
    publish(dist, tree({ "helm/a/a": name }), {
      onWait: () => events.push(`${name} waits`),
      async approve() {
        events.push(`${name} starts`);
        await sleep(100);
        events.push(`${name} ends`);
      },
    });
  await Promise.all([run("a"), run("b")]);
  expect(events.slice(0, 2).sort()).toEqual(["a starts", "b waits"]);
  expect(events.slice(2)).toEqual(["a ends", "b starts", "b ends"]);
});

describe.skipIf(missing("unshare"))("in a container", () => {
  it("runs in different PID namespaces take turns", async () => {
    const dist = join(folder(), "dist");
    const isolated = (...versions) =>
      output("unshare", [
        "--map-root-user",
        "--pid",
        "--fork",
        process.execPath,
        WRITER,
        dist,
        "20",
        ...versions,
      ]);
    await Promise.all([isolated("a", "b"), isolated("c", "d")]);
    expect(versionOf(dist)).toMatch(/[bd]/);
  });

  it.each(['-t tmpfs tmpfs "$1"', '--bind "$1" "$1"'])(
    "a mount point is refused with the cause: %s",
    async (how) => {
      const script = `mount ${how} && node "$2" "$1" 1 a`;
      const { code, stderr } = await withOwnMounts(script, folder(), WRITER);
      expect([code, stderr]).toEqual([1, expect.stringContaining("is a mount point")]);
    },
  );
});

it.each(["../outside", "a/../../outside", "/outside", "a//b", "a\\..\\b"])(
  "never writes to %s",
  async (path) => {
    const parent = folder();
    await expect(publish(join(parent, "dist"), tree({ [path]: "" }))).rejects.toThrow(
      "is not a path inside the output folder",
    );
    expect(readdirSync(parent)).toEqual([]);
  },
);

it("does not replace the output of a newer fleetc", async () => {
  await expect(publish(folder({ [MARKER.path]: "format: 2\n" }), tree({}))).rejects.toThrow(
    /newer fleetc.*Upgrade/s,
  );
});
