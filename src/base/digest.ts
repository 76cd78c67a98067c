import { createHash, hash } from "node:crypto";
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { errorCode } from "./errors.js";
import { bytesOf, isBinary } from "./files.js";
import { byIdentity, entry } from "./memo.js";

export function digestOf(content: string | Buffer): string {
  return hash("sha256", content);
}

export const digestOfBytes = byIdentity((content: Buffer) => digestOf(content));

/** The id that git gives a file with this content, so that a commit's files can be compared without reading them. */
export function blobIdOf(content: string, algorithm: "sha1" | "sha256" = "sha1"): string {
  const bytes = isBinary(content) ? bytesOf(content) : content;
  return createHash(algorithm)
    .update(`blob ${Buffer.byteLength(bytes)}\0`)
    .update(bytes)
    .digest("hex");
}

const CHUNK = Buffer.allocUnsafeSlow(2 ** 18);

/** The same for a file, through one small buffer. Undefined if it cannot be read. */
export function blobIdOfFile(path: string): string | undefined {
  try {
    const descriptor = openSync(path, "r");
    try {
      const next = () => CHUNK.subarray(0, readSync(descriptor, CHUNK));
      const first = next();
      const isWhole = first.length < CHUNK.length;
      const id = createHash("sha1").update(`blob ${isWhole ? first.length : fstatSync(descriptor).size}\0`);
      id.update(first);
      if (!isWhole) for (let part = next(); part.length > 0; part = next()) id.update(part);
      return id.digest("hex");
    } finally {
      closeSync(descriptor);
    }
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}

/** A hash of some files' paths and bytes. */
export function digestOfFiles(files: Iterable<readonly [string, Buffer]>): string {
  return digestOf(JSON.stringify([...files].map(([path, content]) => [path, digestOfBytes(content)])));
}

/** Longer text is replaced by its hash, and remembered for its object. */
const SHORT = 512;
const canonicalForms = new WeakMap<object, string>();

/** Spares `digestOfInput` a walk through a large object. `form` must differ for any other content. */
export function rememberForm(value: object, form: string): void {
  canonicalForms.set(value, `<${form}>`);
}

/** A hash of everything in a step's input: plain data, with buffers, maps and patterns. */
export function digestOfInput(input: unknown): string {
  return digestOf(canonicalForm(input));
}

function canonicalForm(value: unknown): string {
  if (typeof value === "function") throw new TypeError("a cached step's input cannot hold a function");
  if (typeof value === "string") return value.length < SHORT ? JSON.stringify(value) : `s${digestOf(value)}`;
  if (typeof value !== "object" || value === null) return String(value);
  const known = canonicalForms.get(value);
  if (known !== undefined) return known;
  if (Buffer.isBuffer(value)) return `b${digestOfBytes(value)}`;
  if (value instanceof RegExp) return `r${JSON.stringify(String(value))}`;

  let form = Array.isArray(value) ? "[" : "{";
  if (Symbol.iterator in value)
    for (const item of value as Iterable<unknown>) form += `${canonicalForm(item)},`;
  else
    for (const [key, child] of Object.entries(value))
      form += `${JSON.stringify(key)}:${canonicalForm(child)},`;
  if (form.length < SHORT) return `${form}.`;
  const hashed = `#${digestOf(form)}`;
  canonicalForms.set(value, hashed);
  return hashed;
}

/** Remembers a pure step's result while its subject lives. The key is the subject's identity and all of `input`. */
export function memoised<Subject extends object, Input, Result>(
  step: (subject: Subject, input: Input) => Result,
): (subject: Subject, input: Input) => Result {
  const resultsFor = byIdentity<Subject, Map<string, Result>>(() => new Map());
  return (subject, input) => entry(resultsFor(subject), canonicalForm(input), () => step(subject, input));
}
