// A chart, a kustomization or plain manifests at a commit of another repository.
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, posix, sep } from "node:path";
import { extract } from "tar/extract";
import { cachedBytes } from "../base/cache.js";
import { digestOfFiles } from "../base/digest.js";
import { errorCode, InputError, problemsIn, throwIfErrors } from "../base/errors.js";
import { readFiles } from "../base/files.js";
import { Folder } from "../base/folder.js";
import type { Position, Problem } from "../base/problem.js";
import { runProgram, withScratchFolder } from "../base/programs.js";
import { Project } from "../base/project.js";
import type { Lock } from "../config/lock.js";
import type { Fetcher } from "../helm/fetch.js";
import { packChart } from "../helm/pack.js";
import type { Source } from "../model/app.js";
import { copiedSource } from "./helm.js";
import { buildKustomization, kustomizationIn } from "./kustomize.js";
import { isWanted, manifestFiles, manifestsSource, type FileFilter } from "./manifests.js";

export interface GitFolder {
  readonly url: string;
  readonly revision: string;
  /** "." is the repository's root. */
  readonly path: string;
  readonly filter?: FileFilter;
  /** A clone on this machine to take the commit from. */
  readonly via?: string;
}

/** As Argo CD does, this tells what the folder holds by its files. `at` is the config line that names it. */
export function openGitFolder(
  project: Project,
  from: GitFolder,
  tools: { readonly lock: Lock; readonly fetcher: (label: string) => Promise<Fetcher> },
  at: Position,
): Promise<Source> {
  const { url, revision, path } = from;
  const label = `${url} ${revision} ${path}`;
  return withCheckout(project, from, at, async (checkout) => {
    const [root, folder] = [new Folder(checkout), join(checkout, path)];
    if (!existsSync(folder))
      throw InputError.of(at, `${path} is a link that leads to nothing in ${url}`, "Name the folder itself.");
    const files = statSync(folder).isDirectory()
      ? readFiles(folder)
      : [[path, readFileSync(folder)] as const];
    tools.lock.record(label, { digest: `sha256:${digestOfFiles(files)}` }, at);
    if (kustomizationIn(root, path)) {
      const built = await buildKustomization(root, path, at);
      return manifestsSource(project, path, [{ name: path, read: () => built }], at, at);
    }
    if (existsSync(join(folder, "Chart.yaml"))) {
      const fetcher = await tools.fetcher(path);
      return copiedSource(
        await packChart({ root, folder: path, label: path, at, editable: false }, fetcher),
        label,
        fetcher.helm,
      );
    }
    refuseSubmodules(folder, from, at);
    const problems: Problem[] = [];
    const texts = manifestFiles(root, path, from.filter ?? {}, problems);
    throwIfErrors(problems);
    return manifestsSource(project, path, texts, at, at);
  });
}

/** Argo CD would deploy a submodule's manifests too. In an archive, only a submodule is an empty folder. */
function refuseSubmodules(folder: string, { url, path, filter = {} }: GitFolder, at: Position): void {
  if (!statSync(folder).isDirectory()) return;
  const isEmpty = (inner: string) =>
    lstatSync(join(folder, inner)).isDirectory() && readdirSync(join(folder, inner)).length === 0;
  const submodule = [".", ...readdirSync(folder, { recursive: true, encoding: "utf8" })]
    .map((inner) => inner.replaceAll(sep, "/"))
    .find((inner) => isWanted(posix.join(inner, "any.yaml"), filter) && isEmpty(inner));
  if (submodule === undefined) return;
  const message = `${posix.join(path, submodule)} in ${url} is a submodule, which fleetc does not fetch`;
  throw InputError.of(at, message, "Name its repository in an app of its own, and exclude it from this one.");
}

/** Lends `work` a scratch folder that holds a commit, as far as `path` may need it. */
export async function withCheckout<Result>(
  project: Project,
  from: GitFolder,
  at: Position,
  work: (root: string) => Promise<Result>,
): Promise<Result> {
  const { url, via, revision, path } = from;
  const archive = await fetchedTree(project.cache, { url: via ?? url, revision, path }).catch(
    (thrown: unknown) => {
      throw new InputError(problemsIn(thrown, at).map((problem) => ({ ...problem, at })));
    },
  );
  return withScratchFolder((scratch) => {
    const [file, root] = [join(scratch, "tree.tar"), join(scratch, "tree")];
    writeFileSync(file, archive);
    mkdirSync(root);
    // tar leaves out a link that leads out of the folder.
    extract({ file, cwd: root, sync: true, preserveOwner: false });
    return work(root);
  });
}

const fetchedTree = cachedBytes("git tree", fetchTree);

function fetchTree({ url, revision, path }: GitFolder): Promise<Buffer> {
  const at = undefined;
  return withScratchFolder(async (cwd) => {
    // Inside a hook, git's variables name the user's own repository. Logins and proxies stay.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", GIT_LITERAL_PATHSPECS: "1" };
    const git = (...args: string[]) =>
      runProgram("git", args, { task: `git ${args[0] ?? ""} of ${url}`, cwd, env });
    try {
      await git("init", "--bare", `--object-format=${revision.length === 64 ? "sha256" : "sha1"}`);
    } catch (thrown) {
      if (errorCode(thrown) !== "ENOENT") throw thrown;
      throw InputError.of(at, `${url} needs git, which is not on the PATH`, "Install git.");
    }
    // Not every server hands out a commit by its id.
    let fetched = await git("fetch", "--depth=1", "--", url, revision);
    if (fetched.code !== 0) fetched = await git("fetch", "--", url, "+refs/*:refs/all/*");
    if (fetched.code !== 0) {
      const said = fetched.stderr.split("\n")[0]?.replace(/^fatal: /, "") ?? "";
      throw InputError.of(
        at,
        `cannot fetch ${url}: ${said}`,
        "Check the URL and the network, and that `git ls-remote` can log in to it.",
      );
    }
    const listed = await git("ls-tree", "-r", "-z", revision, "--", path);
    if (listed.code !== 0)
      throw InputError.of(at, `${url} has no commit ${revision}`, "Check the id, and that it was pushed.");
    if (listed.stdout.length === 0)
      throw InputError.of(
        at,
        `${url} has no ${path} at ${revision}`,
        "Give the folder's path from the repository's root.",
      );

    // A link, a kustomization's base or a chart's file:// dependency may lie anywhere in the repository.
    const reachesOut =
      /(?:^|\0)120000 |[\t/]kustomization(?:\.ya?ml)?\0/i.test(listed.stdout.toString()) ||
      (await git("grep", "--quiet", "--fixed-strings", "file://", revision, "--", path)).code === 0;
    // The files must be the commit's own, whatever its attributes ask of an archive or a checkout.
    mkdirSync(join(cwd, "info"), { recursive: true });
    writeFileSync(join(cwd, "info/attributes"), "* -export-ignore -export-subst -text -ident -filter\n");
    return (await git("archive", "--format=tar", revision, "--", reachesOut ? "." : path)).stdout;
  });
}
