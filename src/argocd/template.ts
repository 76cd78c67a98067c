// What turns a cluster Secret and a file of dist/apps into an Application.
// Argo CD renders a template once, so what arrives as a parameter stays text, `{{` included.
import { lateBound, lateBoundParts, replaceLateBound } from "../config/placeholders.js";
import { paths } from "../model/layout.js";
import { GUARD_ARGUMENT } from "./guard.js";
import { RETRIES } from "./sync-policy.js";

export const TEMPLATE = {
  metadata: { name: "{{ .app.application }}" },
  spec: {
    // Argo CD takes the project from here and never from the patch.
    project: "{{ .app.project }}",
    source: {
      repoURL: "{{ .values.repo }}",
      targetRevision: "{{ .values.revision }}",
      path: '{{ .values.dist }}/{{ dig "path" "" .app }}',
    },
    destination: { server: "{{ .server }}", namespace: "{{ .app.namespace }}" },
  },
};

/** Says what the app reads, so that other commits do not render it again. Argo CD 3.4.0 to 3.4.3 then skip hooks. */
const GENERATE_PATHS = `\
{{- $reads := ternary list (list ".") (hasKey $app "chart") }}
{{- if $helm }}
  {{- $reads = append $reads (printf "/%s/%s" .values.dist $app.values) }}
{{- end }}
{{- if hasKey $app "hooks" }}
  {{- $reads = append $reads (printf "/%s/%s" .values.dist $app.hooks) }}
{{- end }}
{{- if not (contains ";" .values.dist) }}
  {{- $_ := set $annotations "argocd.argoproj.io/manifest-generate-paths" (join ";" $reads) }}
{{- end }}
`;

export const STEP_LABEL = "fleetc.dev/step";

/** RollingSync syncs every Application that is in a step, so one that a person syncs gets none. */
const stepLabel = (steps: number) => `\
{{- if hasKey $app.syncPolicy "automated" }}
  {{- $_ := set $labels "${STEP_LABEL}" (min (dig "step" 1 $app) ${steps} | toString) }}
{{- end }}
`;

const SOURCES = `\
{{- $repo := dict "repoURL" .values.repo "targetRevision" .values.revision }}
{{- $own := merge (dict "path" (printf "%s/%s" .values.dist (dig "path" "" $app))) $repo }}
{{- if $helm }}
  {{- $_ := set $own "helm" $helm }}
{{- else if hasKey $app "guard" }}
  {{- $_ := set $own "directory" (dict "jsonnet" (dict "tlas" (list (dict "name" "${GUARD_ARGUMENT}" "value" $app.guard)))) }}
{{- end }}
{{- $sources := ternary list (list $own) (hasKey $app "crdsOnly") }}
{{- if hasKey $app "chart" }}
  {{- $sources = list (merge (dict "helm" $helm) $app.chart) (merge (dict "ref" "fleet") $repo) }}
{{- end }}
{{- with index $app "crds" }}
  {{- $only := dict "include" (printf "{%s}" (join "," .)) }}
  {{- $sources = append $sources (merge (dict "path" (printf "%s/${paths.sharedCrds}" $.values.dist) "directory" $only) $repo) }}
{{- end }}
{{- with index $app "hooks" }}
  {{- $sources = append $sources (merge (dict "path" (printf "%s/%s" $.values.dist .)) $repo) }}
{{- end }}
`;

/** A file without a guard is from a release whose default was to retry for ever. A cluster may still be pinned to it. */
const FINITE_RETRIES = `\
{{- $policy := deepCopy $app.syncPolicy }}
{{- if and (not (hasKey $app "guard")) (lt (dig "retry" "limit" 0 $policy | int) 0) }}
  {{- $_ := set $policy.retry "limit" ${RETRIES} }}
{{- end }}
`;

/**
 * A template can fill only strings, so the rest is a patch.
 *
 * An annotation goes into the values as JSON text. `helm.parameters` would split it at commas, expand `$NAME`
 * in it, and could not reach into a list. `missingkey=error` covers neither `index` nor an empty annotation.
 *
 * Failing for a missing one would stop the whole set, and making no Application would delete it. So the Application
 * gets a path that does not exist, and that spells the cause: Argo CD shows it, and neither syncs nor prunes.
 */
export const templatePatch = ({ generatePaths, steps }: { generatePaths?: boolean; steps?: number }) => `\
{{- $app := .app }}
{{- $helm := deepCopy (dig "helm" dict $app) }}
{{- $missing := list }}
{{- with index $app "fromCluster" }}
  {{- $values := toJson .values }}
  {{- $defaults := dig "defaults" dict . }}
  {{- range .annotations }}
    {{- $value := index (index $.metadata "annotations" | default dict) (splitList "|" . | first) | default "" }}
    {{- if not (trim $value) }}
      {{- $value = get $defaults . }}
      {{- if not (hasKey $defaults .) }}
        {{- $missing = append $missing . }}
      {{- end }}
    {{- end }}
    {{- $text := toJson $value | trimPrefix "\\"" | trimSuffix "\\"" }}
    {{- $values = replace (printf "${lateBound("%s")}" .) $text $values }}
  {{- end }}
  {{- $_ := set $helm "values" $values }}
{{- end }}
{{- if $helm }}
  {{- $root := printf "%s/%s" (ternary "$fleet" "" (hasKey $app "chart")) (replace "$" "$$" .values.dist) }}
  {{- $files := list (printf "%s/%s" $root $app.values) }}
  {{- with index $app "guard" }}
    {{- $files = append $files (printf "%s/%s" $root .) }}
  {{- end }}
  {{- $_ := set $helm "valueFiles" $files }}
{{- end }}
${SOURCES}${FINITE_RETRIES}{{- $labels := deepCopy (dig "labels" dict $app) }}
{{- $annotations := deepCopy (dig "annotations" dict $app) }}
${generatePaths ? GENERATE_PATHS : ""}${steps === undefined ? "" : stepLabel(steps)}\
metadata:
  labels: {{ toJson $labels }}
  annotations: {{ toJson $annotations }}
  finalizers: {{ dig "finalizers" list $app | toJson }}
spec:
  syncPolicy: {{ toJson $policy }}
  ignoreDifferences: {{ dig "ignoreDifferences" list $app | toJson }}
{{- if $missing }}
  {{- $cause := printf "%s needs the annotation %s on the Secret of cluster %s" $app.name (join " and " $missing) $.name }}
  info: {{ dict "name" "Stopped" "value" $cause | list | toJson }}
  source:
    path: {{ toJson $cause }}
{{- else if eq (len $sources) 1 }}
  source: {{ first $sources | toJson }}
{{- else }}
  source: null
  sources: {{ toJson $sources }}
{{- end }}
`;

/** For a user's text in a part of an ApplicationSet that Argo CD reads as a template. */
export function literal(text: string): string {
  return text.replaceAll("{{", '{{ "{{" }}');
}

/** As `literal`, for a cluster generator's `values`, where each `fromCluster` part reads the Secret. */
export function fromSecret(text: string, setting: string): string {
  const read = (subject: string) => {
    const { annotation, fallback } = lateBoundParts(subject);
    const cause = `${setting} needs the annotation ${annotation} on the Secret of cluster %s`;
    const otherwise = fallback === undefined ? `fail (printf "${cause}" $.name)` : JSON.stringify(fallback);
    const found = `index (index .metadata "annotations" | default dict) "${annotation}" | default "" | trim`;
    return `{{ with ${found} }}{{ . }}{{ else }}{{ ${otherwise} }}{{ end }}`;
  };
  return replaceLateBound(literal(text), read) as string;
}
