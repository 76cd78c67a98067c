// Random values files for a schema. They are mostly valid, and the caller drops what is not.
import fc from "fast-check";
import { isMap, type Json, type JsonMap } from "../base/json.js";
import { entry } from "../base/memo.js";
import { typesOf, type Schema } from "../base/schema/schema.js";
import { isPlainYaml } from "../chart/operators/documents.js";

/** The texts and numbers that a chart's tests mention, which are the ones that take their other side. */
export interface Mentioned {
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
}

const PLAIN = {
  texts: ["a", "b", "web-1", "a.example.com"],
  keys: ["a", "b", "Z", "example.com/key"],
  numbers: [0, 1, 2, 3, -1, 80],
};

/** Also what YAML, a template or a shell could take for something else. */
const AWKWARD = {
  texts: ["", ...PLAIN.texts, "B", "no", "007", "1.30", "a: b #c", "{{ x }}", "a\nb\n", ' "é" <&> '],
  keys: [...PLAIN.keys, "10", "9"],
  numbers: [...PLAIN.numbers, 25_000_000],
};

/** A hand-written template prints a larger number as `1e+06`. */
const LARGEST_PLAIN = 999_999;

/** Quantities are in their canonical form, in which fleetc gives them to a chart and a stranger need not. */
const FORMATS: Readonly<Record<string, readonly string[]>> = {
  quantity: ["100m", "2", "512Mi", "1Gi"],
  hostname: ["a", "a.example.com"],
  email: ["a@example.com"],
  uri: ["https://example.com/a?b=c"],
  "uri-reference": ["/a"],
  ipv4: ["192.0.2.1"],
  ipv6: ["2001:db8::1"],
  uuid: ["123e4567-e89b-42d3-a456-426614174000"],
  date: ["2026-01-31"],
  time: ["03:04:05Z"],
  "date-time": ["2026-01-31T03:04:05Z"],
  duration: ["PT5M"],
};

interface MoreKeywords {
  readonly const?: Json;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: number;
  readonly exclusiveMaximum?: number;
  readonly multipleOf?: number;
  readonly minItems?: number;
  readonly propertyNames?: Schema;
  readonly examples?: readonly Json[];
  readonly allOf?: readonly Schema[];
}

type Values = fc.Arbitrary<Json>;

