// A git source is what `git checkout` gives.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { folder } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { missing, PATH } from "../support/programs.js";
import { appOf, configMap, demoChart, errorsOf, fleet, under } from "./fleet.js";

/** Commits some files and links, and gives the config of an app at a path of that commit. */
function published(files, links = {}) {
  const repo = folder(files);
  for (const [path, target] of Object.entries(links)) symlinkSync(target, join(repo, path));
  git(repo, "init");
  const revision = commit(repo);
  return (path, more) => fleet({ app: { chart: { git: `file://${repo}`, revision, path, ...more } } });
}

const names = async (files) => (await appOf(files)).objects.map(({ metadata }) => metadata.name);

beforeEach(() => (vi.stubEnv("PATH", PATH), vi.unstubAllEnvs));

test("a link is followed through another link", async () => {
  const files = {
    "base/v2/shared.yaml": configMap("shared", "{}"),
    "plain/own.yaml": configMap("own", "{}"),
  };
  const from = published(files, { "base/current": "v2", "plain/shared.yaml": "../base/current/shared.yaml" });
  expect(await names(from("plain"))).toEqual(["own", "shared"]);
});

test("a link out of the repository is refused, and brings in no file of this machine", async () => {
  const outside = join(folder({ "a.yaml": configMap("outside", "{}") }), "a.yaml");
  const own = { "direct/own.yaml": configMap("own", "{}"), "indirect/own.yaml": configMap("own", "{}") };
  const from = published(own, {
    "direct/a.yaml": outside,
    "out.yaml": outside,
    "indirect/a.yaml": "../out.yaml",
  });
  for (const path of ["direct", "indirect"])
    expect(await errorsOf(from(path))).toEqual([
      expect.stringMatching(/^config.*a link that leads out of the repository/),
    ]);
});

test("a filter that hides every manifest is named", async () => {
  const from = published({ "plain/eu/a.yaml": configMap("a", "{}") });
  expect(await errorsOf(from("plain", { include: "eu.yaml" }))).toEqual([
    expect.stringMatching(/include: eu.yaml hides all 1 file of manifests in plain[^]*such as eu\/a.yaml/),
  ]);
});

describe.skipIf(missing("helm"))("a chart", () => {
  test("has the repository's own attributes applied, and none of this machine's settings", async () => {
    const data = '{bat: {{ .Files.Get "run.bat" | toJson }}, sh: {{ .Files.Get "run.sh" | toJson }}}';
    const chart = demoChart({
      "templates/values.yaml": configMap("files", data),
      "run.bat": "a\n",
      "run.sh": "a\n",
    });
    const from = published({ ...under("chart", chart), ".gitattributes": "*.bat eol=crlf\n" });
    const settings = folder({ config: "[core]\nautocrlf = true\n[safe]\nbareRepository = explicit\n" });
    vi.stubEnv("GIT_CONFIG_GLOBAL", join(settings, "config"));
    expect((await appOf(from("chart"))).objects[0].data).toEqual({ bat: "a\r\n", sh: "a\n" });
  });
});
