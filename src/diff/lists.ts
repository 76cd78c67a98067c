import { isMap, own, type Json } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import { writeYaml } from "../base/yaml/write.js";

/** Picks a list item by one of its fields, or by its flag. */
export interface ItemSelector {
  readonly by: string;
  readonly is: string;
}

export interface ListItem {
  /** Equal for the items of two lists that are the same item. */
  readonly key: string;
  readonly selector?: ItemSelector;
  readonly index: number;
  readonly value: Json;
}

const NAMING_FIELDS = ["name", "mountPath", "Sid", "key"];
const FLAG = /^(--?[A-Za-z][\w.-]*)(=|$)/;

/** Gives each item of two lists its identity: a name, a flag, or failing those its whole value. */
export function identify(before: readonly Json[], after: readonly Json[]): [ListItem[], ListItem[]] {
  const by = NAMING_FIELDS.find((field) => names(field, before) && names(field, after));
  const [old, now] = [select(before, by), select(after, by)];
  // A flag that is given several times names none of its uses.
  const repeated = new Set(
    [old, now].flatMap((items) =>
      [...groupBy(items, ({ selector }) => selector?.is)].flatMap(([is, uses]) =>
        uses.length > 1 ? [is] : [],
      ),
    ),
  );
  const keyed = (items: readonly Omit<ListItem, "key">[]) => {
    const seen = new Map<string, number>();
    return items.map(({ selector, index, value }): ListItem => {
      if (selector && !repeated.has(selector.is)) return { key: `=${selector.is}`, selector, index, value };
      const text = writeYaml(value);
      const copy = (seen.get(text) ?? 0) + 1;
      seen.set(text, copy);
      return { key: `${copy} ${text}`, index, value };
    });
  };
  return [keyed(old), keyed(now)];
}

function nameIn(item: Json, field: string): string | undefined {
  const name = isMap(item) ? own(item, field) : undefined;
  return typeof name === "string" ? name : undefined;
}

function names(field: string, list: readonly Json[]): boolean {
  const found = new Set(list.map((item) => nameIn(item, field)));
  return !found.has(undefined) && found.size === list.length;
}

/** `--flag value` becomes one item, whose value is the list of both words. */
function select(list: readonly Json[], by: string | undefined): Omit<ListItem, "key">[] {
  if (by !== undefined)
    return list.map((value, index) => ({ selector: { by, is: nameIn(value, by) ?? "" }, index, value }));
  const items: Omit<ListItem, "key">[] = [];
  for (let index = 0; index < list.length; index++) {
    const [word = null, next] = [list[index], list[index + 1]];
    const [, flag, equals] = (typeof word === "string" ? FLAG.exec(word) : null) ?? [];
    // What follows `-c` is a script, which reads better line by line.
    const paired = equals === "" && typeof next === "string" && !/^-|\n/.test(next);
    const selector = flag === undefined ? undefined : { by: "flag", is: flag };
    items.push({ selector, index, value: paired ? [word, next] : word });
    if (paired) index++;
  }
  return items;
}
