{{- include "fleetc.v1.dropNulls" (list $.Values) }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: kas-bootstrap-bundle
  namespace: {{ $.Release.Namespace | toJson }}
  labels:
    app.kubernetes.io/instance: {{ $.Release.Name | toJson }}
    app.kubernetes.io/name: kas-bootstrap
{{- $files := dict }}
{{- $extraManifests := dict }}
{{- $extraManifests2 := include "fleetc.v1.keyOrder" (list (keys (default (dict) ($.Values.bootstrap).extraManifests) | sortAlpha)) | fromJsonArray }}
{{- range $key := $extraManifests2 }}
  {{- $apiVersion := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).apiVersion }}
  {{- if hasPrefix "config.openshift.io/" $apiVersion }}
    {{- $_ := set $extraManifests $key (index (default (dict) ($.Values.bootstrap).extraManifests) $key) }}
  {{- end }}
{{- end }}
{{- range $key, $value := $extraManifests }}
  {{- $_ := set $files (printf "99_extra-%s.yaml" $key) $value }}
{{- end }}
{{- $extraManifests3 := dict }}
{{- range $key := $extraManifests2 }}
  {{- $apiVersion := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).apiVersion }}
  {{- if not (hasPrefix "config.openshift.io/" $apiVersion) }}
    {{- $_ := set $extraManifests3 $key (index (default (dict) ($.Values.bootstrap).extraManifests) $key) }}
  {{- end }}
{{- end }}
{{- range $key, $value := $extraManifests3 }}
  {{- $_ := set $files (printf "98_extra-%s.yaml" $key) $value }}
{{- end }}
{{- $object := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
    (dict "name" "hcco-cluster-admin") "roleRef"
    (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "cluster-admin") "subjects"
    (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:hosted-cluster-config")) }}
{{- $_ := set $files "98_hcco-rolebinding.yaml" $object }}
{{- $object2 := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
    (dict "name" "kas-bootstrap-container-cluster-admin") "roleRef"
    (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "cluster-admin") "subjects"
    (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:kas-bootstrap-container")) }}
{{- $_ := set $files "00_kas-bootstrap-container-rolebinding.yaml" $object2 }}
{{- $yaml := dict "apiVersion" "rbac.authorization.k8s.io/v1" "kind" "ClusterRoleBinding" "metadata"
    (dict "name" "kas-kubelet-api-admin") "roleRef"
    (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "ClusterRole" "name" "system:kubelet-api-admin") "subjects"
    (list (dict "apiGroup" "rbac.authorization.k8s.io" "kind" "User" "name" "system:kube-apiserver")) }}
{{- if not (kindIs "invalid" (ternary $yaml (first (list)) (any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager")))) }}
  {{- $_ := set $files "98_kubelet-api-rolebinding.yaml"
      (ternary $yaml (first (list)) (any $.Values.pki.secrets.kubeletClient (eq $.Values.pki.mode "cert-manager"))) }}
{{- else }}
  {{- $_ := unset $files "98_kubelet-api-rolebinding.yaml" }}
{{- end }}
{{- $spec := dict }}
{{- if not (kindIs "invalid" ($.Values.featureGate).featureSet) }}
  {{- $_ := set $spec "featureSet" ($.Values.featureGate).featureSet }}
{{- end }}
{{- if not (kindIs "invalid" (ternary ($.Values.featureGate).customNoUpgrade (first (list))
    (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade"))) }}
  {{- $_ := set $spec "customNoUpgrade" (ternary ($.Values.featureGate).customNoUpgrade (first (list))
      (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade")) }}
{{- end }}
{{- $yaml2 := dict "apiVersion" "config.openshift.io/v1" "kind" "FeatureGate" "metadata" (dict "name" "cluster") "spec"
    (ternary $spec (dict) (all ($.Values.featureGate).featureSet)) }}
{{- $_ := set $files "99_feature-gate.yaml" $yaml2 }}
data:{{ if not $files }} {}{{ end }}
  {{- range $file, $value := $files }}
  {{ $file | toJson }}: {{ toJson (printf "[%s]" (include "fleetc.v1.prune" (list $value)) | fromJsonArray | first) | toJson }}
  {{- end }}
