apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: fleet.staging.us-east-1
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
                      - one
                matchLabels:
                  environment: staging
                  region_deployment: us-east-1
              values:
                dist: dist
                repo: https://git.example.com/fleet.git
                revision: main
          - git:
              files:
                - path: "dist/apps/staging/us-east-1/{{ .metadata.labels.cluster_name }}/*.yaml"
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
    {{- with index $app "fromCluster" }}
      {{- $values := toJson .values }}
      {{- range .annotations }}
        {{- $value := index (index $.metadata "annotations" | default dict) . | default "" }}
        {{- if not (trim $value) }}
          {{- fail (printf "%s needs the annotation %s on the Secret of cluster %s" $app.name . $.name) }}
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
    metadata:
      finalizers: {{ dig "finalizers" list $app | toJson }}
    spec:
      syncPolicy: {{ toJson $app.syncPolicy }}
      ignoreDifferences: {{ dig "ignoreDifferences" list $app | toJson }}
    {{- if hasKey $app "chart" }}
      source: null
      sources:
        - {{ merge (dict "helm" $helm) $app.chart | toJson }}
        - {{ dict "ref" "fleet" "repoURL" .values.repo "targetRevision" .values.revision | toJson }}
    {{- else if $helm }}
      source:
        helm: {{ toJson $helm }}
    {{- end }}
