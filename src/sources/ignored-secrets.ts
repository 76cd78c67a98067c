// A team keeps a file out of git because it is secret. Whatever a render takes from it would be committed in dist/.
import { isAbsolute, posix } from "node:path";
import { errorCode } from "../base/errors.js";
import { startOf } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { BYTES, GIT_IGNORED, TREE, TREE_DIGEST } from "../base/questions.js";
import { toBase64 } from "../base/secrets.js";
import { describeObject } from "../kubernetes/manifest.js";
import { contentOf, hasSecretContent } from "../kubernetes/secrets.js";
import type { App } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";

/** Shorter text stands in a file by chance. */
const SHORTEST = 4;

/** The apps, with a note for each Secret that holds text from a file which was read and which git ignores. */
export async function withIgnoredSecrets(project: Project, apps: App[]): Promise<App[]> {
  if (!apps.some(({ objects }) => objects.some(hasSecretContent))) return apps;
  const files = (await ignoredInputs(project)).map((path) => ({ path, bytes: project.bytes(path) }));
  if (files.length === 0) return apps;

  return apps.map((app) => {
    const notes = app.objects.filter(hasSecretContent).flatMap((secret) =>
      contentOf(secret).flatMap(([key, text]): Finding<InRender>[] => {
        const spellings = [text.trim(), toBase64(text)];
        const holds = (bytes: Buffer) =>
          spellings.some((one) => bytes.includes(one)) || text === bytes.toString();
        const file = text.trim().length < SHORTEST ? undefined : files.find(({ bytes }) => holds(bytes));
        if (file === undefined) return [];
        const message = `${describeObject(secret)} takes its key ${key} from this file, which git ignores`;
        return [{ rule: "secret-from-ignored-file", message, at: startOf(file.path) }];
      }),
    );
    return { ...app, notes: [...(app.notes ?? []), ...notes] };
  });
}

/** What `helm dependency build` or npm fetched is ignored too, and is public. */
const IS_FETCHED = /(?:^|\/)node_modules\/|\/charts\/[^/]+(?:\.tgz$|\/(?:values\.yaml$|templates\/))/;

async function ignoredInputs(project: Project): Promise<string[]> {
  const read = project.reads
    .filter(([question]) => [BYTES, TREE, TREE_DIGEST].some(({ name }) => name === question))
    .map(([, [path = ""]]) => posix.normalize(path))
    .filter((path) => !isAbsolute(path) && !IS_FETCHED.test(path));
  // Regions have their top folders in common. git refuses them all for one that is outside the repository.
  const tops = [...new Set(read.map((path) => /^(?:\.\.\/)*[^/]+/.exec(path)?.[0] ?? "."))].sort();
  const outside = tops.filter((top) => top.startsWith(".."));
  const lists = [tops.filter((top) => !outside.includes(top)), ...outside.map((top) => [top])];
  const ignored = (await Promise.all(lists.map((paths) => ignoredBelow(project, paths)))).flat();
  // A project that git ignores as a whole commits nothing.
  if (ignored.includes("config/defaults.yaml")) return [];
  const wasRead = (file: string) => read.some((path) => path === "." || `${file}/`.startsWith(`${path}/`));
  return ignored.filter((file) => !IS_FETCHED.test(file) && wasRead(file) && project.kind(file) === "file");
}

async function ignoredBelow(project: Project, paths: readonly string[]): Promise<string[]> {
  try {
    const { stdout } = await project.ask(GIT_IGNORED, ...paths);
    return stdout.toString().split("\0").filter(Boolean);
  } catch (thrown) {
    if (errorCode(thrown) === "ENOENT") return [];
    throw thrown;
  }
}
