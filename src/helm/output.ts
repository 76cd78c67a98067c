import { decodeText } from "../base/decode.js";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { valueAt, type Json } from "../base/json.js";
import { entry } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { compareText } from "../base/text.js";
import { readData } from "../base/yaml/read.js";
import { textOf } from "../kubernetes/fields.js";
import { unwrapLists } from "../kubernetes/manifest.js";
import { MANIFEST_LIMITS } from "../kubernetes/read/documents.js";
import { HelmError } from "./program.js";

/** One document that Helm printed, or one item of a list. */
export interface Printed {
  readonly template: string;
  readonly value: Json;
  /** The keys that stand twice in the template's output, with the first of its documents. */
  readonly repeatedKeys: readonly Problem[];
}

/** Reads what `helm template` printed, in the order of the templates' names, without the tests. */
export type OutputReader = (output: Buffer) => Printed[];

/** Most of a chart, and its large CRDs above all, is the same whatever the values. That is parsed once. */
export function outputReader(): OutputReader {
  const parsed = new Map<string, ReturnType<typeof documentsIn>>();
  return (output) => {
    return partsOf(output)
      .flatMap((part) => {
        const template = part.toString("utf8", 0, part.indexOf("\n"));
        const text = part.subarray(part.indexOf("\n") + 1);
        const { values, repeatedKeys } = entry(parsed, digestOf(text), () => documentsIn(text, template));
        return values.map((value, index) => ({
          template,
          value,
          repeatedKeys: index === 0 ? repeatedKeys : [],
        }));
      })
      .sort((a, b) => compareText(a.template, b.template));
  };
}

const HEADING = "---\n# Source: ";

/** What follows each heading. Most of it is never turned into text. */
function partsOf(output: Buffer): Buffer[] {
  const starts: number[] = [];
  for (let at = output.indexOf(HEADING); at >= 0; at = output.indexOf(HEADING, at + 1))
    if (at === 0 || output[at - 1] === 0x0a) starts.push(at);
  return starts.map((start, index) => output.subarray(start + HEADING.length, starts[index + 1]));
}

function documentsIn(bytes: Buffer, template: string): { values: Json[]; repeatedKeys: Problem[] } {
  try {
    const repeatedKeys: Problem[] = [];
    const text = decodeText(Buffer.from(bytes.toString()), template);
    const documents = readData(text, template, { limits: MANIFEST_LIMITS, repeatedKeys });
    const values = documents
      .flatMap((document) => unwrapLists(document))
      .map(({ value }) => value)
      .filter((value) => !isTest(value));
    return { values, repeatedKeys };
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    const { message = "invalid YAML", at } = thrown.problems[0] ?? {};
    throw new HelmError(`${template}, in line ${at?.line ?? 1} of what it prints: ${message}`);
  }
}

/** Helm's own --skip-tests would also drop a hook that has other events, and that an install runs. */
export function isTest(object: Json): boolean {
  const events = textOf(valueAt(object, ["metadata", "annotations", "helm.sh/hook"]))?.split(",");
  return events?.every((event) => /^\s*test(?:-success)?\s*$/i.test(event)) ?? false;
}
