// Helm holds every number as a float, and a template prints that: 1.1 for 1.10, and 7.304918e+06 for 7304918.
import { formatPath, stringsIn, withValue, type JsonMap } from "../base/json.js";
import { escapeRegExp } from "../base/text.js";
import type { TypedNumber } from "../config/typed-numbers.js";
import { isCrd, type Manifest } from "../kubernetes/manifest.js";
import { contentOf, isSecretObject } from "../kubernetes/secrets.js";
import type { Finding, InRender } from "../model/finding.js";

/** How a template or `toYaml` may print a number, where that is not how it was typed. */
export function otherSpellings({ value, text }: TypedNumber): string[] {
  const size = Math.abs(value);
  const hasExponent = size >= 1e6 || (size > 0 && size < 1e-4);
  const withExponent = value.toExponential().replace(/(?<=e[-+])\d$/, "0$&");
  return [String(value), ...(hasExponent ? [withExponent] : [])].filter((spelling) => spelling !== text);
}

function textWithin(objects: readonly Manifest[]): string {
  const texts = objects
    .filter((object) => !isCrd(object))
    .flatMap((object) => [
      ...[...stringsIn(object)].map(({ text }) => text),
      ...(isSecretObject(object) ? contentOf(object).map(([, text]) => text) : []),
    ]);
  return texts.join("\n");
}

/** `around` is the quote on both of its sides. */
function timesIn(text: string, number: string, around = ""): number {
  return text.match(new RegExp(`(?<!\\d)${around}${escapeRegExp(number)}${around}(?!\\d)`, "g"))?.length ?? 0;
}

/** A version, an id with a leading zero, or the start of a commit. Other numbers mean the same however they are spelt. */
const NAMES_SOMETHING = /^(?:[1-9]\d*\.\d*[1-9]0+|0\d{5,}|(?=.{7})\d+e\d+)$/;

/**
 * The numbers whose text changes on its way into a string. Where another spelling stands in one, a render with the
 * number as text shows whether it comes from there. `render` gives undefined for values that Helm refuses.
 */
export async function misprintedNumbers(
  { numbers = [], values }: { readonly numbers?: readonly TypedNumber[]; readonly values: JsonMap },
  objects: readonly Manifest[],
  render: (values: JsonMap) => Promise<readonly Manifest[] | undefined>,
): Promise<Finding<InRender>[]> {
  const printed = numbers.length > 0 ? textWithin(objects) : "";

  async function isMisprinted(number: TypedNumber): Promise<boolean> {
    const { path, text } = number;
    const spellings = otherSpellings(number).filter((spelling) => timesIn(printed, spelling) > 0);
    if (spellings.length === 0) return false;
    const asText = await render(withValue(values, path, text) as JsonMap);
    // The chart needs a number there. Only a long spelling is unlikely to stand in a string by chance.
    if (asText === undefined)
      return spellings.some((spelling) => spelling.length > 6 || NAMES_SOMETHING.test(text));
    const probed = textWithin(asText);
    const arrivals = timesIn(probed, text) - timesIn(printed, text);
    if (arrivals <= 0) return false;
    // In a file that `toYaml` or `toJson` writes, a number is still a number, and only text gains quotes.
    const quoted = (within: string, some: readonly string[]) =>
      some.reduce((sum, one) => sum + timesIn(within, one, '"'), 0);
    const serialised = quoted(probed, [text, ...spellings]) - quoted(printed, [text, ...spellings]);
    return arrivals > serialised || NAMES_SOMETHING.test(text);
  }

  const verdicts = await Promise.all(numbers.map(isMisprinted));
  return numbers
    .filter((_, index) => verdicts[index])
    .map(({ path }) => ({
      rule: "number-misprinted",
      message: `${formatPath(["values", ...path])} is read as a number, and its text changes where the chart prints it into a string`,
      path,
    }));
}
