import { InputError } from "../base/errors.js";
import { copyData, valueAt, type JsonMap } from "../base/json.js";
import { error, type Position } from "../base/problem.js";
import { factsOf, type App } from "../model/app.js";
import { ChartError } from "../model/chart-error.js";
import type { Cloud, CloudStack, ServiceAccountName, StackOptions } from "../model/cloud.js";
import { positionOf } from "../model/layer.js";
import { reference, type Resource, type Stack } from "../model/stack.js";
import { arnsIn } from "./aws.js";
import { declaredValues, withoutStandIns, workloadsOf } from "./rendered.js";

/** A stack as one app declares it. */
export interface StackDraft extends Omit<Stack, "providerSettings" | "backend"> {
  readonly resources: Map<string, Resource>;
  readonly outputs: Map<string, string>;
}

const STACK_NAME = /^[0-9]{2}(?:-[a-z0-9]+)+$/;
const IDENTIFIER = /^[A-Za-z_][\w-]*$/;

/** Runs the `cloud` of an app's chart. `regionalApps` are those on its region's regional cluster. */
export function declareStacks(app: App, regionalApps: readonly App[]): StackDraft[] {
  const drafts: StackDraft[] = [];
  const cloud: Cloud = {
    stack(name, options) {
      const draft = openDraft(app, name, cloud.setting(options.account), options);
      drafts.push(draft);
      return builderOf(draft);
    },
    serviceAccount: () => serviceAccountOf(app),
    regionalApp(chart) {
      const found = regionalApps.find(({ source }) => source.name === chart);
      return found && copyData({ values: declaredValues(found), fleet: factsOf(found) });
    },
    setting(path) {
      const value = valueAt(app.cluster.settings as unknown as JsonMap, path.split("."));
      if (typeof value === "string") return value;
      const remedy = "Set it, or set terraform.enabled: false and create the resources yourself.";
      return cloud.refuse(path, `is not set, and the cloud resources of ${app.name} need it`, remedy);
    },
    refuse(path, message, remedy) {
      const name = path.startsWith("values.") ? `apps.${app.name}.${path}` : path;
      throw new InputError([error(lineOf(app, path), `${name} ${message}`, remedy)]);
    },
  };
  app.source.cloud?.(declaredValues(app), factsOf(app), cloud);
  return drafts.filter(({ resources, outputs }) => resources.size + outputs.size > 0);
}

function lineOf({ cluster, valueLayers }: App, path: string): Position {
  const steps = path.split(".");
  const at =
    steps[0] === "values" ? positionOf(valueLayers, steps.slice(1)) : positionOf(cluster.layers, steps);
  return at ?? cluster.at;
}

function openDraft(app: App, name: string, account: string, options: StackOptions): StackDraft {
  if (!STACK_NAME.test(name)) {
    const remedy = "Write two digits for its place in the order, then lower-case words: 20-agent-role.";
    throw new ChartError(`"${name}" is not a valid stack name`, remedy);
  }
  const { shared = false, namedAfter } = options;
  const { environment, region, id, at } = app.cluster;
  return {
    id: `${shared ? `${environment}/${region}/_region` : id}/${name}`,
    name,
    shared,
    provider: options.account.startsWith("aws.") ? "aws" : "azurerm",
    account,
    app,
    namedAfter,
    locate: () => (namedAfter === undefined ? at : lineOf(app, namedAfter)),
    resources: new Map(),
    outputs: new Map(),
  };
}

function builderOf({ name, provider, account, app, resources, outputs }: StackDraft): CloudStack {
  const { region } = app.cluster;
  return {
    account,
    region,
    arn: arnsIn(region, account),
    add(type, label, args, options) {
      const address = `${identifier(type)}.${identifier(label)}`;
      if (resources.has(address))
        throw new ChartError(`${name} has ${address} twice`, "Give each its own label.");
      if (!type.startsWith(provider)) {
        const remedy = "A stack has one provider, pinned to one account. Open another stack.";
        throw new ChartError(`${address} is not a resource of the ${provider} provider`, remedy);
      }
      // The stack is printed later, and the chart may change its object meanwhile.
      resources.set(address, { type, label, args: copyData(args) as JsonMap, causedBy: options?.causedBy });
      return { address, ref: (attribute) => reference(address, attribute) };
    },
    output: (label, value) => void outputs.set(identifier(label), value),
  };
}

function identifier(text: string): string {
  if (IDENTIFIER.test(text)) return text;
  const remedy = "Use letters, digits, underscores and hyphens, and start with a letter.";
  throw new ChartError(`"${text}" is not a valid name in Terraform`, remedy);
}

/** Read from the pods, since the ServiceAccount itself may be created elsewhere. */
function serviceAccountOf(app: App): ServiceAccountName {
  const [first, ...others] = workloadsOf(app).map(({ runsAs }) => runsAs);
  if (!first || others.some(({ name, namespace }) => name !== first.name || namespace !== first.namespace)) {
    throw new ChartError(
      first ? "the chart's pods run as several ServiceAccounts" : "the chart renders no pods",
      "Pass the ServiceAccount's name and namespace yourself, in place of cloud.serviceAccount().",
    );
  }
  return { name: withoutStandIns(first.name, app), namespace: withoutStandIns(first.namespace, app) };
}
