// Helm takes any key in silence. This reads a chart's templates for the keys that nothing in them can reach.
import { own, stringsIn, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, entry, once } from "../base/memo.js";
import { closest, isSlip } from "../base/text.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { ChartFiles } from "./archive.js";
import { dataIn, dependenciesOf, subchartsOf } from "./chart.js";

export interface UnreadValue {
  readonly path: readonly string[];
  /** The key that was probably meant. */
  readonly likely?: string;
  /** Whether it is only one slip away from that key. */
  readonly isMisspelt: boolean;
}

/** The `.Values.a.b` of some templates, as a tree. */
interface Reads {
  readonly keys: Map<string, Reads>;
  /** Some template takes this value as a whole, and may do anything with what is in it. */
  whole: boolean;
}

interface Templates {
  readonly reads: Reads;
  /** Every word that could be a key. */
  readonly words: ReadonlySet<string>;
  /** Whether all the values are printed, or searched by a key that is computed. */
  readonly readsAll: boolean;
}

const CHAIN = /(index\s+\(?[$\w.]*)?(?:\.Values\b|"Values")((?:\.\w+)*)(\)?(?:\s+"[^"\s]*")*)/g;
const ALL_VALUES =
  /\b(?:to(?:Yaml|Json|PrettyJson|RawJson|Toml)|range[^}]*?|keys|values|merge\w*[^}]*?|deepCopy|omit)\s+[$\w.]*\.Values\s*(?:[-|)}"])|\.Values\s*\|\s*(?:to[A-Z]|deepCopy|merge)|\b(?:index|get|pluck)\s+[$\w.]*\.Values\s+[$(.]/;

function templatesOf(texts: readonly string[], conditions: readonly string[]): Templates {
  const reads: Reads = { keys: new Map(), whole: false };
  const add = (path: readonly string[]) => {
    path.reduce(
      (node, key) => entry(node.keys, key, () => ({ keys: new Map(), whole: false })),
      reads,
    ).whole = true;
  };
  const words = new Set<string>();
  let readsAll = false;
  for (const text of texts) {
    for (const [action] of text.matchAll(/\{\{[^]*?\}\}/g)) {
      readsAll ||= action.includes(".Values") && ALL_VALUES.test(action);
      for (const [word] of action.matchAll(/[\w-]+/g)) words.add(word);
      for (const [, index, chain = "", quoted = ""] of action.matchAll(CHAIN)) {
        const indexed = index ? [...quoted.matchAll(/"(.*?)"/g)].map(([, key = ""]) => key) : [];
        add([...chain.split(".").slice(1), ...indexed]);
      }
    }
  }
  for (const condition of conditions) add(condition.trim().split("."));
  return { reads, words, readsAll };
}

/** The chart, or one of its dependencies. */
interface ChartLevel {
  readonly templates: Templates;
  readonly subcharts: ReadonlyMap<string, ChartLevel>;
  readonly defaults: () => Json | undefined;
}

const NAMED = /\b(define|include|template)\s+(?:"(.*?)")?/g;

function levelOf(files: ChartFiles, folder: string): ChartLevel {
  // `tpl` makes a template of any file, and of any default.
  const below = [...files].filter(([path, content]) => path.startsWith(folder) && content.includes("{{"));
  const texts = below
    .filter(([path]) => !path.startsWith(`${folder}charts/`))
    .map(([, content]) => content.toString());
  // A template that it calls and does not define is a dependency's, and then reads this chart's values.
  const names = texts.flatMap((text) => [...text.matchAll(NAMED)]);
  const defined = new Set(names.filter(([, verb]) => verb === "define").map(([, , name]) => name));
  const borrows = names.some(([, , name]) => name !== undefined && !defined.has(name));
  const helpers = below
    .filter(([path]) => borrows && /\/_[^/]*$/.test(path))
    .map(([, content]) => content.toString());
  const conditions = dependenciesOf(files, folder).flatMap(({ condition, tags }) => [
    ...(textOf(condition)?.split(",") ?? []),
    ...listOf(tags).map((tag) => `tags.${textOf(tag) ?? ""}`),
  ]);
  const subcharts = subchartsOf(files, folder).flatMap(({ folder: inner, keys }) => {
    const level = levelOf(files, inner);
    return keys.map((key) => [key, level] as const);
  });
  return {
    templates: templatesOf([...texts, ...helpers], conditions),
    subcharts: new Map(subcharts),
    defaults: once(() => dataIn(files, `${folder}values.yaml`)),
  };
}

