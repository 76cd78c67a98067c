// Charts from repositories and registries.
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cachedBytes } from "../base/cache.js";
import { attempt, InputError } from "../base/errors.js";
import { isMap, valueAt, type JsonMap } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { runProgram } from "../base/programs.js";
import { helmProgram } from "../base/questions.js";
import { EXACT_VERSION } from "../base/semver.js";
import { toJson } from "../base/yaml/node.js";
import { readDocument } from "../base/yaml/read.js";
import { writeYaml } from "../base/yaml/write.js";
import type { Lock } from "../config/lock.js";
import { listOf, textOf } from "../kubernetes/fields.js";
import { factsOfArchive, readChart, type PackedChart } from "./chart.js";
import { REPOSITORY_NAME, type Dependency } from "./dependencies.js";
import { archiveIn, HelmError, oneLine, withHelm, type Helm, type Run } from "./program.js";

export interface RemoteChart {
  readonly repoURL: string;
  readonly chart: string;
  /** A dependency's may be a range. */
  readonly version: string;
}

/** What fetching needs. */
export interface Fetcher {
  readonly helm: Helm;
  readonly lock: Lock;
}

/** A chart as the lock has it. `at` is the line that names it. */
export async function fetchChart(
  from: RemoteChart,
  { helm, lock }: Fetcher,
  at: Position,
): Promise<PackedChart> {
  const name = `${from.repoURL.replace(/\/+$/, "")}/${from.chart} ${from.version}`;
  const isRange = !EXACT_VERSION.test(from.version);
  const { digest, version = from.version } = lock.expected(name) ?? {};
  const load = async (renew: boolean) => {
    const wanted = { repoURL: from.repoURL, chart: from.chart, version };
    try {
      const archive = await (renew ? download.renew : download)(helm.cache, wanted);
      const found = readChart(archive, `${from.chart} ${version}`, at, helm.cache);
      // Once the lock has what a range came to, the chart is looked up by that version.
      if (!EXACT_VERSION.test(version))
        download.seed(helm.cache, { ...wanted, version: found.version }, archive);
      return found;
    } catch (thrown) {
      if (!(thrown instanceof HelmError)) throw thrown;
      throw fetchError(wanted, thrown, at);
    }
  };
  // Only the repository knows what a range means today.
  const cached = await load(lock.updating || (isRange && digest === undefined));
  // A colleague may have accepted a change that this machine's cache has not seen.
  const chart = digest === undefined || digest === `sha256:${cached.digest}` ? cached : await load(true);
  lock.record(name, { digest: `sha256:${chart.digest}`, version: isRange ? chart.version : undefined }, at);
  return chart;
}

export async function remoteChartFor(
  { name, version, repository, at }: Dependency,
  helm: Helm,
): Promise<RemoteChart> {
  const [, alias] = REPOSITORY_NAME.exec(repository) ?? [];
  const repoURL = alias === undefined ? repository : ((await helm.repositoryUrl(alias)) ?? "");
  if (!/^(?:https?|oci):\/\/[^/@]+(?:\/|$)/.test(repoURL) || !/^\w[\w.-]*$/.test(name)) {
    const remedy = "Write the URL of an https:// or oci:// repository, with no credentials in it.";
    throw InputError.of(at(), `the dependency ${name} has no repository that Helm can fetch from`, remedy);
  }
  if (version === "")
    throw InputError.of(
      at(),
      `the dependency ${name} has no version`,
      'Helm needs one. For the newest, write "*".',
    );
  return { repoURL, chart: name, version };
}

/** What `helm repo add` has stored, for the logins. Those decide whether a chart arrives, and the lock which one. */
async function addedRepositories(): Promise<JsonMap[]> {
  const { stdout } = await runProgram(helmProgram(), ["env", "HELM_REPOSITORY_CONFIG"], { task: "helm env" });
  const path = stdout.toString().trim();
  const root = existsSync(path) ? attempt([], () => readDocument(path)) : undefined;
  return listOf(root && valueAt(toJson(root), ["repositories"])).filter(isMap);
}

const LOOPBACK = /^oci:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?:[:/]|$)/;

export async function loginFor(url: string): Promise<JsonMap | undefined> {
  return (await addedRepositories()).find((one) => textOf(one.url)?.replace(/\/+$/, "") === url);
}

/** Helm uses a login only for a repository that it knows by name. It gets that one as "wanted", and no other. */
export function useLogin(login: JsonMap, run: Run, folder: string, task: string): Promise<Buffer> {
  const list = writeYaml({ repositories: [{ ...login, name: "wanted" }] });
  writeFileSync(join(folder, "repositories.yaml"), list, { mode: 0o600 });
  return run(["repo", "update"], { task });
}

/** As with container images, only a registry on this machine may do without TLS. */
export function withRegistryFlags<Result>(
  url: string,
  work: (flags: string[]) => Promise<Result>,
): Promise<Result> {
  return work([]).catch((thrown: unknown) => {
    if (!LOOPBACK.test(url) || !String(thrown).includes("HTTP response to HTTPS client")) throw thrown;
    return work(["--plain-http"]);
  });
}

const download = cachedBytes("download", pull);

async function pull({ repoURL, chart, version }: RemoteChart): Promise<Buffer> {
  const url = repoURL.replace(/\/+$/, "");
  const isOci = url.startsWith("oci:");
  const login = isOci ? undefined : await loginFor(url);
  const task = `helm pull of ${chart} ${version}`;
  return withRegistryFlags(url, (flags) =>
    withHelm(async (run, folder) => {
      if (login) await useLogin(login, run, folder, task);
      const where = isOci ? [`${url}/${chart}`] : login ? [`wanted/${chart}`] : [chart, `--repo=${repoURL}`];
      await run(["pull", ...where, `--version=${version}`, `--destination=${folder}`, ...flags], { task });
      // A proxy's page or half a file can come with the status 200, and must not reach the cache.
      const archive = archiveIn(folder);
      const facts = factsOfArchive(archive);
      if (typeof facts === "string") throw new HelmError(`what the server sent is no chart: ${facts}`);
      return archive;
    }),
  );
}

export function accessRemedy(repoURL: string): string {
  const access = repoURL.startsWith("oci:")
    ? "helm registry login"
    : `helm repo add NAME ${repoURL} --username USER`;
  return `Check the name, the version and the network. If the repository is private, run \`${access}\`.`;
}

function fetchError({ repoURL, chart, version }: RemoteChart, said: HelmError, at: Position): InputError {
  return InputError.of(
    at,
    `cannot fetch ${chart} ${version} from ${repoURL}: ${oneLine(said)}`,
    accessRemedy(repoURL),
  );
}