export function arbitraryValues(root: Schema, mentioned: Mentioned, isPlain = false): fc.Arbitrary<JsonMap> {
  const usual = isPlain ? PLAIN : AWKWARD;
  const largest = isPlain ? LARGEST_PLAIN : Number.MAX_SAFE_INTEGER;
  const matching = new Map<string, fc.Arbitrary<string>>();

  function text({ pattern, format = "", minLength = 0, allOf }: Schema & MoreKeywords): fc.Arbitrary<string> {
    const samples = FORMATS[format];
    if (samples) return fc.constantFrom(...samples);
    const source = pattern ?? allOf?.[0]?.pattern;
    const others = ["a".repeat(minLength), ...mentioned.texts].filter((one) => !isPlain || isPlainYaml(one));
    const known = [...usual.texts, ...others];
    if (source === undefined)
      return fc.oneof(fc.constantFrom(...usual.texts.slice(0, 5)), fc.constantFrom(...known));
    return entry(matching, source, () => {
      const regex = new RegExp(source, "u");
      const fitting = known.filter((one) => regex.test(one)).map((one) => fc.constant(one));
      const chosen = fitting.length > 0 ? fc.oneof(...fitting) : undefined;
      if (isPlain && chosen && fitting.length > 1) return chosen;
      try {
        const made = fc.stringMatching(new RegExp(source), { size: "xsmall" });
        return chosen ? fc.oneof(chosen, made) : made;
      } catch {
        // fast-check has no generator for a look-around or a word boundary.
        return chosen ?? fc.constant("a");
      }
    });
  }

  function number(schema: MoreKeywords, isWhole: boolean): Values {
    const { exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity, multipleOf = 1 } = schema;
    const { minimum = exclusiveMinimum + 1, maximum = exclusiveMaximum - 1 } = schema;
    const near = [...mentioned.numbers, minimum, maximum].flatMap((one) => [one - 1, one, one + 1]);
    const fitting = [...usual.numbers, ...near, multipleOf, ...(isWhole ? [] : [0.5, 1.25])].filter(
      (one) =>
        one >= minimum && one <= maximum && Math.abs(one) <= largest && (!isWhole || Number.isInteger(one)),
    );
    return fc.constantFrom(...new Set(fitting.length > 0 ? fitting : [0.5]));
  }

  function map(schema: Schema & MoreKeywords, depth: number): Values {
    const {
      properties = {},
      required = [],
      additionalProperties = true,
      propertyNames,
      patternProperties = {},
    } = schema;
    const keys = Object.keys(properties);
    // Deep in a Kubernetes type, a few of the many optional keys are enough.
    const absent = depth < 2 ? 2 : Math.max(2, keys.length * (depth - 1));
    const fields = Object.entries(properties).map(([key, child]) => {
      // Unquoted, an empty text is null. So a hand-written template gets one only where it stands for "not set".
      const isBlank = isPlain && child.default === "";
      const value = isBlank ? fc.oneof(lazily(child, depth + 1), fc.constant("")) : lazily(child, depth + 1);
      if (required.includes(key))
        return [key, child.default === undefined ? value : fc.option(value, { freq: 3, nil: undefined })];
      const choices = [
        [value, 4],
        [fc.constant(undefined), absent],
        [fc.constant(null), depth < 3 && (!isPlain || child.default !== undefined) ? 1 : 0],
      ] as const;
      return [
        key,
        fc.oneof(
          ...choices.map(([arbitrary, weight]) => ({
            arbitrary: arbitrary as fc.Arbitrary<unknown>,
            weight,
          })),
        ),
      ];
    });
    const freeKey = propertyNames
      ? arbitrary({ type: "string", ...propertyNames }, depth)
      : fc.constantFrom(...usual.keys);
    const free = [
      ...(additionalProperties && depth > 0
        ? [[freeKey, additionalProperties === true ? {} : additionalProperties] as const]
        : []),
      ...Object.entries(patternProperties).map(([pattern, child]) => [text({ pattern }), child] as const),
    ].map(([key, child]) => {
      const value = lazily(child, depth + 1);
      return fc.tuple(key, isPlain ? value : fc.option(value, { freq: 8 }));
    });
    const others = free.length > 0 ? fc.array(fc.oneof(...free), { maxLength: 3 }) : fc.constant([]);
    return fc
      .tuple(others, fc.record(Object.fromEntries(fields) as Record<string, Values>))
      .map(([pairs, own]) => {
        const given = Object.entries<Json | undefined>(own).filter(([, value]) => value !== undefined);
        return Object.fromEntries([...pairs, ...given]) as JsonMap;
      });
  }

  function ofType(schema: Schema & MoreKeywords, type: string, depth: number): Values {
    if (type === "boolean") return fc.boolean();
    if (type === "string") return text(schema);
    if (type === "integer" || type === "number") return number(schema, type === "integer");
    if (type === "object") return map(schema, depth);
    if (type !== "array") return fc.constant(null);
    const minLength = schema.minItems ?? 0;
    return fc.array(lazily(schema.items ?? {}, depth + 1), {
      minLength,
      maxLength: minLength + (depth < 4 ? 3 : 1),
    });
  }

  /** A Kubernetes type is large, and most of it is never reached. */
  function lazily(schema: Schema, depth: number): Values {
    let made: Values | undefined;
    return fc.constant(null).chain(() => (made ??= arbitrary(schema, depth)));
  }

  function arbitrary(schema: Schema & MoreKeywords, depth: number): Values {
    if (schema.const !== undefined) return fc.constant(schema.const);
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (schema.format === "quantity") return text(schema);
    const branches = schema.anyOf ?? schema.oneOf;
    if (branches && schema.type === undefined)
      return fc.oneof(...branches.map((one) => arbitrary(one, depth)));
    const anyType = ["string", "integer", "boolean", ...(depth < 3 ? ["object", "array"] : [])];
    const types = typesOf(schema).length > 0 ? typesOf(schema) : schema.properties ? ["object"] : anyType;
    const made = fc.oneof(...types.map((type) => ofType(schema, type, depth)));
    const samples = (schema.examples ?? []).filter((one) => !isMap(one));
    return samples.length > 0 ? fc.oneof(made, fc.constantFrom(...samples)) : made;
  }

  return fc.noBias(map(root, 0)) as fc.Arbitrary<JsonMap>;
}
