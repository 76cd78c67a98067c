// Generated from schemas/config by `npm run generate`. Do not edit.

/**
 * One layer of a fleet's config.
 */
export interface Settings {
  /**
   * What the cluster is for, by any name. The built-in charts know regional and management.
   */
  role?: string;
  /**
   * Labels that a `where` can select.
   */
  labels?: {
    [k: string]: string;
  };
  /**
   * The cloud that the cluster runs in.
   */
  cloud?: "aws" | "azure";
  /**
   * Where Argo CD finds this repository.
   */
  git: {
    /**
     * The URL that Argo CD clones this repository from.
     */
    repo: string;
    /**
     * The branch, tag or commit that the clusters deploy.
     */
    revision: string;
    /**
     * The revision that each region's root Application follows.
     */
    bootstrapRevision: string;
    /**
     * The project's folder within the repository, when it is not the root.
     */
    path?: string;
  };
  /**
   * How `fleetc promote` moves the pins. Only config/defaults.yaml has it.
   */
  rollout?: {
    /**
     * In order, each a selector as for `--only`, or a list of them. A cluster belongs to the first that matches it.
     */
    waves?: (string | string[])[];
  };
  /**
   * The API server that manifests are rendered and checked for.
   */
  kubernetes?: {
    /**
     * The cluster's version of Kubernetes. A chart that reads it is refused until it is set. It also decides which built-in APIs may be used.
     */
    version?: string;
    /**
     * The APIs that charts may count on, beside those of the other apps' CRDs and of `crds`. Such as monitoring.coreos.com/v1.
     */
    apiVersions?: string[];
    /**
     * Files or folders of the CRDs that the cluster has and no app ships, relative to the project. Custom resources are validated against them, and charts are told of them.
     */
    crds?: string[];
  };
  helm?: {
    /**
     * The version of Helm that renders the charts, in as many parts as must agree. Any other is an error.
     */
    version?: string;
  };
  /**
   * How Argo CD delivers the apps.
   */
  argocd: {
    /**
     * What Argo CD reads: rendered manifests, or a Helm chart and its values.
     */
    delivery: "rendered" | "helm";
    /**
     * Whether each cluster runs its own Argo CD, or one hub serves them all.
     */
    topology: "per-cluster" | "hub";
    /**
     * With several hubs, any name for the one that serves this cluster. Names and selectors need be unique only on one hub.
     */
    hub?: string;
    /**
     * The namespace that Argo CD runs in. The same for a whole region. Defaults to `argocd`.
     */
    namespace?: string;
    /**
     * The kubeconfig context of the Argo CD that serves this cluster, for `fleetc status` and `promote --if-healthy`.
     */
    context?: string;
    /**
     * Labels of the cluster's Secret, merged over environment, region_deployment and cluster_name. null removes one.
     */
    clusterSelector?: {
      [k: string]: string;
    };
    /**
     * Whether an app syncs only once the apps that it depends on are healthy. The same for a whole region. Defaults to false.
     */
    ordered?: boolean;
    /**
     * Whether Applications get `manifest-generate-paths`, which skips hooks on Argo CD 3.4.0 to 3.4.3. The same for a whole region. Defaults to false.
     */
    generatePaths?: boolean;
    /**
     * Files or folders of AppProjects, from the project's folder. Each app is checked against its own.
     */
    projects?: string[];
    /**
     * The Argo CD project of the Applications. Defaults to `default`.
     */
    project?: string;
    /**
     * Changes to the Applications' sync policy, in Argo CD's own terms.
     */
    syncPolicy?: {
      /**
       * Automated sync. It is on unless this is null or `enabled` is false.
       */
      automated?: {
        /**
         * False leaves each sync to a person. Defaults to true.
         */
        enabled?: boolean;
        /**
         * Delete objects that have left git. Defaults to true.
         */
        prune?: boolean;
        /**
         * Undo changes made on the cluster. Defaults to true.
         */
        selfHeal?: boolean;
        /**
         * Prune even when nothing is left. Defaults to true only for a decommissioned app.
         */
        allowEmpty?: boolean;
      };
      /**
       * Options such as `Prune=confirm`. They merge by name: an app's over its cluster's, over `ServerSideApply=true` and `CreateNamespace=true`.
       */
      syncOptions?: string[];
      /**
       * How a failed sync is retried.
       */
      retry?: {
        /**
         * The number of retries. Defaults to 10. With -1, which is no limit, a pin cannot move off a commit that fails.
         */
        limit?: number;
        /**
         * Retry with the newest commit. Defaults to true.
         */
        refresh?: boolean;
        /**
         * The wait between retries.
         */
        backoff?: {
          /**
           * The first wait. Defaults to 5s.
           */
          duration?: string;
          /**
           * What each wait is multiplied by. Defaults to 2.
           */
          factor?: number;
          /**
           * The longest wait. Defaults to 1m.
           */
          maxDuration?: string;
        };
      };
      /**
       * Metadata for a namespace that Argo CD creates.
       */
      managedNamespaceMetadata?: {
        /**
         * The namespace's labels.
         */
        labels?: {
          [k: string]: string;
        };
        /**
         * The namespace's annotations.
         */
        annotations?: {
          [k: string]: string;
        };
      };
    };
    /**
     * Fields that Argo CD leaves out when it compares git with the cluster.
     *
     * Items: Fields to ignore in some objects.
     */
    ignoreDifferences?: {
      /**
       * The objects' API group, or `*`. Defaults to the core group.
       */
      group?: string;
      /**
       * The objects' kind, or `*`.
       */
      kind: string;
      /**
       * Only the object of this name.
       */
      name?: string;
      /**
       * Only objects in this namespace.
       */
      namespace?: string;
      /**
       * The fields, as JSON pointers.
       */
      jsonPointers?: string[];
      /**
       * The fields, as jq paths.
       */
      jqPathExpressions?: string[];
      /**
       * Every field that one of these managers owns.
       */
      managedFieldsManagers?: string[];
    }[];
    /**
     * Whether an app's objects stay when its Application is deleted. Defaults to true.
     */
    preserveResourcesOnDeletion?: boolean;
    /**
     * Labels of the Applications. An app's merge over its cluster's, and null removes one.
     */
    labels?: {
      [k: string]: string;
    };
    /**
     * Annotations of the Applications, as for notifications and compare options. They merge as `labels` do.
     */
    annotations?: {
      [k: string]: string;
    };
  };
  /**
   * The cluster's place in AWS.
   */
  aws: {
    /**
     * The cluster's own account.
     */
    accountId?: string;
    /**
     * The account that holds what a region's clusters share. Defaults to that of the region's regional cluster.
     */
    regionalAccountId?: string;
    /**
     * The cluster's name in EKS, for Pod Identity. Defaults to its name in the fleet.
     */
    eksClusterName?: string;
  };
  /**
   * The cluster's place in Azure.
   */
  azure?: {
    /**
     * The subscription that stacks create their resources in.
     */
    subscriptionId?: string;
    /**
     * The Entra tenant.
     */
    tenantId?: string;
  };
  /**
   * The stacks under dist/cloud.
   */
  terraform: {
    /**
     * False writes no stacks, for teams that keep their own Terraform.
     */
    enabled: boolean;
    /**
     * One backend's settings, under its type. Each stack gets a state of its own.
     */
    backend?: {
      [k: string]: {
        [k: string]: unknown;
      };
    };
    /**
     * More settings for the providers.
     */
    providers?: {
      /**
       * Settings for the AWS provider, such as assume_role.
       */
      aws?: {
        [k: string]: unknown;
      };
      /**
       * Settings for the Azure provider, such as use_oidc.
       */
      azurerm?: {
        [k: string]: unknown;
      };
    };
    /**
     * Tags for every AWS resource that takes them.
     */
    tags?: {
      [k: string]: string;
    };
  };
  /**
   * What the rules allow.
   */
  policy: {
    /**
     * Losses that may happen. `synth` prints the entry for each that it refuses. The entries of all layers count.
     */
    accept?: {
      /**
       * The id of the risk.
       */
      risk:
        | "removed"
        | "moved"
        | "claim-replaced"
        | "claims-deleted"
        | "crd-field-removed"
        | "emptied"
        | "orphaned"
        | "pruned-early"
        | "strategy-refused"
        | "key-stays"
        | "key-missing";
      /**
       * The app.
       */
      app: string;
      /**
       * The object, as `diff` names it.
       */
      object: string;
      /**
       * The fields or keys that it loses, for a risk that has some.
       */
      fields?: string[];
      /**
       * Why the loss is acceptable.
       */
      reason: string;
    }[];
    /**
     * Which images may ship.
     */
    images?: {
      /**
       * Allowed registries and repositories, matched at path boundaries. Unset allows all.
       */
      allow?: string[];
      /**
       * Whether every image needs a digest.
       */
      requireDigest?: boolean;
      /**
       * Whether every image needs its source commit.
       */
      requireSource?: boolean;
    };
    /**
     * A severity for each rule id.
     */
    rules?: {
      [k: string]: "error" | "warning" | "off";
    };
    /**
     * Each app's `suppress`, by its name. Unlike an entry under `apps`, this lists the app on no cluster.
     */
    suppress?: {
      /**
       * Rules to silence for this app: the rule's id, and the reason.
       */
      [k: string]: {
        [k: string]: string;
      };
    };
  };
  /**
   * Variables, read as `${fleet.vars.a.b}`.
   */
  vars?: {
    [k: string]: unknown;
  };
  /**
   * Values under `global` for every Helm chart, beneath the app's own.
   */
  global?: {
    [k: string]: unknown;
  };
  /**
   * Data to write to dist/files/<cluster id>/<name>, as JSON or YAML by the name's extension.
   */
  files?: {
    [k: string]: unknown;
  };
  /**
   * What fleetc does to the images of rendered objects.
   */
  images?: {
    /**
     * True looks up each tag's digest, records it in fleetc.lock, and writes tag@digest. It needs rendered delivery, and crane for a tag that is not locked yet. Defaults to false.
     */
    pinDigests?: boolean;
  };
  /**
   * True rolls a workload when a ConfigMap or Secret that it reads through env, envFrom or subPath changes. It needs rendered delivery. Defaults to false.
   */
  restartOnConfigChange?: boolean;
  /**
   * How dist/ is laid out.
   */
  output?: {
    /**
     * The reason why git ignores dist/ on purpose. Without one, `check` fails when git does.
     */
    uncommitted?: string;
    /**
     * True writes each distinct CRD once, to dist/crds, where the Applications read it. Defaults to false.
     */
    shareCrds?: boolean;
  };
  /**
   * Sets of an app's keys, by name, for apps to extend.
   */
  presets?: {
    [k: string]: unknown;
  };
  /**
   * What runs, by release name.
   */
  apps?: {
    /**
     * An app.
     */
    [k: string]: {
      /**
       * A preset, or several of which the later ones win. The app's own keys, from any layer, win over them all.
       */
      extends?: string | string[];
      /**
       * Variables of this app alone. They merge over the cluster's.
       */
      vars?: {
        [k: string]: unknown;
      };
      /**
       * The chart to deploy: a TypeScript chart's name, {helm: …}, {kustomize: …}, {git: …} or {manifests: …}. Defaults to the app's name.
       */
      chart?:
        | string
        | {
            /**
             * A Helm chart: its folder or .tgz relative to the project, or its name in repo.
             */
            helm?: string;
            /**
             * The repository that holds the Helm chart.
             */
            repo?: string;
            /**
             * The Helm chart's version in repo. A range would let the output change by itself.
             */
            version?: string;
            /**
             * Versions for the dependencies of a chart's folder, by alias or name, in place of those in its Chart.yaml.
             */
            dependencies?: {
              [k: string]: string;
            };
            /**
             * Whether a file:// dependency's own dependencies are fetched too, which Helm and Argo CD do not do. Defaults to false.
             */
            nestedDependencies?: boolean;
            /**
             * A folder or file of plain manifests, relative to the project.
             */
            manifests?: string;
            /**
             * Whether the manifests in subfolders count. Defaults to true.
             */
            recurse?: boolean;
            /**
             * Only the manifests whose path matches, as Argo CD reads such a pattern.
             */
            include?: string;
            /**
             * Leaves out the manifests whose path matches.
             */
            exclude?: string;
            /**
             * A folder with a kustomization.yaml, relative to the project.
             */
            kustomize?: string;
            /**
             * A repository that holds a Helm chart, a kustomization or plain manifests.
             */
            git?: string;
            /**
             * The commit to take from git. A branch or tag would let the output change by itself.
             */
            revision?: string;
            /**
             * The folder within git. Defaults to the repository's root.
             */
            path?: string;
          };
      /**
       * The namespace to deploy into. Defaults to the app's name.
       */
      namespace?: string;
      /**
       * A Helm chart's release name. Defaults to the app's name.
       */
      releaseName?: string;
      /**
       * What this app's Helm chart is told of the cluster, in place of the cluster's `kubernetes`.
       */
      kubernetes?: {
        /**
         * Overrides `kubernetes.version`.
         */
        version?: string;
        /**
         * Overrides `kubernetes.apiVersions`.
         */
        apiVersions?: string[];
      };
      /**
       * The branch, tag or commit that this app is deployed from. Defaults to `git.revision`.
       */
      revision?: string;
      /**
       * Apps of the same cluster that this one needs. `argocd.ordered` makes it wait for them.
       */
      dependsOn?: string[];
      /**
       * Another app, whose Application also deploys this one's objects. Both need `rendered` delivery.
       */
      partOf?: string;
      /**
       * The clusters that get the app. Every condition must hold.
       */
      where?: {
        /**
         * Only clusters with this role.
         */
        role?: string;
        /**
         * Only clusters in this cloud.
         */
        cloud?: "aws" | "azure";
        /**
         * Only clusters with these labels.
         */
        labels?: {
          [k: string]: string;
        };
      };
      /**
       * False leaves the app out, as if it were not listed. Defaults to true.
       */
      enabled?: boolean;
      /**
       * True empties the app, so that Argo CD deletes its objects. Remove the entry afterwards.
       */
      decommission?: boolean;
      /**
       * Overrides `restartOnConfigChange`.
       */
      restartOnConfigChange?: boolean;
      /**
       * Files of values, relative to the project. They lie beneath this layer's `values`, and over earlier layers'.
       */
      valuesFiles?: string[];
      /**
       * The chart's values.
       */
      values?: {
        [k: string]: unknown;
      };
      /**
       * Changes to the rendered objects, in order. They need `rendered` delivery.
       *
       * Items: A target, with one of merge, json and delete.
       */
      patches?: {
        /**
         * The objects to change. It is an error if there is none.
         */
        target: {
          /**
           * The objects' kind.
           */
          kind: string;
          /**
           * Only the object of this name.
           */
          name?: string;
          /**
           * Only objects in this namespace.
           */
          namespace?: string;
        };
        /**
         * Fields to merge in. Lists merge by their Kubernetes keys, and null removes a field.
         */
        merge?: {
          [k: string]: unknown;
        };
        /**
         * A JSON Patch.
         *
         * Items: One operation.
         */
        json?: {
          /**
           * What to do.
           */
          op: "add" | "remove" | "replace" | "move" | "copy" | "test";
          /**
           * The field, as a JSON pointer.
           */
          path: string;
          /**
           * The field to move or copy.
           */
          from?: string;
          /**
           * The value to add, replace or test.
           */
          value?: {
            [k: string]: unknown;
          };
        }[];
        /**
         * True leaves the objects out.
         */
        delete?: boolean;
      }[];
      /**
       * Rules to silence for this app: the rule's id, and the reason.
       */
      suppress?: {
        [k: string]: string;
      };
      /**
       * Argo CD settings for this app alone.
       */
      argocd?: {
        /**
         * Overrides `argocd.delivery`.
         */
        delivery?: "rendered" | "helm";
        /**
         * The Application's name, to adopt one that exists.
         */
        name?: string;
        /**
         * The Argo CD project of the Applications. Defaults to `default`.
         */
        project?: string;
        /**
         * Changes to the Applications' sync policy, in Argo CD's own terms.
         */
        syncPolicy?: {
          /**
           * Automated sync. It is on unless this is null or `enabled` is false.
           */
          automated?: {
            /**
             * False leaves each sync to a person. Defaults to true.
             */
            enabled?: boolean;
            /**
             * Delete objects that have left git. Defaults to true.
             */
            prune?: boolean;
            /**
             * Undo changes made on the cluster. Defaults to true.
             */
            selfHeal?: boolean;
            /**
             * Prune even when nothing is left. Defaults to true only for a decommissioned app.
             */
            allowEmpty?: boolean;
          };
          /**
           * Options such as `Prune=confirm`. They merge by name: an app's over its cluster's, over `ServerSideApply=true` and `CreateNamespace=true`.
           */
          syncOptions?: string[];
          /**
           * How a failed sync is retried.
           */
          retry?: {
            /**
             * The number of retries. Defaults to 10. With -1, which is no limit, a pin cannot move off a commit that fails.
             */
            limit?: number;
            /**
             * Retry with the newest commit. Defaults to true.
             */
            refresh?: boolean;
            /**
             * The wait between retries.
             */
            backoff?: {
              /**
               * The first wait. Defaults to 5s.
               */
              duration?: string;
              /**
               * What each wait is multiplied by. Defaults to 2.
               */
              factor?: number;
              /**
               * The longest wait. Defaults to 1m.
               */
              maxDuration?: string;
            };
          };
          /**
           * Metadata for a namespace that Argo CD creates.
           */
          managedNamespaceMetadata?: {
            /**
             * The namespace's labels.
             */
            labels?: {
              [k: string]: string;
            };
            /**
             * The namespace's annotations.
             */
            annotations?: {
              [k: string]: string;
            };
          };
        };
        /**
         * Fields that Argo CD leaves out when it compares git with the cluster.
         *
         * Items: Fields to ignore in some objects.
         */
        ignoreDifferences?: {
          /**
           * The objects' API group, or `*`. Defaults to the core group.
           */
          group?: string;
          /**
           * The objects' kind, or `*`.
           */
          kind: string;
          /**
           * Only the object of this name.
           */
          name?: string;
          /**
           * Only objects in this namespace.
           */
          namespace?: string;
          /**
           * The fields, as JSON pointers.
           */
          jsonPointers?: string[];
          /**
           * The fields, as jq paths.
           */
          jqPathExpressions?: string[];
          /**
           * Every field that one of these managers owns.
           */
          managedFieldsManagers?: string[];
        }[];
        /**
         * Whether an app's objects stay when its Application is deleted. Defaults to true.
         */
        preserveResourcesOnDeletion?: boolean;
        /**
         * Labels of the Applications. An app's merge over its cluster's, and null removes one.
         */
        labels?: {
          [k: string]: string;
        };
        /**
         * Annotations of the Applications, as for notifications and compare options. They merge as `labels` do.
         */
        annotations?: {
          [k: string]: string;
        };
      };
    };
  };
}
