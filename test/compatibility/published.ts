// What the stored projects fetch, served on loopback.
import { packageChart, startHttpRepository } from "../support/chart-repository.js";
import { folder } from "../support/files.js";
import { output } from "../support/processes.js";

const configMap = (name) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}\n`;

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

/** The address of the chart repository in the stored files. */
export const STORED_HOST = "127.0.0.1:18080";

/** `host` is today's address of the chart repository, and `env` leads git to its repository. */
export async function servePublished() {
  const chart = await packageChart({
    "Chart.yaml": "apiVersion: v2\nname: cache\nversion: 1.2.0\n",
    "templates/cache.yaml": configMap("cache"),
  });
  const { host, stop } = await startHttpRepository([chart]);

  const cwd = folder({ "base/addon.yaml": configMap("addon") });
  for (const args of [
    ["init"],
    ["config", "core.fileMode", "false"],
    ["add", "."],
    ["commit", "--message=Add"],
  ])
    await output("git", args, { cwd, env: COMMIT });
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.file://${cwd}.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://git.example.com/addons.git",
  };
  return { host, env, stop };
}
