// What goes wrong because of how Argo CD applies a change. Under rendered delivery fleetc writes objects so that none
// of this happens, so it is left for helm delivery, and for what an earlier release wrote.
import { applyMethodOf, isHook, optionValue } from "../../argocd/annotations.js";
import { pointerTo } from "../../argocd/needed-settings.js";
import { filledStrategyOf } from "../../argocd/spelled-out.js";
import { isMap, valueAt, type JsonMap } from "../../base/json.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, namesOf, textOf, typeOf } from "../../kubernetes/fields.js";
import { contentOf } from "../../kubernetes/secrets.js";
import { syncOptionsOf, type AppPair } from "../apps.js";
import type { ObjectRisk, Pair, Risk } from "../differences.js";
import { kubectlTarget, shellWord } from "./kubectl.js";

export function syncRisks(app: AppPair, { place, before, after }: Pair): Risk[] {
  if (!isMap(before) || !isMap(after) || isHook(after)) return [];
  const method = applyMethodOf(after, syncOptionsOf(app.after));
  const patch = (change: JsonMap) =>
    `kubectl patch ${kubectlTarget(after, app)} -p ${shellWord(JSON.stringify(change))}`;
  const risks = [
    ...(method === "server-side" ? strategyRisks(before, after, patch) : []),
    ...(method !== "replace" && typeOf(after) === "Secret" ? stayingKeys(before, after, patch) : []),
    ...missingCredentials(app, before, after),
  ];
  return risks.map((risk) => ({ ...place, ...risk, refused: true }));
}

type Patch = (change: JsonMap) => string;

/** The tests send each case to a kube-apiserver. */
function strategyRisks(before: JsonMap, after: JsonMap, patch: Patch): ObjectRisk[] {
  const field = filledStrategyOf(before)?.field;
  const type = field && textOf(valueAt(after, ["spec", field, "type"]));
  if (!field || !type || type === "RollingUpdate") return [];
  const command = patch({ spec: { [field]: { type, rollingUpdate: null } } });
  const message = `spec.${field}.type cannot become ${type}: the server keeps its default rollingUpdate, and refuses the update. Once the sync has begun, run: ${command}`;
  return [{ id: "strategy-refused", message }];
}

const keysOf = (secret: JsonMap) => contentOf(secret).map(([key]) => key);

/** The server copies `stringData` into `data`, where no apply owns it. */
function stayingKeys(before: JsonMap, after: JsonMap, patch: Patch): ObjectRisk[] {
  const fields = Object.keys(mapOf(before.stringData)).filter((key) => !keysOf(after).includes(key));
  if (fields.length === 0) return [];
  const command = patch({ data: Object.fromEntries(fields.map((key) => [key, null])) });
  const message = `loses ${listSome(fields)} from its stringData, which stays on the cluster. After the sync, run: ${command}`;
  return [{ id: "key-stays", message, fields }];
}

/** Argo CD leaves a made-up credential as the cluster has it, also where the cluster has none. */
function missingCredentials({ after: state }: AppPair, before: JsonMap, after: JsonMap): ObjectRisk[] {
  if (optionValue(syncOptionsOf(state), "RespectIgnoreDifferences") !== "true") return [];
  const ignored = listOf(state?.settings.ignoreDifferences)
    .map(mapOf)
    .filter(({ kind, name }) => kind === after.kind && (name ?? namesOf(after).name) === namesOf(after).name)
    .flatMap(({ jsonPointers }) => listOf(jsonPointers));
  const had = new Set(credentialsOf(before).map(({ name }) => name));
  const fields = credentialsOf(after)
    .filter(({ name, path }) => !had.has(name) && ignored.includes(pointerTo(path)))
    .map(({ name }) => name);
  if (fields.length === 0) return [];
  const message = `gains ${listSome(fields)}, which the chart makes up, and Argo CD writes only into a new object. Set it in the values, or add it on the cluster`;
  return [{ id: "key-missing", message, fields }];
}

function credentialsOf(object: JsonMap) {
  if (typeOf(object) === "Secret") return keysOf(object).map((name) => ({ name, path: ["data", name] }));
  return listOf(object.webhooks).map((webhook, index) => ({
    name: `the caBundle of ${textOf(mapOf(webhook).name) ?? ""}`,
    path: ["webhooks", index, "clientConfig", "caBundle"],
  }));
}
