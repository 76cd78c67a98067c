// What a project's own TypeScript can read. Code that imports only fleetc, its libraries and the project's files, and
// names nothing that reaches the outside, is a function of those files. A run that has only such code can end early.
import { dirname, join } from "node:path";
import jsTokens from "js-tokens";
import { Project } from "../base/project.js";

/** fleetc gives a chart its own copies of these, so they are a part of its version. */
const LIBRARIES = ["fleetc", "cdk8s", "cdk8s-plus-28", "constructs", "zod"];

/** The ways to the environment, the clock, chance, the locale and other code, and to cdk8s's readers of files. */
const OUTSIDE =
  /^(?:process|globalThis|global|require|module|eval|Function|fetch|crypto|performance|navigator|Date|Intl|Temporal|random|toLocale\w+|localeCompare|__dirname|__filename|jiti\w*|App|Include|Helm|load|addFile|addDirectory)$/;

/** These are also usual names for a key, and are harmless as one. */
const ONLY_AS_VARIABLE = /^(?:process|global|require|module|crypto|performance)$/;

/** Puts a file and all that it imports into the project's record, or notes that there is no knowing what it reads. */
export function recordCode(project: Project, file: string, seen = new Set<string>()): void {
  const real = project.realPath(file);
  if (seen.has(real)) return;
  seen.add(real);
  const text = project.bytes(file).toString();
  if (file.endsWith(".json")) return;

  const { imports, reachesOutside } = scan(text);
  if (reachesOutside) project.hasUnknownReads = true;
  for (const name of imports.filter((one) => !LIBRARIES.includes(one))) {
    const found = name.startsWith(".")
      ? candidatesFor(join(dirname(real), name)).filter((path) => project.kind(path) === "file")
      : [];
    if (found.length === 0 || found.some((path) => path.endsWith("package.json")))
      project.hasUnknownReads = true;
    for (const path of found) recordCode(project, path, seen);
  }
}

/** Every file that the loader might take for an import. A new one among them can change its choice. */
function candidatesFor(path: string): string[] {
  const stems = [...new Set([path, path.replace(/\.[cm]?js$/, ""), `${path}/index`])];
  const endings = [".ts", ".js", ".mts", ".mjs", ".cts", ".json"];
  return [
    ...new Set([
      path,
      `${path}/package.json`,
      ...stems.flatMap((stem) => endings.map((ending) => stem + ending)),
    ]),
  ];
}

function scan(code: string): { imports: string[]; reachesOutside: boolean } {
  const tokens = [...jsTokens(code)].filter(({ type }) => !/Comment|WhiteSpace|LineTerminator/.test(type));
  const words = (from: number, to: number) =>
    tokens
      .slice(Math.max(0, from), to)
      .map(({ value }) => value)
      .join(" ");
  const imports: string[] = [];
  let reachesOutside = false;
  for (const [index, { type, value }] of tokens.entries()) {
    const [before, after] = [words(index - 1, index), words(index + 1, index + 2)];
    if (type === "StringLiteral" && (before === "from" || before === "import"))
      imports.push(value.slice(1, -1));
    else if (type === "StringLiteral")
      reachesOutside ||= before === "[" && after === "]" && OUTSIDE.test(value.slice(1, -1));
    else if (value === "import" && (after === "(" || after === "."))
      // f.file() and f.crd() take such a URL, and read the file through the project.
      reachesOutside ||= !/^(?:file|crd) \( (?:\w+ , )?new URL \( \S+ , import \. meta \. url \)$/.test(
        words(index - 10, index + 6).replace(/^.*?(?=\b(?:file|crd) \()/, ""),
      );
    else if (type === "IdentifierName" && (OUTSIDE.test(value) || value.includes("\\"))) {
      const isKey =
        before === "." || before === "?." || ((before === "{" || before === ",") && after === ":");
      reachesOutside ||= !(isKey && ONLY_AS_VARIABLE.test(value));
    }
  }
  return { imports, reachesOutside };
}
