// A commit of another repository, as `git checkout` gives it.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { cachedBytes } from "../base/cache.js";
import { memoised } from "../base/digest.js";
import { errorCode, InputError, problemsIn } from "../base/errors.js";
import { BROKEN_LINK, isWithin, realPathOf, writeFiles } from "../base/files.js";
import { runGit } from "../base/git.js";
import type { Position } from "../base/problem.js";
import type { ProgramResult } from "../base/programs.js";
import { Project } from "../base/project.js";
import { sharedScratchFolder, withScratchFolder } from "../base/scratch.js";

export interface GitCommit {
  readonly url: string;
  readonly revision: string;
}

/** Lends `work` a scratch folder that holds a commit, as far as `path` may need it. Throws at `at`. */
export async function withCheckout<Result>(
  { cache }: Project,
  { url, via, revision, path }: GitCommit & { readonly path: string; readonly via?: string },
  at: Position,
  work: (root: string) => Promise<Result>,
): Promise<Result> {
  const refuse = (thrown: unknown) => {
    if (errorCode(thrown) === "ENOENT")
      throw InputError.of(at, `${url} needs git, which is not on the PATH`, "Install git.");
    throw new InputError(problemsIn(thrown, at).map((problem) => ({ ...problem, at })));
  };
  const pack = await fetchedPack(cache, { url: via ?? url, revision }).catch(refuse);
  // A compile asks for the commit by its repository's URL, and need not fetch what the clone had.
  if (via !== undefined) fetchedPack.seed(cache, { url, revision }, pack);
  return repositoryOf(
    pack,
    revision,
  )((open) =>
    withScratchFolder(async (scratch) => {
      const root = join(scratch, "tree");
      await open()
        .then((repository) => checkOut(repository, root, { url, revision }, path))
        .catch(refuse);
      return work(root);
    }),
  );
}

const initArguments = (revision: string) => [
  "init",
  "--quiet",
  "--bare",
  "--template=",
  `--object-format=${revision.length === 64 ? "sha256" : "sha1"}`,
];

/** Inside a hook, git's variables name the user's own repository. */
function environmentWithout(names: RegExp): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !names.test(name));
  return { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", GIT_LITERAL_PATHSPECS: "1" };
}

const fetchedPack = cachedBytes("git pack", fetchPack);

/** The commit and its files, without their history. The user's logins, proxies and URL rewrites apply. */
function fetchPack({ url, revision }: GitCommit): Promise<Buffer> {
  return withScratchFolder(async (cwd) => {
    const env = environmentWithout(/^GIT_(?:DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR)$/);
    const git = (args: readonly string[], input?: string) =>
      runGit([`--git-dir=${cwd}`, ...args], {
        task: `git ${args[0] ?? ""} of ${url}`,
        cwd,
        env,
        input,
      });
    await git(initArguments(revision));
    // Not every server hands out a commit by its id.
    let fetched = await git(["fetch", "--depth=1", "--", url, revision]);
    if (fetched.code !== 0) fetched = await git(["fetch", "--", url, "+refs/*:refs/all/*"]);
    if (fetched.code !== 0) {
      const said = /^.*no space left.*/im.exec(fetched.stderr)?.[0] ?? fetched.stderr.split("\n")[0] ?? "";
      const remedy = "Check the URL and the network, and that `git ls-remote` can log in to it.";
      throw InputError.of(undefined, `cannot fetch ${url}: ${said.replace(/^fatal: /, "")}`, remedy);
    }
    const objects = await git(["rev-list", "--objects", "--no-walk", revision, "--"]);
    if (objects.code !== 0)
      throw InputError.of(
        undefined,
        `${url} has no commit ${revision}`,
        "Check the id, and that it was pushed.",
      );
    return succeeded(await git(["pack-objects", "--quiet", "--stdout"], objects.stdout.toString()), url);
  });
}

/** git goes on past a file that it could not write, so whatever it says beside its result is a failure. */
function succeeded({ code, stdout, stderr }: ProgramResult, url: string): Buffer {
  if (code === 0 && stderr === "") return stdout;
  throw InputError.of(
    undefined,
    `git cannot check out ${url}: ${stderr.trim().replace(/\s+/g, " ").slice(0, 500)}`,
    "Correct what it reports.",
  );
}

/** None of this machine's settings applies, such as core.autocrlf, a filter or a hook. */
function isolatedGit(
  repository: string,
  args: readonly string[],
  options: { input?: Buffer; root?: string } = {},
) {
  const { input, root } = options;
  const env = {
    ...environmentWithout(/^GIT_|^XDG_CONFIG_HOME$|^HOME$/),
    ...{ GIT_CONFIG_NOSYSTEM: "1", GIT_ATTR_NOSYSTEM: "1", GIT_DIR: repository },
    ...(root !== undefined && { GIT_WORK_TREE: root, GIT_INDEX_FILE: `${root}.index` }),
  };
  return runGit(args, { cwd: root ?? repository, env, input });
}

/** A repository of the one commit, made once for all the folders that wait for it. */
const repositoryOf = memoised((pack: Buffer, revision: string) =>
  sharedScratchFolder(async (repository) => {
    succeeded(await isolatedGit(repository, initArguments(revision)), revision);
    succeeded(await isolatedGit(repository, ["index-pack", "--stdin"], { input: pack }), revision);
  }),
);

async function checkOut(
  repository: string,
  root: string,
  { url, revision }: GitCommit,
  path: string,
): Promise<void> {
  mkdirSync(root);
  const git = async (...args: string[]) =>
    succeeded(await isolatedGit(repository, args, { root }), url).toString();
  const listed = await git("ls-tree", "-r", "-z", revision, "--", path);
  if (listed === "")
    throw InputError.of(
      undefined,
      `${url} has no ${path} at ${revision}`,
      "Give the folder's path from the repository's root.",
    );

  // A link, a kustomization's base or a chart's file:// dependency may lie anywhere in the repository.
  const reachesOut =
    /(?:^|\0)120000 |[\t/]kustomization(?:\.ya?ml)?\0/i.test(listed) ||
    (await isolatedGit(repository, ["grep", "--quiet", "--fixed-strings", "file://", revision, "--", path]))
      .code === 0;
  await git("read-tree", revision);
  const files = await git("ls-files", "-z", "--stage", "--", reachesOut ? "." : path);
  const input = Buffer.from(files.replace(/[^\0\t]*\t([^\0]*\0)/g, "$1"));
  succeeded(await isolatedGit(repository, ["checkout-index", "-z", "--stdin"], { root, input }), url);

  // Argo CD refuses a link out of the repository too. It would put this machine's files into dist/.
  const real = realPathOf(root);
  const links = [...files.matchAll(/(?:^|\0)120000 [^\t]*\t([^\0]*)/g)].map(([, link = ""]) => link);
  const escaping = links.filter((link) => !isWithin(real, realPathOf(join(root, link))));
  const own = escaping.find((link) => isWithin(join(root, path), join(root, link)));
  if (own !== undefined)
    throw InputError.of(
      undefined,
      `${own} in ${url} is a link that leads out of the repository`,
      "Use a commit without it.",
    );
  // Whatever reaches one of the others from the folder finds a link to nothing, and fails.
  for (const link of escaping) rmSync(join(root, link));
  writeFiles(
    root,
    escaping.map((link) => [link, BROKEN_LINK]),
  );
}
