import { execFileSync } from "node:child_process";

const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];

/** Runs git without the machine's own settings, which may sign commits or run hooks. */
export function git(cwd, ...args) {
  const env = { ...process.env, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", [...IDENTITY, ...args], { cwd, env, encoding: "utf8", stdio: "pipe" }).trim();
}

/** Commits everything, and returns the commit. */
export function commit(cwd) {
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--allow-empty", "--message=Change");
  return git(cwd, "rev-parse", "HEAD");
}
