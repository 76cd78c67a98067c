// Argo CD's build environment, which it expands in Helm's parameters and file names, and in some Kustomize settings.
import { own, type JsonMap } from "../base/json.js";
import { textOf } from "../kubernetes/fields.js";
import type { SourceContext } from "./source.js";

/** As Go's os.Expand reads a name. */
const VARIABLE = /\$(?:\{([^}]*)\}|([*#$@!?\-\d]|\w+)|\{)/g;

/** Argo CD replaces `$NAME` with its build environment, and any other name with nothing. `$$` is a dollar. */
export function expandEnvironment(text: string, source: JsonMap, context: SourceContext): string {
  const { application, namespace, revision = "", warn } = context;
  const variables = {
    $: "$",
    ARGOCD_APP_NAME: application.name,
    ARGOCD_APP_NAMESPACE: namespace,
    ARGOCD_APP_PROJECT_NAME: textOf(application.spec.project) ?? "",
    ARGOCD_APP_REVISION: revision,
    ARGOCD_APP_REVISION_SHORT: revision.slice(0, 7),
    ARGOCD_APP_REVISION_SHORT_8: revision.slice(0, 8),
    ARGOCD_APP_SOURCE_PATH: textOf(source.path) ?? "",
    ARGOCD_APP_SOURCE_REPO_URL: textOf(source.repoURL) ?? "",
    ARGOCD_APP_SOURCE_TARGET_REVISION: textOf(source.targetRevision) ?? "",
  };
  return text.replace(VARIABLE, (whole: string, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? "";
    if (name.startsWith("ARGOCD_APP_REVISION"))
      warn(
        `uses ${whole}, which is written out as it is now, and will not follow later commits`,
        "Have the pipeline that builds each commit write that value.",
      );
    return own(variables, name) ?? "";
  });
}
