// The functions whose result depends on chance or the clock, and where a chart can hide a call of one: `tpl` makes a
// template of any value, any file and any string literal.
import { memoised } from "../base/digest.js";
import { mapText, stringsIn, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { actionsIn, literalsIn, losesOrder, templatesOf, withLiterals } from "./actions.js";
import type { ChartFiles } from "./archive.js";
import { dataIn } from "./chart.js";
import { IS_TEMPLATE, rewritten, type ChartContent } from "./content.js";

export const NOW = /\bnow\b/;
export const KEYS = /\bkeys\b/;
export const VALUES = /\bvalues\b/;

/** No other word is spelt like one of these, so it counts wherever it stands. */
export const RANDOM =
  /\b(?:rand(?:AlphaNum|Alpha|Numeric|Ascii|Bytes|Int)|uuidv4|gen(?:CA|PrivateKey|(?:Self)?SignedCert)(?:WithKey)?|encryptAES)\b/;
export const UNREPEATABLE = new RegExp(
  String.raw`${RANDOM.source}|\b(?:shuffle|htpasswd|bcrypt|now|ago|values)\b`,
);

/** With those that depend on the time zone. */
export const UNCERTAIN = new RegExp(
  String.raw`${UNREPEATABLE.source}|\b(?:date|dateInZone|date_in_zone|htmlDate|htmlDateInZone|toDate|mustToDate|durationRound)\b`,
);
export const UNCERTAIN_OR_KEYS = new RegExp(`${UNCERTAIN.source}|${KEYS.source}`);

const LOOSE_ACTION = /\{\{[^]*?\}\}/g;

/** In YAML a quote may be escaped, so strings are not told from code here. */
const bare = (names: RegExp) => new RegExp(String.raw`(?<![.$\w"-])(?:${names.source})`, "g");

function mayCall(text: string, names: RegExp): boolean {
  return (
    text.includes("{{") &&
    names.test(text) &&
    (text.match(LOOSE_ACTION) ?? []).some((action) => bare(names).test(action))
  );
}

/** What `tpl` can be given in a chart, beside its release's values. Undefined if the chart never calls it. */
const textsForTpl = byIdentity((files: ChartFiles) => {
  const templates = templatesOf(files).map(([, text]) => text);
  const actions = templates.flatMap(actionsIn);
  if (!actions.some((action) => /\btpl\b/.test(action))) return undefined;

  const literals = actions.flatMap((action) => {
    const own = literalsIn(action);
    // `printf` can put a call together from several.
    const composes =
      own.some((text) => text.includes("{{")) && /\b(?:printf?|cat|list|replace)\b/.test(action);
    return composes ? [...own, `{{ ${own.join(" ").replaceAll("}}", "")} }}`] : own;
  });
  const isValues = (path: string) => /^(?:charts\/[^/]+\/)*(?:values|Chart)\.yaml$/.test(path);
  const defaults = [...files.keys()]
    .filter(isValues)
    .flatMap((path) => textsIn(dataIn(files, path) ?? String(files.get(path))));
  const others = [...files].filter(
    ([path, content]) => !IS_TEMPLATE.test(path) && !isValues(path) && content.includes("{{"),
  );
  // What a template prints outside its actions can go through `tpl` too, but holds no `{{` that a literal did not give.
  return {
    short: [...literals, ...defaults],
    files: once(() => others.map(([, content]) => content.toString())),
    readsFiles: actions.some((action) => action.includes("Files")),
  };
});

const textsIn = (value: Json) => [...stringsIn(value)].map(({ text }) => text);

const hiddenInChart = memoised(
  (files: ChartFiles, { names, valuesReadFiles }: { names: RegExp; valuesReadFiles: boolean }) => {
    const texts = textsForTpl(files);
    if (texts === undefined) return false;
    const readsFiles =
      texts.readsFiles || valuesReadFiles || texts.short.some((text) => text.includes(".Files"));
    return hidesIn(texts.short, names) || (readsFiles && texts.files().some((text) => mayCall(text, names)));
  },
);

function hidesIn(texts: readonly string[], names: RegExp): boolean {
  return texts.some((text) => mayCall(text, names) || names.test(RANDOM.exec(text)?.[0] ?? ""));
}

/** Whether one of some functions may be called through `tpl`, where the calls cannot be rewritten. */
export function hidesCalls(files: ChartFiles, values: JsonMap, names: RegExp): boolean {
  if (textsForTpl(files) === undefined) return false;
  const texts = textsIn(values);
  const valuesReadFiles = texts.some((text) => text.includes(".Files"));
  return hidesIn(texts, names) || hiddenInChart(files, { names, valuesReadFiles });
}

/** A number, since a quote could end the string that it is put in. */
export const HIDDEN_TRAP = "7357007357";

/** Makes each call that `tpl` might run fail. That also spoils text which is only data, so the output is of no use. */
export function withHiddenTraps(chart: ChartContent, values: JsonMap, names: RegExp) {
  const trap = (text: string) =>
    text.replace(LOOSE_ACTION, (action) =>
      action.replace(bare(names), (name: string, at: number) => {
        const end = action.indexOf("|", at);
        if (name === "keys" && end >= 0 && losesOrder(action, end)) return name;
        return `${name === "now" ? "" : "print "}(fail (toString ${HIDDEN_TRAP}))`;
      }),
    );
  return {
    chart:
      rewritten(chart, (text, path) => (IS_TEMPLATE.test(path) ? withLiterals(text, trap) : trap(text))) ??
      chart,
    values: mapText(values, trap),
  };
}
