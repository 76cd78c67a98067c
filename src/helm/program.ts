import { readdirSync, readFileSync } from "node:fs";
import { devNull } from "node:os";
import { join, sep } from "node:path";
import type { Cache } from "../base/cache.js";
import { errorCode } from "../base/errors.js";
import { forShortGoRun, inTurn, runProgram } from "../base/programs.js";
import { Project } from "../base/project.js";
import { HELM_REPOSITORIES, HELM_VERSION, helmProgram } from "../base/questions.js";
import { withScratchFolder } from "../base/scratch.js";

/** The Helm that fleetc runs, and where its results are kept. */
export interface Helm {
  readonly version: string;
  readonly cache: Cache;
  /** The URL that `helm repo add` has stored under a name. */
  readonly repositoryUrl: (name: string) => Promise<string | undefined>;
}

/** Helm ran and refused. The message is what it said. */
export class HelmError extends Error {}

/** Any other error is thrown on. */
export function asHelmError(thrown: unknown): HelmError {
  if (thrown instanceof HelmError) return thrown;
  throw thrown;
}

export function oneLine({ message }: HelmError): string {
  return message.replace(/\s*\n\s*/g, " ");
}

/** The archive that Helm wrote into a folder. */
export function archiveIn(folder: string): Buffer {
  const name = readdirSync(folder).find((one) => one.endsWith(".tgz"));
  if (name === undefined) throw new HelmError("it wrote no archive");
  return readFileSync(join(folder, name));
}

/** Resolves to the reason when Helm cannot be run, for each chart to report at its own line. */
export async function findHelm(project: Project): Promise<Helm | string> {
  try {
    const { code, stdout, stderr } = await project.ask(HELM_VERSION);
    if (code !== 0) return `fails: ${errorIn(stderr)}`;
    return {
      version: stdout.toString(),
      cache: project.cache,
      repositoryUrl: (name) => repositoryUrl(project, name),
    };
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === undefined) throw thrown;
    if (helmProgram() !== "helm") return `cannot be run as FLEETC_HELM names it, ${helmProgram()} (${code})`;
    return code === "ENOENT" ? "is not on the PATH" : `cannot be run (${code})`;
  }
}

async function repositoryUrl(project: Project, wanted: string): Promise<string | undefined> {
  // Helm 3 fails where there are none.
  const { code, stdout } = await project.ask(HELM_REPOSITORIES);
  const added = code === 0 ? (JSON.parse(stdout.toString()) as { name: string; url: string }[]) : [];
  return added.find(({ name }) => name === wanted)?.url;
}

export type Run = (
  args: readonly string[],
  options: {
    readonly task: string;
    readonly input?: string;
    readonly timeZone?: string;
    readonly onWarnings?: (said: string) => void;
  },
) => Promise<Buffer>;

/** Waits for a turn, then lets `work` run Helm in an empty folder that is removed afterwards. */
export function withHelm<Result>(work: (run: Run, folder: string) => Promise<Result>): Promise<Result> {
  return inTurn(() => withScratchFolder((folder) => work(runIn(folder), folder)));
}

/** The same for a run that writes nothing, in a folder that other runs share. */
export function withHelmIn<Result>(
  open: () => Promise<string>,
  work: (run: Run, folder: string) => Promise<Result>,
): Promise<Result> {
  return inTurn(() => open().then((folder) => work(runIn(folder), folder)));
}

function runIn(folder: string): Run {
  return async (args, { task, input, timeZone = "UTC", onWarnings }) => {
    // Helm gets no cluster and no repository list. Registry logins and proxy settings stay the user's.
    const inherited = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^HELM_(?:KUBE|DEBUG)/.test(name)),
    );
    const env = {
      ...forShortGoRun(inherited),
      KUBECONFIG: devNull,
      HELM_NO_PLUGINS: "1",
      HELM_REPOSITORY_CONFIG: join(folder, "repositories.yaml"),
      HELM_REPOSITORY_CACHE: join(folder, "cache"),
      HELM_CONTENT_CACHE: join(folder, "cache"),
      TZ: timeZone,
    };
    const { code, stdout, stderr } = await runProgram(helmProgram(), args, { task, input, env });
    if (code !== 0) throw new HelmError(errorIn(stderr).replaceAll(folder + sep, ""));
    onWarnings?.(stderr);
    return stdout;
  };
}

/** Without the warnings before it, and the advice to use a flag that is Helm's and not ours. */
function errorIn(stderr: string): string {
  const said = stderr.replace(/^[^]*?^Error: /m, "").replace(/^Use --debug flag.*/m, "");
  return said.trim() || "it stopped without a message";
}
