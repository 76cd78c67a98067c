// Runs one round on an empty server. Only what decides other verdicts stays there; the rest are dry runs, or are
// stored and removed again.
import pLimit from "p-limit";
import { valueAt } from "../../../base/json.js";
import { groupBy } from "../../../base/memo.js";
import { ApiError } from "../../../kubernetes/client/errors.js";
import { concernsConnection } from "../../../kubernetes/client/problems.js";
import { LONGEST_ATTEMPT, retry } from "../../../kubernetes/client/retry.js";
import { mapOf, namesOf } from "../../../kubernetes/fields.js";
import { isCrd, isManifest, type Manifest } from "../../../kubernetes/manifest.js";
import { defines, expectEstablished } from "../../bootstrap/apply.js";
import { isApiService, isBinding, isPolicy } from "./admission.js";
import type { LocalServer } from "./server.js";
import * as substitutes from "./substitutes.js";
import { contentOf, type Round, type Trial } from "./trials.js";

/** What the server said to a trial. */
export interface Answer {
  readonly refusal?: ApiError;
  /** What was refused, if not the object as a new one. */
  readonly of?: "update" | "pod";
  readonly warnings: readonly string[];
  /** What could not be asked. */
  readonly gap?: string;
}

const AT_ONCE = 8;
/** From about here etcd may refuse an object, which a dry run never gives it. */
const LARGE = 500_000;
/** What a server says until it has caught up with what it was just given. */
const CATCHING_UP = /not yet ready to handle request|not yet synced to use for admission|not established yet/;

const needsStoring = ({ object }: Trial) =>
  substitutes.allocationsOf(object).length > 0 || (contentOf(object).size > LARGE && !isApiService(object));

const groupDefinedBy = ({ object }: Trial) => (isCrd(object) ? valueAt(object, ["spec", "group"]) : null);

export class Judge {
  private readonly limit = pLimit(AT_ONCE);

  /** `answers` has those of the rounds before, and gets this one's. `timeout` is for one request. */
  constructor(
    private readonly server: LocalServer,
    private readonly answers: Map<Trial, Answer>,
    private readonly timeout = LONGEST_ATTEMPT,
  ) {}

  async run({ trials, namespaces }: Round): Promise<void> {
    const open = [...trials].filter((trial) => !this.answers.has(trial));
    const staying = [...trials].filter(({ stays }) => stays);
    const others = staying.filter(({ object }) => !isCrd(object));
    const groups = new Set([...open, ...others].map((trial) => groupDefinedBy(trial.crd ?? trial)));
    const policies = others.filter(({ object }) => isPolicy(object) || isBinding(object));

    await this.limit.map(namespaces.values(), (namespace) => this.createNamespace(namespace));
    // Of two CRDs with one name, the later must be the one to lose.
    const crds = staying.filter((trial) => isCrd(trial.object) && groups.has(groupDefinedBy(trial)));
    await this.inLanes(crds, groupDefinedBy);
    for (const trial of others) if (!policies.includes(trial)) await this.answer(trial);
    await this.enforce(policies);

    // The next sync applies these again, and by then the policies are there.
    const again = open.filter((trial) => trial.stays && trial.policed && !this.answers.get(trial)?.refusal);
    await this.limit.map(again, async (trial) => {
      const answer = await this.send(trial, trial.object, { dryRun: true });
      if (answer.refusal) this.answers.set(trial, answer);
    });

    const passing = open.filter(({ stays }) => !stays);
    const isDry = (trial: Trial) => !trial.before && !needsStoring(trial);
    await this.limit.map(passing.filter(isDry), (trial) => this.answer(trial));
    await this.inLanes(
      passing.filter((trial) => !isDry(trial)),
      // Any Service may be handed the port that another asks for.
      ({ object, identity }) => (namesOf(object).type === "Service" ? "Service" : identity),
    );
  }

  /** The trials of one lane run one after another. */
  private async inLanes(trials: readonly Trial[], laneOf: (trial: Trial) => unknown): Promise<void> {
    await this.limit.map(groupBy(trials, laneOf).values(), async (lane) => {
      for (const trial of lane) await this.answer(trial);
    });
  }

  /** Resolves to the server's refusal. Throws when there was no answer. */
  private async ask<Result>(step: (signal: AbortSignal) => Promise<Result>, trial?: Trial) {
    const canHeal = ({ kind, message }: ApiError) =>
      CATCHING_UP.test(message) ||
      (kind === "unserved" && trial?.crd !== undefined && defines(trial.crd.object, trial.object));
    try {
      return await retry(step, { milliseconds: this.timeout, canHeal });
    } catch (thrown) {
      if (!(thrown instanceof ApiError) || concernsConnection(thrown) || canHeal(thrown)) throw thrown;
      return thrown;
    }
  }

