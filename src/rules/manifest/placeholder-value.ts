import { formatPath, valueAt, type Path } from "../../base/json.js";
import { CRD, itemsOf, listOf, namesOf, textOf } from "../../kubernetes/fields.js";
import { flagsOf } from "../../kubernetes/flags.js";
import { parseImage } from "../../kubernetes/images.js";
import { containersOf, type Container } from "../../kubernetes/pods.js";
import { isBuiltInType } from "../../kubernetes/schemas.js";
import type { Finding } from "../../model/finding.js";
import type { ManifestRule } from "../rule.js";
import { stringSearch } from "../shared/strings.js";

/** What Go and JavaScript print for a value that is not there. */
const PRINTED = /<no value>|%!\w\((?:<nil>|MISSING)\)|<nil>|\[object Object\]/;
/** A word for nothing, or a token left for `sed`: as the whole value, or as one part of a URL or an ARN. */
const WORD =
  /^(?:null|undefined|__[A-Za-z][\w.-]*__)$|(?<=[/:.@])(?:undefined|__[A-Za-z][\w-]*?__)(?=$|[/:.@-])|(?<=^(?:arn:|https?:\/\/).*[/:.]|:\/\/)null(?=$|[/:.])/;
/** In every one of those, and much quicker to look for. */
const SUSPECT = /<n|%!|__|\[o|null|undefined/;
/** Python's own names. Prometheus has more, in settings that are about labels. */
const DUNDER = /^__(?:main|init|pycache|pypackages)__$/;
const ABOUT_LABELS = /label|match|metric|query|separator|delimiter|null/i;

/** Settings that say where or who, for which nothing is never an answer. */
const NEEDS_VALUE =
  /(?:^|[-_.])(?:cluster|name|id|region|account|url|arn|table|queue|bucket|endpoint|domain|image|port|address)$/i;
/** Settings for which nothing commonly means "all" or "none". */
const MAY_BE_EMPTY =
  /namespaces?$|selector|filter|prefix|suffix|feature-gates|proxy|labels|annotations|config$|class|listen|bind|external|^-\w$/i;

function placeholderIn(value: string, name = ""): string | undefined {
  if (!SUSPECT.test(value)) return undefined;
  // Scripts and templates may well test for these words.
  if (value.length > 1000 || /[\n"'{]/.test(value)) return undefined;
  const [word] = PRINTED.exec(value) ?? (value.includes(" ") ? undefined : WORD.exec(value)) ?? [];
  if (word === undefined || DUNDER.test(word)) return undefined;
  return /^__[a-z_]+__$|^null$/.test(word) && ABOUT_LABELS.test(name) && !/address|url|port/i.test(name)
    ? undefined
    : word;
}

const holds = (what: string, word: string) => `${what} holds the placeholder "${word}"`;

function* containerFindings(container: Container): Generator<Finding<{ path: Path }>> {
  for (const { name, value, path } of flagsOf(container)) {
    const word = placeholderIn(value, name);
    if (word) yield { path, message: holds(name, word) };
    if (value !== "" || MAY_BE_EMPTY.test(name)) continue;
    // Someone had to type the quotes of an empty argument, so that one is likely meant.
    const unsure = !NEEDS_VALUE.test(name);
    if (!unsure || valueAt(container.value, path.slice(-2)) !== "")
      yield { path, message: `${name} has no value`, unsure, usualInThirdParty: true };
  }
  for (const key of ["command", "args"]) {
    const index = listOf(container.value[key]).indexOf(null);
    if (index >= 0) yield { path: [...container.path, key, index], message: "an argument has no value" };
  }
  for (const { value: variable, path } of itemsOf(container, "env")) {
    const name = textOf(variable.name) ?? "";
    const word = placeholderIn(textOf(variable.value) ?? "", name);
    // A quoted empty string is often meant. A bare `value:` is what a template leaves behind.
    const empty = variable.value === null || (variable.value === "" && NEEDS_VALUE.test(name));
    if (word) yield { path: [...path, "value"], message: holds(name, word) };
    else if (empty && !variable.valueFrom && !MAY_BE_EMPTY.test(name)) {
      yield { path: [...path, "value"], message: `${name} has no value`, unsure: true };
    }
  }
  const image = textOf(container.value.image) ?? "";
  if (!SUSPECT.test(image)) return;
  const word =
    placeholderIn(image) ??
    [parseImage(image).tag, ...image.split(/[/:]/, 1)].find(
      (part) => part === "null" || part === "undefined",
    );
  if (word) yield { path: [...container.path, "image"], message: holds("the image", word) };
}

const IS_NAME = /^name(?:space)?$|[a-z]Name$/;

/** Anywhere else, only a name, a printed nothing or a `__camelCase__` token is sure to be a mistake. */
const search = stringSearch((text, step) => {
  const word = placeholderIn(text);
  if (word === undefined) return undefined;
  return PRINTED.test(word) || /^__\w*[A-Z]\w*__$/.test(text) || IS_NAME.test(String(step))
    ? { message: word }
    : undefined;
});

export const placeholderValue: ManifestRule = {
  id: "placeholder-value",
  severity: "error",
  summary:
    "A flag, variable or name holds `null`, `<no value>`, `undefined`, `__name__` or nothing where it needs a value. In a third-party chart an empty flag is at most a warning, and only if it names a cluster, an address or the like.",
  reason:
    "A template was filled with a value that was never set. The server accepts the text, and the program fails or acts on the wrong thing.",
  remedy: "Set the value that the template reads, or leave the setting out when there is none.",

  *checkObject(object) {
    const { type } = namesOf(object);
    const findings = containersOf(object).flatMap((container) => [...containerFindings(container)]);
    yield* findings;
    for (const { path, message: word } of type === CRD ? [] : search(object)) {
      // In a custom resource a name can mean anything: Alertmanager's usual receiver is "null".
      if (!PRINTED.test(word) && path[0] !== "metadata" && !isBuiltInType(type)) continue;
      const field = formatPath(path);
      if (!findings.some((finding) => formatPath(finding.path) === field))
        yield { path, message: holds(formatPath(path.slice(-2)), word) };
    }
  },
};
