// What the project of 0.2 fetches, served on loopback.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { packageChart, startHttpRepository, startOciRegistry } from "../support/chart-repository.js";
import { folder, readTree } from "../support/files.js";
import { output } from "../support/processes.js";

const PUBLISHED = join(import.meta.dirname, "0.2/published");

/** A commit's id depends on all of these. */
const COMMIT = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_NOSYSTEM: "1",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((who) => [
      [`GIT_${who}_NAME`, "Test"],
      [`GIT_${who}_EMAIL`, "test@example.com"],
      [`GIT_${who}_DATE`, "2020-01-01T00:00:00Z"],
    ]),
  ),
};

/** `hosts` maps the addresses in the frozen files to today's. `env` leads git to its repository. */
export async function servePublished() {
  const chart = async (name) => [await packageChart(readTree(join(PUBLISHED, name)))];
  const servers = [
    await startHttpRepository(await chart("cache")),
    await startOciRegistry(await chart("mesh")),
  ];

  const cwd = folder();
  cpSync(join(PUBLISHED, "addons"), cwd, { recursive: true });
  for (const args of [
    ["init"],
    ["config", "core.fileMode", "false"],
    ["add", "."],
    ["commit", "--message=Add"],
  ])
    await output("git", args, { cwd, env: COMMIT });

  return {
    hosts: [
      ["127.0.0.1:18080", servers[0].host],
      ["127.0.0.1:15000", servers[1].host],
    ],
    env: {
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: `url.file://${cwd}.insteadOf`,
      GIT_CONFIG_VALUE_0: "https://git.example.com/addons.git",
    },
    stop: () => Promise.all(servers.map((server) => server.stop())),
  };
}