const rootOf = byIdentity((files: ChartFiles) => levelOf(files, ""));

function templatesBelow({ templates, subcharts }: ChartLevel): Templates[] {
  return [templates, ...[...subcharts.values()].flatMap(templatesBelow)];
}

interface Cursor {
  readonly path: readonly string[];
  readonly level: ChartLevel;
  /** Where the level's own values begin in `path`. */
  readonly start: number;
  /** The templates that can see these values, and those of their reads that lead here. */
  readonly readers: readonly Templates[];
  readonly reads: readonly Reads[];
  /** Whether something above is read as a whole. */
  readonly isTaken: boolean;
}

/** The topmost keys of `values` that the chart never reads, when it gets `others` too. In doubt, a key counts as read. */
export function unreadValues(files: ChartFiles, values: JsonMap, others: Json = {}): UnreadValue[] {
  // A value may be a template too.
  const texts = [...stringsIn([values, others])]
    .map(({ text }) => text)
    .filter((text) => text.includes("{{"));
  const outside = { path: [], readers: [templatesOf(texts, [])], reads: [], isTaken: false };
  return unreadIn(values, entering(rootOf(files), outside));
}

function entering(
  level: ChartLevel,
  from: Omit<Cursor, "level" | "start">,
  more = [level.templates],
): Cursor {
  const readers = [...from.readers, ...more];
  return {
    ...from,
    level,
    start: from.path.length,
    readers,
    reads: [...from.reads, ...readers.map(({ reads }) => reads)],
  };
}

function unreadIn(map: JsonMap, place: Cursor): UnreadValue[] {
  const { path, level, start, readers, reads, isTaken } = place;
  if (readers.some(({ readsAll }) => readsAll)) return [];
  const isRoot = path.length === start;
  const isWord = (key: string) => readers.some(({ words }) => words.has(key));
  const defaults = mapOf(valueAt(level.defaults(), path.slice(start)));
  function unread(key: string, likely: string | undefined): UnreadValue {
    const isOffered = own(defaults, key) !== undefined;
    const isMisspelt = likely !== undefined && !isOffered && isSlip(key, likely);
    return { path: [...path, key], likely, isMisspelt };
  }

  return Object.entries(map).flatMap(([key, value]): UnreadValue[] => {
    // Every dependency gets the globals.
    const seen = isRoot && key === "global" ? entering(level, place, templatesBelow(level)) : place;
    const next = seen.reads.flatMap((node) => node.keys.get(key) ?? []);
    const inner = {
      ...seen,
      path: [...path, key],
      reads: next,
      isTaken: isTaken || next.some(({ whole }) => whole),
    };
    const subchart = isRoot ? level.subcharts.get(key) : undefined;
    if (subchart) return unreadIn(mapOf(value), entering(subchart, inner));
    if (next.length > 0 || seen !== place) return unreadIn(mapOf(value), inner);
    // A template may keep `.Values` in a variable, and name the key later.
    if (isWord(key) && (isTaken || reads.some(({ whole }) => whole))) return [];
    if (!isTaken) {
      const siblings = [
        ...reads.flatMap(({ keys }) => [...keys.keys()]),
        ...(isRoot ? level.subcharts.keys() : []),
      ];
      return [unread(key, closest(key, siblings))];
    }
    // What is taken whole may be printed as it is. There only a slip beside a key that is read by name shows.
    const likely =
      own(defaults, key) === undefined ? closest(key, Object.keys(defaults).filter(isWord)) : undefined;
    return likely !== undefined && key.length > 2 ? [unread(key, likely)] : [];
  });
}
