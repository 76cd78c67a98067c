apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet.earlier.one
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
                matchLabels:
                  environment: earlier
                  region_deployment: one
              values:
                dist: dist
                repo: https://git.example.com/fleet.git
                revision: main
          - git:
              files:
                - path: "dist/apps/earlier/one/{{ .metadata.labels.cluster_name }}/*.yaml"
              repoURL: https://git.example.com/fleet.git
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
      {{- $root := ternary "$fleet" "" (hasKey $app "chart") }}
      {{- $_ := set $helm "valueFiles" (list (printf "%s/%s/%s" $root (replace "$" "$$" .values.dist) $app.values)) }}
    {{- end }}
    {{- $labels := deepCopy (dig "labels" dict $app) }}
    {{- $annotations := deepCopy (dig "annotations" dict $app) }}
    metadata:
      labels: {{ toJson $labels }}
      annotations: {{ toJson $annotations }}
      finalizers: {{ dig "finalizers" list $app | toJson }}
    spec:
      syncPolicy: {{ toJson $app.syncPolicy }}
      ignoreDifferences: {{ dig "ignoreDifferences" list $app | toJson }}
    {{- if $missing }}
      {{- $cause := printf "%s needs the annotation %s on the Secret of cluster %s" $app.name (join " and " $missing) $.name }}
      info: {{ dict "name" "Stopped" "value" $cause | list | toJson }}
      source:
        path: {{ toJson $cause }}
    {{- else if hasKey $app "chart" }}
      source: null
      sources:
        - {{ merge (dict "helm" $helm) $app.chart | toJson }}
        - {{ dict "ref" "fleet" "repoURL" .values.repo "targetRevision" .values.revision | toJson }}
    {{- else if hasKey $app "crds" }}
      {{- $repo := dict "repoURL" .values.repo "targetRevision" .values.revision }}
      {{- $only := dict "include" (printf "{%s}" (join "," $app.crds)) }}
      source: null
      sources:
        - {{ merge (dict "path" (printf "%s/%s" .values.dist $app.path)) $repo | toJson }}
        - {{ merge (dict "path" (printf "%s/crds" .values.dist) "directory" $only) $repo | toJson }}
    {{- else if $helm }}
      source:
        helm: {{ toJson $helm }}
    {{- end }}
