import * as f from "fleetc";
import type { Values } from "./values.js";

const SETTING = "azure.kubeApplierIdentity.federatedCredential";

export default f.defineRule<Values>({
  description:
    "The pods run as the ServiceAccount that the identity's federated credential names. No other can sign in.",
  severity: "warning",

  check({ apps, cluster, report }) {
    // The defaults are those of the upstream deployment, which creates the credential.
    const { namespace = "kube-applier", serviceAccount = "kube-applier" } =
      cluster.azure?.kubeApplierIdentity?.federatedCredential ?? {};
    for (const app of apps) {
      const { name } = app.values.serviceAccount;
      const message = `${app.name} runs as the ServiceAccount ${app.namespace}/${name}, but the federated credential names ${namespace}/${serviceAccount}`;
      const remedy = (change: string) =>
        `${change}. Or change the credential in Azure, and say so in ${SETTING}.`;
      if (name !== serviceAccount) {
        report(app, { path: "serviceAccount.name", message, remedy: remedy(`Name it ${serviceAccount}`) });
      } else if (app.namespace !== namespace) {
        const finding = { message, remedy: remedy(`Set apps.${app.name}.namespace: ${namespace}`) };
        // A namespace that follows the app's name has no line of its own.
        if (app.namespace === app.name) report(app, finding);
        else report(cluster, { ...finding, path: ["apps", app.name, "namespace"] });
      }
    }
  },
});
