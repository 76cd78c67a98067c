import type { Path } from "../../data/json.js";
import { byIdentity } from "../../data/memo.js";
import { listOf, textOf } from "./fields.js";
import type { Container } from "./pods.js";

export interface Flag {
  /** As typed, with its dashes. */
  readonly name: string;
  readonly value: string;
  /** The argument that holds the value. */
  readonly path: Path;
}

const FLAG_NAME = /^--?[A-Za-z][\w.-]*$/;

/** The flags that have a value, spelled `--flag=x` or `--flag x`. Shell scripts are not read. */
export const flagsOf = byIdentity((container: Container): Flag[] => {
  const flags: Flag[] = [];
  let awaiting: string | undefined;
  for (const key of ["command", "args"]) {
    listOf(container.value[key]).forEach((item, index) => {
      const word = textOf(item) ?? "";
      const equals = word.indexOf("=");
      const name = equals < 0 ? word : word.slice(0, equals);
      if (FLAG_NAME.test(name)) {
        if (equals >= 0)
          flags.push({ name, value: word.slice(equals + 1), path: [...container.path, key, index] });
        awaiting = equals < 0 ? name : undefined;
      } else if (awaiting !== undefined) {
        if (word === item) flags.push({ name: awaiting, value: word, path: [...container.path, key, index] });
        awaiting = undefined;
      }
    });
  }
  return flags;
});
