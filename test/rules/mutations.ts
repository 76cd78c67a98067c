// Every small way to break an object.

const BAD_NAMES = [
  "Bad_Name",
  "-dash",
  "a.b",
  "9lives",
  "a/b",
  "two words",
  "x".repeat(16),
  "x".repeat(64),
  "x".repeat(254),
];
const OTHER_TYPES = ["text", 7, 1.5, 2 ** 31, true, ["text"], { key: "text" }];
const NAME = /(?:^n|N)ame$|^namespace$|^port$|^targetPort$/;
const KEYED = /^(?:labels|annotations|matchLabels|nodeSelector|data|binaryData|stringData)$/;

function* fieldsOf(value, path = []) {
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) {
    yield [[...path, key], child];
    yield* fieldsOf(child, [...path, key]);
  }
}

/** Yields `{family, title, object}`. The apiVersion and kind stay, since they choose the server's endpoint. */
export function* mutationsOf(original) {
  for (const [path, value] of fieldsOf(original)) {
    const key = path.at(-1);
    if (path.length === 1 && (key === "apiVersion" || key === "kind")) continue;
    const mutation = (family, how, change) => {
      const object = structuredClone(original);
      change(path.slice(0, -1).reduce((parent, step) => parent[step], object));
      return { family, title: `${original.kind} ${path.join(".")}: ${how}`, object };
    };
    const set = (family, to) =>
      mutation(family, `= ${JSON.stringify(to).slice(0, 20)}`, (parent) => (parent[key] = to));
    const rename = (family, to) =>
      mutation(family, `renamed ${to.slice(0, 20)}`, (parent) => {
        parent[to] = parent[key];
        delete parent[key];
      });
    const isItem = /^\d+$/.test(key);
    const isKeyed = KEYED.test(path.at(-2) ?? "");

    yield mutation("drop", "dropped", (parent) =>
      isItem ? parent.splice(Number(key), 1) : delete parent[key],
    );
    yield set("drop", null);
    if (typeof value === "string") yield set("drop", "");
    if (!isItem) yield rename("rename", `${key}x`);
    for (const other of OTHER_TYPES) {
      const sameType = typeof other === typeof value && Array.isArray(other) === Array.isArray(value);
      if (!sameType) yield set("retype", other);
    }
    if (typeof value !== "string") continue;
    if (isKeyed || NAME.test(key)) for (const name of BAD_NAMES) yield set("name", name);
    else yield set("value", "Other");
    if (isKeyed) for (const name of BAD_NAMES) yield rename("name", name);
  }
}
