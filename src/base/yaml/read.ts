import { decodeText } from "../decode.js";
import { attempt, errorCode, InputError } from "../errors.js";
import { readAtMost } from "../files.js";
import type { Json } from "../json.js";
import { startOf } from "../problem.js";
import { LIMITS } from "./limits.js";
import { toJson, type YamlNode } from "./node.js";
import { parseDocuments, type ParseOptions } from "./parse.js";
import { readQuickly } from "./read-quickly.js";

/** Reads a user's text file. `file` is its name in messages. */
export function readText(path: string, file = path, limits = LIMITS, read = readAtMost): string {
  try {
    return decodeText(read(path, limits.fileBytes), file);
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === undefined) throw thrown;
    if (code === "EFBIG") {
      const message = `the file is larger than the limit of ${limits.fileBytes / 2 ** 20} MiB`;
      throw InputError.of(startOf(file), message, "Split it into smaller files.");
    }
    const reason = code === "ENOENT" ? "the file does not exist" : `the file cannot be read (${code})`;
    throw InputError.of(startOf(file), reason, "Check its path and its permissions.");
  }
}

/** Reads a file that holds at most one document. Undefined when it holds only comments. */
export function readDocument(path: string, file = path): YamlNode | undefined {
  return parseSingleDocument(readText(path, file), file);
}

export function parseSingleDocument(
  text: string,
  file: string,
  options?: ParseOptions,
): YamlNode | undefined {
  const [first, second] = parseDocuments(text, file, options);
  if (second) {
    throw InputError.of(
      second.at,
      "the file holds a second YAML document",
      'Remove the "---" above this line.',
    );
  }
  return first;
}

/** Reads a JSON file whose positions are not needed. */
export function readJson(path: string, file = path): Json {
  return parseJson(readText(path, file), file);
}

export function parseJson(text: string, file: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (thrown) {
    if (!(thrown instanceof SyntaxError)) throw thrown;
    // The YAML parser is slower, but forgives a trailing comma and says on which line the rest goes wrong.
    const root = parseSingleDocument(text, file);
    return root ? toJson(root) : null;
  }
}

/** The documents of a text whose positions are not needed. The last of two equal keys wins, as it does for Helm. */
export function readData(text: string, file: string, options: ParseOptions = {}): Json[] {
  return readQuickly(text) ?? [...parseDocuments(text, file, { repeatedKeys: [], ...options })].map(toJson);
}

/** The first document of another program's file, with positions. Undefined if it is broken, for that program to report. */
export function parseIfPossible(content: Buffer, file: string): YamlNode | undefined {
  return attempt([], () => [...parseDocuments(decodeText(content, file), file, { repeatedKeys: [] })])?.[0];
}
