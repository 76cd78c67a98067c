// What only a trial compile can tell about an entry: its delivery, and how literally its values must be written.
import type { Choices, AppEntry } from "./settings.js";
import { FORMS, type ValuesForm } from "./values.js";

/** The form for an entry that no form puts right. It is the closest to the Application, and changes no other entry. */
const EXACT = 1;

export class Search implements Choices {
  private readonly steps = new Map<AppEntry, number>();
  private readonly givenUp = new Set<AppEntry>();
  private readonly random = new Set<string>();
  /** An app that needs the exact form on one cluster gets it on all, so that they can share an entry. */
  private readonly exactApps = new Set<string>();

  constructor(
    private readonly inlineValues: boolean,
    readonly mayShareGlobal: boolean,
  ) {}

  formOf(entry: AppEntry): ValuesForm {
    return { ...FORMS[this.stepOf(entry)], ...(this.inlineValues && { inline: true }) };
  }

  needsHelm({ cluster, name }: AppEntry): boolean {
    return this.random.has(`${cluster.id}/${name}`);
  }

  /** Takes in a trial's failures, and returns whether there is something else to try. */
  advance(failed: readonly AppEntry[], needHelm: readonly string[]): boolean {
    const wasRandom = new Set(failed.filter((entry) => this.needsHelm(entry)));
    for (const id of needHelm) this.random.add(id);
    const open = failed.filter((entry) => entry.source.helm && !this.givenUp.has(entry));
    const next = open
      .filter((entry) => wasRandom.has(entry) || !this.needsHelm(entry))
      .map((entry) => [entry, this.stepOf(entry) + 1] as const);
    for (const [entry, step] of next) {
      if (step === FORMS.length) this.givenUp.add(entry);
      this.steps.set(entry, step === FORMS.length ? EXACT : step);
      this.exactApps.add(entry.name);
    }
    return open.length > 0;
  }

  private stepOf(entry: AppEntry): number {
    return Math.max(this.steps.get(entry) ?? 0, this.exactApps.has(entry.name) ? EXACT : 0);
  }
}