  private store(object: Manifest, trial?: Trial) {
    const form = substitutes.storable(substitutes.inLocalNetwork(object));
    // Whoever stores an object shares Argo CD's field manager, so an update removes the fields that it drops.
    return this.ask((signal) => this.server.setup.apply(form, signal), trial);
  }

  /** With labels that the server refuses, its own trial says so, and the objects in it still get theirs. */
  private async createNamespace(namespace: Manifest): Promise<void> {
    if ((await this.store(namespace)) instanceof ApiError)
      await this.store({ ...namespace, metadata: { name: namespace.metadata.name } });
  }

  private async enforce(policies: readonly Trial[]): Promise<void> {
    for (const trial of policies) await this.answer(trial);
    const stored = policies.filter((trial) => isPolicy(trial.object) && !this.answers.get(trial)?.refusal);
    for (const { object } of stored) await this.store(substitutes.sparingSetup(object));
    if (stored[0] === undefined) return;

    const { name, objects, bait } = substitutes.sentinel(stored[0].object.apiVersion);
    for (const object of objects) await this.store(object);
    const bites = async (signal: AbortSignal) => {
      const outcome = await this.server.setup
        .apply(bait, signal, { dryRun: true })
        .catch((thrown: unknown) => thrown);
      if (!(outcome instanceof ApiError && outcome.message.includes(`Policy '${name}'`)))
        throw new ApiError("busy", "the admission policies did not take effect");
    };
    await retry(bites, { milliseconds: this.timeout, canHeal: () => true });
  }

  private async answer(trial: Trial): Promise<void> {
    const crdRefusal = trial.crd && this.answers.get(trial.crd)?.refusal;
    const gap = `the server refuses the CRD of ${namesOf(trial.object).type}`;
    const answer = crdRefusal ? { warnings: [], gap } : await this.try(trial);
    if (!this.answers.has(trial)) this.answers.set(trial, answer);
  }

  private async try(trial: Trial): Promise<Answer> {
    const { object, before, rivals, stays, pod } = trial;
    const exists = before !== undefined && (await this.restore(before, trial));
    for (const rival of rivals) await this.store(rival);

    const isStored = stays || needsStoring(trial);
    let answer: Answer = { warnings: [] };
    if (!isStored || substitutes.hasConversionWebhook(object))
      answer = await this.send(trial, object, { dryRun: true });
    if (isStored && !answer.refusal) answer = await this.send(trial, substitutes.storable(object));
    if (isCrd(object) && !answer.refusal) {
      const outcome = await this.ask((signal) => expectEstablished(this.server.setup, object, signal));
      if (outcome instanceof ApiError) answer = { ...answer, refusal: outcome };
    }

    const leftovers = [...rivals, ...(!stays && (exists || (isStored && !answer.refusal)) ? [object] : [])];
    for (const leftover of leftovers) await this.ask((signal) => this.server.setup.remove(leftover, signal));

    if (answer.refusal) return exists ? { ...answer, of: "update" } : answer;
    if (before && !exists)
      answer = {
        ...answer,
        gap: "the server would not take the old object, so the update was tried as a creation",
      };
    const made =
      pod && (await this.ask((signal) => this.server.argoCd.create(pod, signal, { dryRun: true })));
    // The warnings were about the same.
    return made instanceof ApiError ? { refusal: made, of: "pod", warnings: [] } : answer;
  }

  /** Puts an object there as a running cluster has it. False if the server will not. */
  private async restore(before: Manifest, trial: Trial): Promise<boolean> {
    const stored = await this.store(before, { ...trial, object: before });
    if (stored instanceof ApiError) return false;
    const { body } = stored;
    if (isCrd(before)) await this.ask((signal) => expectEstablished(this.server.setup, before, signal));
    // Only a bound claim can grow, and nothing here binds one.
    if (namesOf(before).type === "PersistentVolumeClaim" && isManifest(body)) {
      const status = { phase: "Bound", capacity: mapOf(valueAt(body, ["spec", "resources", "requests"])) };
      await this.ask((signal) => this.server.setup.replaceStatus({ ...body, status }, signal));
    }
    return true;
  }

  /** Writes as Argo CD would. */
  private async send(trial: Trial, object: Manifest, { dryRun = false } = {}): Promise<Answer> {
    const api = this.server.argoCd;
    const options = { dryRun, verbatim: true };
    const body = substitutes.inLocalNetwork(object);
    const write = async (signal: AbortSignal) => {
      if (trial.method === "server-side") return api.apply(body, signal, options);
      const resourceVersion = valueAt(await api.read(body, signal), ["metadata", "resourceVersion"]);
      const full = trial.method === "client-side" ? substitutes.withLastApplied(body) : body;
      if (resourceVersion === undefined) return api.create(full, signal, options);
      return api.replace({ ...full, metadata: { ...full.metadata, resourceVersion } }, signal, options);
    };
    const outcome = await this.ask(write, trial);
    return outcome instanceof ApiError ? { refusal: outcome, warnings: [] } : { warnings: outcome.warnings };
  }
}
