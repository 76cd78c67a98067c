// Publishes versions of a tree in turn. Once it is bundled: `node writer.mjs FOLDER ROUNDS VERSION...`
import process from "node:process";
import { MARKER } from "../../src/model/layout.js";
import { publish } from "../support/publish.js";

const [folder, rounds, ...versions] = process.argv.slice(2);

function tree(version) {
  const files = Array.from({ length: 60 }, (_, index) => [
    `helm/${index % 6}/${index}.yaml`,
    version.repeat(4096),
  ]);
  return new Map([[MARKER.path, MARKER.content], [`helm/only/${version}`, version], ...files]);
}

process.stdout.write("ready\n");
try {
  for (let round = 0; round < Number(rounds); round++)
    await publish(folder, tree(versions[round % versions.length]));
} catch (thrown) {
  process.stderr.write(`${thrown.name}: ${thrown.message}\n`);
  process.exitCode = 1;
}
