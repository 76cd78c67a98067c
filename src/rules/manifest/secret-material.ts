import { formatPath, stringsIn, valueAt, type JsonMap, type Path } from "../../base/json.js";
import {
  credentialsIn,
  fromBase64,
  hasUrlPassword,
  isLiteral,
  secretFormOf,
  toBase64,
  type Credential,
} from "../../base/secrets.js";
import { CRD, mapOf, namesOf, textOf } from "../../kubernetes/fields.js";
import { describeObject } from "../../kubernetes/manifest.js";
import { contentOf, hasSecretContent } from "../../kubernetes/secrets.js";
import { isThirdParty, type App } from "../../model/app.js";
import type { Cluster } from "../../model/cluster.js";
import type { Finding } from "../../model/finding.js";
import { positionOf } from "../../model/layer.js";
import type { Stack } from "../../model/stack.js";
import type { FleetRule, ManifestRule, OnCluster } from "../rule.js";
import { onlyNamesSecret } from "../shared/secret-names.js";
import { stringSearch } from "../shared/strings.js";

function inspect(text: string): Finding | undefined {
  const message = secretFormOf(text);
  return message === undefined ? undefined : { message };
}

const search = stringSearch(inspect);
const searchStack = stringSearch(inspect, { areShared: false });

export function holdsSecret(values: JsonMap): boolean {
  return search(values).length > 0;
}

const TOKEN_KEY = /(?:^|[-_.])token(?:-secret)?$|secret[-_]?access[-_]?key$/i;

/** A token has no shape of its own, but in a Secret its key gives it away. */
function* tokensByKey(secret: JsonMap): Generator<Finding<{ path: Path }>> {
  for (const field of ["data", "stringData"]) {
    for (const [key, value] of Object.entries(mapOf(secret[field]))) {
      const text = textOf(value) ?? "";
      if (!TOKEN_KEY.test(key) || !isLiteral(text)) continue;
      const plain = field === "data" ? fromBase64(text) : text;
      if (isLiteral(plain) && !secretFormOf(text)) yield { path: [field, key], message: "a token" };
    }
  }
}

export const secretMaterial: ManifestRule & FleetRule = {
  id: "secret-material",
  severity: "error",
  committedOnly: true,
  summary:
    "An object, a value, a setting or a stack holds a private key or a token, also inside base64, a kubeconfig or a URL. So does a Secret that your own values, patches or manifests fill with a password. Any other value that is only named like a credential gets a warning, unless it names a Secret or one of its keys. The finding never repeats it.",
  reason:
    "All of `dist/` is committed, so everyone who can read the repository or its history has the credential.",
  remedy:
    "Have cert-manager or a secret store create the Secret on the cluster, and refer to it by name or path. Replace the credential if it was ever pushed.",

  checkObject(object) {
    const { type } = namesOf(object);
    if (type === CRD) return [];
    const found = type === "Secret" ? [...search(object), ...tokensByKey(object)] : search(object);
    return found.map(({ path, message }) => ({
      path,
      message: `${formatPath(path.slice(-2))} holds ${message}`,
    }));
  },

  *checkFleet({ clusters, apps, stacks }) {
    for (const cluster of clusters) yield* inSettings(cluster);
    for (const app of apps) {
      yield* inValues(app);
      yield* inPatches(app);
      yield* inOwnSecrets(app);
    }
    for (const stack of stacks) yield* inStack(stack);
  },
};

/** No key or token is a sentence or a few letters long, and no password is a copy of /etc/passwd. */
function isImplausible({ path, text, form }: Credential): boolean {
  if (form !== undefined || hasUrlPassword(text)) return false;
  if (!/(?:key|token)$/i.test(String(path.at(-1)))) return /^[\w-]+:[x*]:\d+:\d+:/.test(text);
  return text.length < 4 || /^(?:[A-Za-z,]+ ){3}/.test(text);
}

/** What may be a credential in some data. `objects` are those that were rendered from it. */
function suspectsIn(tree: JsonMap | readonly JsonMap[], objects?: readonly JsonMap[]): Credential[] {
  return credentialsIn(tree).filter((one) => !isImplausible(one) && !onlyNamesSecret(one, tree, objects));
}

/** The settings that may hold a credential, and how each program gets its credentials instead. */
const SETTINGS = [
  ["git", "Remove it, and register the repository's credentials with Argo CD."],
  ["argocd", "Remove it."],
  ["terraform", "Remove it, and give it to Terraform in an environment variable or with -backend-config."],
  ["vars", "Remove it, and have the chart read a Secret on the cluster."],
  ["files", "Remove it, and give it to the program that reads the file in another way."],
] as const;

