// fleetc.lock holds the digest of all that was fetched, so that no publisher can change a fleet unseen.
import { InputError } from "../base/errors.js";
import { own } from "../base/json.js";
import { once } from "../base/memo.js";
import { startOf, type Position, type Problem } from "../base/problem.js";
import { sharedStep, type FileEdits, type Project } from "../base/project.js";
import { compareText, listSome } from "../base/text.js";
import { nodeAt } from "../base/yaml/node.js";
import { conflictIn, parseDocuments } from "../base/yaml/parse.js";
import { writeYaml } from "../base/yaml/write.js";

export const LOCK_FILE = "fleetc.lock";

export interface Locked {
  /** Of the files, so that packing the same ones again changes nothing. */
  readonly digest: string;
  /** What a range of versions came to. */
  readonly version?: string;
}

export type Fetched = readonly (readonly [name: string, found: Locked])[];

export interface Lock {
  /** Whether everything is fetched again, and taken as it is now. */
  readonly updating: boolean;
  /** What a name must still give. */
  expected(name: string): Locked | undefined;
  /** Notes what a name gave. Throws at `at` if the file expects something else. */
  record(name: string, found: Locked, at: Position): void;
  /** Notes what a commit gave. git vouches for that, so another digest in the file is replaced. */
  recordCommit(name: string, found: Locked): void;
  /** All that was noted. */
  fetched(): Fetched;
  /** Notes what a part of the same run has fetched. */
  adopt(fetched: Fetched): void;
  /** Whether the file has exactly these entries, among others. */
  holds(fetched: Fetched): boolean;
  /** The names that the file lacks, or has otherwise. */
  added(): string[];
  /**
   * The edit that brings the file up to date, if it needs one. It reads the file again, since another run may have
   * added to it meanwhile. Only a `complete` run knows what is no longer used.
   */
  edits(complete: boolean): FileEdits;
}

const HEADER =
  "# Written by `fleetc synth`. Commit it. To accept a changed digest, run `fleetc synth --update-lock`.\n";

export function openLock(project: Project, updating = false): Lock {
  // A region depends on its own entries alone, so the file as a whole stays out of its record.
  const stored = once(() => storedLock(project.fork(), updating));
  const used = new Map<string, Locked>();
  const expected = (name: string) => (updating ? undefined : own(stored(), name));
  const added = () =>
    [...used]
      .flatMap(([name, { digest }]) => (own(stored(), name)?.digest === digest ? [] : [name]))
      .sort(compareText);
  function edits(complete: boolean): FileEdits {
    const now = readLock(project, updating);
    const entries = [...new Map([...(complete ? [] : Object.entries(now)), ...used])]
      .sort(([a], [b]) => compareText(a, b))
      .map(([name, { digest, version }]) => [name, { digest, ...(version && { version }) }] as const);
    const isSame =
      entries.length === Object.keys(now).length &&
      entries.every(([name, { digest }]) => own(now, name)?.digest === digest);
    const isConflicted =
      updating && project.has(LOCK_FILE) && conflictIn(project.text(LOCK_FILE)) !== undefined;
    if (isSame && !isConflicted) return new Map();
    const content = HEADER + writeYaml({ fetched: Object.fromEntries(entries) });
    return new Map([[LOCK_FILE, entries.length === 0 ? undefined : Buffer.from(content)]]);
  }
  return {
    updating,
    edits,
    recordCommit: (name, found) => void used.set(name, found),
    expected,
    added,
    fetched: () => [...used].sort(([a], [b]) => compareText(a, b)),
    holds: (fetched) => fetched.every(([name, { digest }]) => expected(name)?.digest === digest),
    adopt(fetched) {
      for (const [name, found] of fetched) {
        if ((used.get(name) ?? found).digest !== found.digest)
          throw InputError.of(undefined, `${name} changed while it was being fetched`, "Run again.");
        used.set(name, found);
      }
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
  };
}

const storedLock = sharedStep(readLock);

/** An update takes both sides of a merge conflict, and then puts right what it fetches. */
function readLock(project: Project, updating: boolean): Record<string, Locked> {
  if (!project.has(LOCK_FILE)) return {};
  const text = project.text(LOCK_FILE);
  const line = conflictIn(text);
  if (line !== undefined && !updating) {
    const remedy = "Run `fleetc synth --update-lock`, which writes the file again.";
    throw InputError.of({ file: LOCK_FILE, line, column: 1 }, "the file has merge conflict markers", remedy);
  }
  const [root] = parseDocuments(
    text.replace(/^(?:[<=>|]){7}(?: .*)?$/gm, ""),
    LOCK_FILE,
    updating ? { repeatedKeys: [] } : {},
  );
  const fetched = root && nodeAt(root, ["fetched"]);
  const refuse = (at: Position, message: string) =>
    InputError.of(at, message, "Restore the file from git. Or delete it, and run `fleetc synth`.");
  if (fetched?.kind !== "map")
    throw refuse(root?.at ?? startOf(LOCK_FILE), "the file has no map called fetched");
  const entries = [...fetched.entries].flatMap(([name, { key, value }]) => {
    const [digest, version] = ["digest", "version"].map((field) => {
      const node = nodeAt(value, [field]);
      return node?.kind === "scalar" ? node.text : undefined;
    });
    if (digest !== undefined) return [[name, { digest, version }] as const];
    // Two sides of a conflict can share the line after it.
    if (line !== undefined) return [];
    throw refuse(key.at, `${name} has no digest`);
  });
  return Object.fromEntries(entries);
}

/** For a command that writes nothing. */
export function unlockedWarnings(added: readonly string[]): Problem[] {
  if (added.length === 0) return [];
  const remedy = `Run \`fleetc synth\`, and commit ${LOCK_FILE}.`;
  return [{ severity: "warning", message: `${LOCK_FILE} lacks ${listSome(added)}`, remedy }];
}
