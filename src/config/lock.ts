// fleetc.lock holds the digest of all that was fetched, so that no publisher can change a fleet unseen.
import { InputError } from "../base/errors.js";
import { own } from "../base/json.js";
import { once } from "../base/memo.js";
import { startOf, type Position, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { compareText, listSome } from "../base/text.js";
import { nodeAt } from "../base/yaml/node.js";
import { writeYaml } from "../base/yaml/write.js";

export const LOCK_FILE = "fleetc.lock";

export interface Locked {
  /** Of the files, so that packing the same ones again changes nothing. */
  readonly digest: string;
  /** What a range of versions came to. */
  readonly version?: string;
}

export interface Lock {
  /** Whether everything is fetched again, and taken as it is now. */
  readonly updating: boolean;
  /** What a name must still give. */
  expected(name: string): Locked | undefined;
  /** Notes what a name gave. Throws at `at` if the file expects something else. */
  record(name: string, found: Locked, at: Position): void;
  /** The names that the file lacks, or has otherwise. */
  added(): string[];
  /** Whether the file lists exactly what was fetched. */
  isCurrent(): boolean;
  /** Writes the file, if that changes it. Only a `complete` run knows what is no longer used. */
  save(complete: boolean): void;
}

const HEADER =
  "# Written by `fleetc synth`. Commit it. To accept a changed digest, run `fleetc synth --update-lock`.\n";

export function openLock(project: Project, updating = false): Lock {
  const read = () => (project.has(LOCK_FILE) ? readLock(project) : {});
  const stored = once(read);
  const used = new Map<string, Locked>();
  const expected = (name: string) => (updating ? undefined : own(stored(), name));
  const added = () =>
    [...used]
      .flatMap(([name, { digest }]) => (own(stored(), name)?.digest === digest ? [] : [name]))
      .sort(compareText);
  return {
    updating,
    expected,
    added,
    isCurrent() {
      const now = read();
      return (
        Object.keys(now).length === used.size &&
        [...used].every(([name, { digest }]) => own(now, name)?.digest === digest)
      );
    },
    record(name, found, at) {
      const { digest = found.digest } = expected(name) ?? {};
      if (digest !== found.digest) {
        const remedy = `It was ${digest}, and is ${found.digest}.\nFind out why. To accept it, run \`fleetc synth --update-lock\`, and review the diff.`;
        throw InputError.of(
          at,
          `${name} is not what ${LOCK_FILE} records: its publisher has changed it`,
          remedy,
        );
      }
      used.set(name, found);
    },
    save(complete) {
      const entries = new Map([...(complete ? [] : Object.entries(stored())), ...used]);
      if (added().length === 0 && entries.size === Object.keys(stored()).length) return;
      const sorted = [...entries].sort(([a], [b]) => compareText(a, b));
      const fetched = sorted.map(
        ([name, { digest, version }]) => [name, { digest, ...(version && { version }) }] as const,
      );
      project.write(
        LOCK_FILE,
        entries.size === 0 ? undefined : HEADER + writeYaml({ fetched: Object.fromEntries(fetched) }),
      );
    },
  };
}

function readLock(project: Project): Record<string, Locked> {
  const root = project.document(LOCK_FILE);
  const fetched = root && nodeAt(root, ["fetched"]);
  const refuse = (at: Position, message: string) =>
    InputError.of(at, message, "Restore the file from git. Or delete it, and run `fleetc synth`.");
  if (fetched?.kind !== "map")
    throw refuse(root?.at ?? startOf(LOCK_FILE), "the file has no map called fetched");
  const entries = [...fetched.entries].map(([name, { key, value }]) => {
    const [digest, version] = ["digest", "version"].map((field) => {
      const node = nodeAt(value, [field]);
      return node?.kind === "scalar" ? node.text : undefined;
    });
    if (digest === undefined) throw refuse(key.at, `${name} has no digest`);
    return [name, { digest, version }] as const;
  });
  return Object.fromEntries(entries);
}

/** For a command that writes nothing. */
export function unlockedWarnings(added: readonly string[]): Problem[] {
  if (added.length === 0) return [];
  const remedy = `Run \`fleetc synth\`, and commit ${LOCK_FILE}.`;
  return [{ severity: "warning", message: `${LOCK_FILE} lacks ${listSome(added)}`, remedy }];
}
