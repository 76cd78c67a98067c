apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet.production.us-east-1
  namespace: argocd
spec:
  generators:
    - matrix:
        generators:
          - clusters:
              selector:
                matchExpressions:
                  - key: cluster_name
                    operator: In
                    values:
                      - mc01
                      - mc02
                      - regional
                matchLabels:
                  environment: production
                  region_deployment: us-east-1
              values:
                dist: dist
                repo: https://git.example.com/platform/fleet.git
                revision: main
          - git:
              files:
                - path: "dist/apps/production/us-east-1/{{ .metadata.labels.cluster_name }}/*.yaml"
              repoURL: https://git.example.com/platform/fleet.git
              revision: main
  goTemplate: true
  goTemplateOptions:
    - missingkey=error
  syncPolicy:
    preserveResourcesOnDeletion: true
  template:
    metadata:
      name: "{{ .app.application }}"
    spec:
      destination:
        namespace: "{{ .app.namespace }}"
        server: "{{ .server }}"
      project: "{{ .app.project }}"
      source:
        path: '{{ .values.dist }}/{{ dig "path" "" .app }}'
        repoURL: "{{ .values.repo }}"
        targetRevision: "{{ .values.revision }}"
  templatePatch: |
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
        {{- $text := toJson $value | trimPrefix "\"" | trimSuffix "\"" }}
        {{- $values = replace (printf "${fleet.fromCluster.%s}" .) $text $values }}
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
    {{- $repo := dict "repoURL" .values.repo "targetRevision" .values.revision }}
    {{- $own := merge (dict "path" (printf "%s/%s" .values.dist (dig "path" "" $app))) $repo }}
    {{- if $helm }}
      {{- $_ := set $own "helm" $helm }}
    {{- else if hasKey $app "guard" }}
      {{- $_ := set $own "directory" (dict "jsonnet" (dict "tlas" (list (dict "name" "settings" "value" $app.guard)))) }}
    {{- end }}
    {{- $sources := ternary list (list $own) (hasKey $app "crdsOnly") }}
    {{- if hasKey $app "chart" }}
      {{- $sources = list (merge (dict "helm" $helm) $app.chart) (merge (dict "ref" "fleet") $repo) }}
    {{- end }}
    {{- with index $app "crds" }}
      {{- $only := dict "include" (printf "{%s}" (join "," .)) }}
      {{- $sources = append $sources (merge (dict "path" (printf "%s/crds" $.values.dist) "directory" $only) $repo) }}
    {{- end }}
    {{- with index $app "hooks" }}
      {{- $sources = append $sources (merge (dict "path" (printf "%s/%s" $.values.dist .)) $repo) }}
    {{- end }}
    {{- $policy := deepCopy $app.syncPolicy }}
    {{- if and (not (hasKey $app "guard")) (lt (dig "retry" "limit" 0 $policy | int) 0) }}
      {{- $_ := set $policy.retry "limit" 10 }}
    {{- end }}
    {{- $labels := deepCopy (dig "labels" dict $app) }}
    {{- $annotations := deepCopy (dig "annotations" dict $app) }}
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
