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
  if (!isBinary(content)) return hash(algorithm, blobHeader(Buffer.byteLength(content)) + content);
  const bytes = bytesOf(content);
  return createHash(algorithm).update(blobHeader(bytes.length)).update(bytes).digest("hex");
}

const blobHeader = (size: number) => `blob ${size}\0`;

/** Left free before a file's bytes, so that most files are hashed with their header in one call. */
const HEADER_ROOM = 16;
const CHUNK_SIZE = 2 ** 18;
const BUFFER = Buffer.allocUnsafeSlow(HEADER_ROOM + CHUNK_SIZE);

/** The same for a file, through one small buffer. Undefined if it cannot be read. */
export function blobIdOfFile(path: string): string | undefined {
  try {
    const descriptor = openSync(path, "r");
    try {
      return blobIdOfOpenFile(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return undefined;
  }
}

function blobIdOfOpenFile(descriptor: number): string {
  const readChunk = () => readSync(descriptor, BUFFER, HEADER_ROOM, CHUNK_SIZE, null);
  let size = readChunk();
  if (size < CHUNK_SIZE) {
    const header = blobHeader(size);
    const start = HEADER_ROOM - header.length;
    BUFFER.write(header, start, "latin1");
    return hash("sha1", BUFFER.subarray(start, HEADER_ROOM + size));
  }
  const id = createHash("sha1").update(blobHeader(fstatSync(descriptor).size));
  for (; size > 0; size = readChunk()) id.update(BUFFER.subarray(HEADER_ROOM, HEADER_ROOM + size));
  return id.digest("hex");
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
