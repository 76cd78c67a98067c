{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $extraManifests2 := default (dict) ($.Values.bootstrap).extraManifests }}
{{- $extraManifests3 := include "fleetc.v1.keyOrder" (list (keys $extraManifests2 | sortAlpha)) | fromJsonArray }}
{{- $extraManifests := dict }}
{{- range $key2 := $extraManifests3 }}
  {{- $apiVersionTest := hasPrefix "config.openshift.io/" (index $extraManifests2 $key2).apiVersion }}
  {{- if $apiVersionTest }}
    {{- $_ := set $extraManifests $key2 (index $extraManifests2 $key2) }}
  {{- end }}
{{- end }}
{{- $extraManifests4 := dict }}
{{- range $key4 := $extraManifests3 }}
  {{- $apiVersionTest2 := hasPrefix "config.openshift.io/" (index $extraManifests2 $key4).apiVersion }}
  {{- if not $apiVersionTest2 }}
    {{- $_ := set $extraManifests4 $key4 (index $extraManifests2 $key4) }}
  {{- end }}
{{- end }}
{{- $yaml := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"hcco-cluster-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"cluster-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:hosted-cluster-config"}]}` }}
{{- $yaml2 := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"kas-bootstrap-container-cluster-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"cluster-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:kas-bootstrap-container"}]}` }}
{{- $yaml3 := fromJson `{"apiVersion":"rbac.authorization.k8s.io/v1","kind":"ClusterRoleBinding","metadata":{"name":"kas-kubelet-api-admin"},"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole","name":"system:kubelet-api-admin"},"subjects":[{"apiGroup":"rbac.authorization.k8s.io","kind":"User","name":"system:kube-apiserver"}]}` }}
{{- $yaml4 := ternary $yaml3 (first (list)) (any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager")) }}
{{- $customNoUpgrade := ternary ($.Values.featureGate).customNoUpgrade (first (list)) (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade") }}
{{- $spec := dict }}
{{- if not (kindIs "invalid" ($.Values.featureGate).featureSet) }}
  {{- $_ := set $spec "featureSet" ($.Values.featureGate).featureSet }}
{{- end }}
{{- if not (kindIs "invalid" $customNoUpgrade) }}
  {{- $_ := set $spec "customNoUpgrade" $customNoUpgrade }}
{{- end }}
{{- $yaml5 := dict "apiVersion" "config.openshift.io/v1" "kind" "FeatureGate" "metadata" (fromJson `{"name":"cluster"}`) "spec" (ternary $spec (dict) (all ($.Values.featureGate).featureSet)) }}
{{- $files := dict }}
{{- range $key, $item := $extraManifests }}
  {{- $_ := set $files (printf "99_extra-%s.yaml" $key) $item }}
{{- end }}
{{- range $key3, $item2 := $extraManifests4 }}
  {{- $_ := set $files (printf "98_extra-%s.yaml" $key3) $item2 }}
{{- end }}
{{- $_ := set $files "98_hcco-rolebinding.yaml" $yaml }}
{{- $_ := set $files "00_kas-bootstrap-container-rolebinding.yaml" $yaml2 }}
{{- if not (kindIs "invalid" $yaml4) }}
  {{- $_ := set $files "98_kubelet-api-rolebinding.yaml" $yaml4 }}
{{- else }}
  {{- $_ := unset $files "98_kubelet-api-rolebinding.yaml" }}
{{- end }}
{{- $_ := set $files "99_feature-gate.yaml" $yaml5 }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-bootstrap-bundle
  namespace: {{ toJson $.Release.Namespace }}
  labels:
    app.kubernetes.io/instance: {{ toJson $.Release.Name }}
    app.kubernetes.io/name: kas-bootstrap
data:{{ if not (include "fleetc.v1.keyOrder" (list (keys $files | sortAlpha)) | fromJsonArray) }} {}{{ end }}
  {{- range $file := include "fleetc.v1.keyOrder" (list (keys $files | sortAlpha)) | fromJsonArray }}
  {{ toJson $file }}: {{ toJson (toJson (printf "[%s]" (include "fleetc.v1.prune" (list (index $files $file))) | fromJsonArray | first)) }}
  {{- end }}
