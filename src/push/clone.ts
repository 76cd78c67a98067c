// The clone that a bot pushes from. Every local step runs without yielding, so that a signal can put the clone back.
import { posix } from "node:path";
import { errorCode, InputError, UsageError } from "../base/errors.js";
import { runGit } from "../base/git.js";
import { runProgramNow, type ProgramResult } from "../base/programs.js";
import { hideSecrets } from "../base/secrets.js";

/** Where a clone pushes to. */
export interface Upstream {
  readonly remote: string;
  readonly branch: string;
}

/** The commit, the index and the files of a clone, the last two as trees. */
export interface CloneState {
  readonly head: string;
  readonly index: string;
  readonly files: string;
}

const IDENTITY = ["-c", "user.name=fleetc", "-c", "user.email=fleetc@localhost"];

export class Clone {
  private readonly top: string;
  /** From the repository's root to the project, with a slash at its end, or "". */
  readonly prefix: string;
  /** For a runner that has no identity of its own. */
  private readonly identity: readonly string[];

  constructor(project: string) {
    this.top = project;
    [this.top = "", this.prefix = ""] = this.git(["rev-parse", "--show-toplevel", "--show-prefix"]).split(
      "\n",
    );
    this.identity = this.attempt(["var", "GIT_COMMITTER_IDENT"]).code === 0 ? [] : IDENTITY;
  }

  private attempt(args: readonly string[], input?: string): ProgramResult {
    try {
      return runProgramNow("git", args, { task: "git", cwd: this.top, input });
    } catch (thrown) {
      if (errorCode(thrown) !== "ENOENT") throw thrown;
      throw InputError.of(undefined, "git is not on PATH", "Install it.");
    }
  }

  private git(args: readonly string[], input?: string): string {
    const { code, stdout, stderr } = this.attempt(args, input);
    if (code !== 0)
      throw gitFailure(
        `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg !== "-c") ?? ""} failed`,
        stderr,
      );
    return stdout.toString().trimEnd();
  }

  get head(): string {
    return this.git(["rev-parse", "HEAD"]);
  }

  /** What the flags say, or else the current branch's upstream, or else its name on origin. */
  upstream(flags: Partial<Upstream>): Upstream {
    const answer = (...args: string[]) => this.attempt(args).stdout.toString().trim() || undefined;
    const current = answer("symbolic-ref", "--quiet", "--short", "HEAD");
    const setting = (key: string) => current && answer("config", `branch.${current}.${key}`);
    // A branch that was started from another one tracks that one, and must not be pushed to it.
    const isTracking = setting("merge") === `refs/heads/${current ?? ""}`;
    const { remote = (isTracking && setting("remote")) || "origin", branch = current } = flags;
    if (branch === undefined)
      throw new UsageError("no branch is checked out. Name the one to push to with --branch");
    return { remote, branch };
  }

  /** What differs from HEAD, staged or not, by its path from the project. */
  changedPaths(): string[] {
    const lines = this.git(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]).split(
      "\0",
    );
    return lines.filter(Boolean).map((line) => posix.relative(`/${this.prefix}`, `/${line.slice(3)}`));
  }

  /** Stages some paths of the project as they are now, and gives the index as a tree. */
  stage(paths: readonly string[]): string {
    const input = paths.map((path) => `${posix.join(this.prefix, path)}\0`).join("");
    if (input !== "") this.git(["update-index", "--add", "--remove", "-z", "--stdin"], input);
    return this.git(["write-tree"]);
  }

  /** Goes to a state, from one in which `paths` have changed. A change to any other file stays. */
  restore({ head, index, files }: CloneState, paths: readonly string[]): void {
    this.git(["read-tree", "-m", "-u", this.stage(paths), files]);
    this.git(["reset", "--quiet", "--soft", head]);
    if (index !== files) this.git(["read-tree", "--reset", index]);
  }

  isAncestor(commit: string, of: string): boolean {
    return this.attempt(["merge-base", "--is-ancestor", commit, of]).code === 0;
  }

  /** Whether `tip` has changed any of some paths of the project since it parted from `commit`. */
  brings(tip: string, commit: string, paths: readonly string[]): boolean {
    return this.attempt(["diff", "--quiet", `${commit}...${tip}`, "--", ...this.pathspecs(paths)]).code === 1;
  }

  private pathspecs(paths: readonly string[]): string[] {
    return paths.map((path) => `:(literal)${this.prefix}${path}`);
  }

  /** Puts the commits that `tip` lacks on top of it. */
  rebase(tip: string, { remote, branch }: Upstream): void {
    const { code, stdout, stderr } = this.attempt([...this.identity, "rebase", "--no-autosquash", tip]);
    if (code === 0) return;
    this.attempt(["rebase", "--abort"]);
    const said = /^CONFLICT.*/m.exec(stdout.toString())?.[0] ?? stderr;
    throw gitFailure(`this clone's own commits do not go on top of ${remote}/${branch}`, said);
  }

  /** The commits since the last one that changed any of some paths, the newest first, as `<id> <subject>`. */
  commitsSince(paths: readonly string[]): string[] {
    const last = this.git(["log", "-1", "--first-parent", "--format=%H", "--", ...this.pathspecs(paths)]);
    const range = last === "" ? "HEAD" : `${last}..HEAD`;
    return this.git(["log", "--format=%H %s", range, "--"]).split("\n").filter(Boolean);
  }

  commit(message: string): void {
    this.git([...this.identity, "commit", "--quiet", "--cleanup=whitespace", "--file=-"], message);
  }

  /** Resolves to the branch's tip there. Undefined if the remote has no such branch yet. */
  async fetch({ remote, branch }: Upstream): Promise<string | undefined> {
    const { code, stderr } = await this.overNetwork([
      "fetch",
      "--no-tags",
      "--",
      remote,
      `refs/heads/${branch}`,
    ]);
    if (code === 0) return this.git(["rev-parse", "FETCH_HEAD"]);
    if (stderr.includes("couldn't find remote ref")) return undefined;
    throw gitFailure(`cannot fetch ${branch} from ${remote}`, stderr);
  }

  /** Resolves to what git said if the push was refused. */
  async push({ remote, branch }: Upstream): Promise<string | undefined> {
    const { code, stderr } = await this.overNetwork(["push", "--", remote, `HEAD:refs/heads/${branch}`]);
    return code === 0 ? undefined : stderr;
  }

  private overNetwork(args: readonly string[]): Promise<ProgramResult> {
    return runGit(args, { cwd: this.top, env: { ...process.env, LC_ALL: "C", GIT_TERMINAL_PROMPT: "0" } });
  }
}

export function gitFailure(message: string, said: string): InputError {
  return InputError.of(undefined, message, `${hideSecrets(said.trim())}\nNothing was pushed.`);
}
