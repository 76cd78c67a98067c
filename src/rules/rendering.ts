// The rules about what only rendering can see. A source makes their findings, and keeps them in its `Rendering`.
import { chartLine } from "../model/app.js";
import type { InRender } from "../model/finding.js";
import type { FleetRule, Rule } from "./rule.js";

const TABLE: Record<InRender["rule"], Omit<Rule, "id">> = {
  "condition-not-boolean": {
    severity: "error",
    summary: "The value that switches a dependency on or off, as its condition or a tag, is not a boolean.",
    reason:
      'Helm ignores it, and deploys the dependency. In your own values, fleetc reads `"false"` as false.',
    remedy: "Write true or false, without quotes.",
  },
  "dependency-version": {
    severity: "error",
    summary:
      "A chart's `charts/` folder holds a dependency in a version that its Chart.yaml does not ask for.",
    reason:
      "Helm renders the version that is there, without a word, and ignores that entry's alias and condition.",
    remedy: "Run `helm dependency update` for the chart, or remove the old version from charts/.",
  },
  "duplicate-key": {
    severity: "error",
    summary:
      "A key stands twice in one map, with two values. In what a chart renders, or in another repository, it is only a warning.",
    reason: "The last one counts, as it does for Helm, kubectl and Argo CD, and the first is lost.",
    remedy:
      "Remove one of them. In a rendered chart, one often comes from your values and one from the template.",
  },
  "helm-delivery-differs": {
    severity: "error",
    summary:
      "Under `helm` delivery, Argo CD deletes a hook that is meant to stay, repeats an install hook, or never starts a hook that pods wait for. A delete hook is only a warning.",
    reason:
      "The objects that Argo CD renders cannot be changed, and no setting of an Application helps. Data can be lost.",
    remedy:
      "Set argocd.delivery: rendered for the app, which corrects this, or set a value that turns the hook off.",
  },
  "helm-warning": {
    severity: "warning",
    summary: "Helm prints a warning while it renders a chart.",
    reason:
      "Helm goes on after it has skipped a value or an object, and nobody reads what it prints in Argo CD.",
    remedy: "Correct the values or the chart.",
  },
  "hook-left-out": {
    severity: "warning",
    summary:
      "A delete or rollback hook is not deployed, because the app's objects are to outlive its Application.",
    reason:
      "Argo CD runs a delete hook whenever the Application goes, also when a cluster's Secret is only missing for a moment. It never runs a rollback hook.",
    remedy:
      "Do that clean-up yourself when you remove the app, and suppress this rule for it. Or set argocd.preserveResourcesOnDeletion: false.",
  },
  "number-misprinted": {
    severity: "error",
    summary:
      "A Helm chart prints a number of your values into a string, and its text changes: `1.10` to `1.1`, or `7304918` to `7.304918e+06`.",
    reason:
      "Helm reads every number as a float. An image tag or an id that is spelt otherwise names nothing, or the wrong thing.",
    remedy:
      "Put it in quotes, so that it stays text. If it is meant as a number, write it in its shortest decimal form.",
  },
  "render-unstable": {
    severity: "warning",
    summary: "A Helm chart's output depends on the date, or on the order of a map.",
    reason: "Two renders seldom show it, and later `fleetc check` fails though nothing was changed.",
    remedy:
      "Set a value that avoids it. In a chart of your own, put sortAlpha after keys, range over a map in place of values, and make the date a value.",
  },
  "secret-from-ignored-file": {
    severity: "error",
    summary: "A Secret holds text from a file that git ignores.",
    reason: "The file is kept out of git, and `dist/` would commit what is in it.",
    remedy:
      "Have a secret store create the Secret on the cluster, and refer to it by name. If the file holds no secret, commit it.",
  },
  "submodule-missing": {
    severity: "error",
    summary: "A chart or a folder of manifests holds a git submodule whose files are not there.",
    reason: "The app would be deployed without those objects, and Argo CD would prune the ones that run.",
    remedy:
      "Add that repository to the project as a submodule, and name the chart by its path. If the chart does not need it, suppress this rule.",
  },
  "value-misspelt": {
    severity: "error",
    summary:
      "A Helm chart gets a key that it never reads, and reads one that differs by a letter, or in case.",
    reason: "Helm takes any key in silence, so the chart's default stays in force.",
    remedy: "Correct the key, as the finding suggests.",
  },
  "value-unused": {
    severity: "warning",
    summary: "A Helm chart gets a key that none of its templates reads. The fleet's `global` is exempt.",
    reason: "Helm takes any key in silence, so an outdated one leaves the chart's default in force.",
    remedy: "Look the key up in the chart's values.yaml, and correct or remove it.",
  },
};

export function renderingRule(id: InRender["rule"]): FleetRule {
  return {
    id,
    ...TABLE[id],
    *checkFleet({ apps }) {
      for (const app of apps) {
        for (const { rule, message, remedy, unsure, at = chartLine(app) } of app.notes ?? []) {
          if (rule !== id) continue;
          yield {
            message: `${app.name}: ${message}`,
            remedy,
            unsure,
            at,
            cluster: app.cluster.id,
            app: app.name,
          };
        }
      }
    },
  };
}

export const RENDERING_RULES = (Object.keys(TABLE) as InRender["rule"][]).map(renderingRule);