function* inSettings({ id, at, settings, layers }: Cluster): Generator<Finding<OnCluster>> {
  for (const [section, remedy] of SETTINGS) {
    for (const { path, form } of suspectsIn(mapOf(settings[section] as JsonMap))) {
      // Only git and Terraform give a name or a URL a meaning that leaves no doubt.
      const isSure =
        form !== undefined || section === "git" || (section === "terraform" && path[0] !== "tags");
      yield {
        message: `${formatPath([section, ...path])} ${isSure ? "holds" : "looks like"} ${form ?? "a credential"}`,
        remedy: `${remedy} Replace the credential if it was ever pushed.`,
        unsure: !isSure,
        at: positionOf(layers, [section, ...path]) ?? at,
        cluster: id,
      };
    }
  }
}

/** The entries of an app's Secrets that are named like a credential, and hold a literal one with no form of its own. */
function passwordsIn({ objects }: App) {
  return objects.filter(hasSecretContent).flatMap((secret) => {
    const suspects = credentialsIn(Object.fromEntries(contentOf(secret)));
    return suspects
      .filter((one) => one.form === undefined && !isImplausible(one))
      .map(({ path: [key = ""], text }) => ({ secret, key: String(key), text }));
  });
}

/** The suspects in some of an app's config, and the texts of any name there that a Secret takes for a password. */
function suspectsFor(app: App, tree: JsonMap | readonly JsonMap[]) {
  const suspects = suspectsIn(tree, app.objects);
  const secrets = app.objects.filter(hasSecretContent);
  if (secrets.length === 0) return suspects.map((one) => ({ ...one, fillsSecret: false }));

  const contents = secrets.flatMap(contentOf).map(([, text]) => text);
  const passwords = new Set(passwordsIn(app).map(({ text }) => text));
  const suspected = new Set(suspects.map(({ path }) => formatPath(path)));
  const unnamed = [...stringsIn(tree)]
    .filter(({ text, path }) => passwords.has(text) && !suspected.has(formatPath(path)))
    .map((one) => ({ ...one, form: undefined }));
  return [...suspects, ...unnamed].map((one) => {
    const spellings = [one.text, encodeURIComponent(one.text)];
    const fills = (content: string) =>
      spellings.some((text) => content.includes(text)) || toBase64(content) === one.text;
    return { ...one, fillsSecret: contents.some(fills) };
  });
}

function* inValues(app: App): Generator<Finding<OnCluster>> {
  for (const { path, form, text, fillsSecret } of suspectsFor(app, app.helmValues)) {
    const at = positionOf(app.valueLayers, path);
    // A name alone says little of a chart's own default.
    if (form === undefined && at === undefined) continue;
    // One that lands in an object is reported there, at this same line.
    if (form !== undefined && !isThirdParty(app.source) && app.objects.some((object) => holds(object, text)))
      continue;
    const name = formatPath(["apps", app.name, "values", ...path]);
    yield {
      message: `${name} ${form === undefined ? verdictOn(fillsSecret) : `holds ${form}`}, and is committed in dist/values`,
      unsure: form === undefined && !fillsSecret,
      at: at ?? app.at,
      cluster: app.cluster.id,
      app: app.name,
    };
  }
}

const verdictOn = (fillsSecret: boolean) =>
  fillsSecret ? "fills a Secret with a credential" : "looks like a credential";

/** A value that has a credential's form is reported in the patched object instead. */
function* inPatches(app: App): Generator<Finding<OnCluster>> {
  const { name, settings, cluster, at } = app;
  if (settings.patches === undefined) return;
  for (const { path, form, fillsSecret } of suspectsFor(app, settings.patches as JsonMap[])) {
    if (form !== undefined) continue;
    const key = ["apps", name, "patches", ...path];
    yield {
      message: `${formatPath(key)} ${verdictOn(fillsSecret)}, and is committed in dist/clusters`,
      unsure: !fillsSecret,
      at: positionOf(cluster.layers, key) ?? at,
      cluster: cluster.id,
      app: name,
    };
  }
}

/** The passwords in the project's own manifests and kustomizations. A token is reported on its object. */
function* inOwnSecrets(app: App): Generator<Finding<OnCluster>> {
  if (app.source.kind !== "manifests" || valueAt(app.settings.chart, ["git"]) !== undefined) return;
  for (const { secret, key } of passwordsIn(app).filter((one) => !TOKEN_KEY.test(one.key))) {
    const field = valueAt(secret, ["data", key]) === undefined ? "stringData" : "data";
    yield {
      message: `${describeObject(secret)}: ${formatPath([field, key])} holds a credential`,
      at: app.blame(secret, [field, key]) ?? app.at,
      cluster: app.cluster.id,
      app: app.name,
    };
  }
}

function holds(object: JsonMap, text: string): boolean {
  return search(object).some(({ path }) => textOf(valueAt(object, path))?.includes(text));
}

function* inStack({ name, resources, outputs, app, locate }: Stack): Generator<Finding<OnCluster>> {
  const parts = [...resources].map(([address, { args }]) => [address, args] as const);
  for (const [address, data] of [...parts, ["output", Object.fromEntries(outputs)] as const]) {
    for (const { path, message } of searchStack(data)) {
      const where = `${address}.${formatPath(path)} in the stack ${name}`;
      yield { message: `${where} holds ${message}`, at: locate(), cluster: app.cluster.id, app: app.name };
    }
  }
}
