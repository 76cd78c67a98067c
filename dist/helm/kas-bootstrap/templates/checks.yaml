{{- if regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values) }}
{{- fail "charts/kas-bootstrap/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it." }}
{{- end }}
{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $isIssued := eq $.Values.pki.mode "cert-manager" }}
{{- if and $isIssued (or (not (and (eq $.Values.pki.keys.ca "ca.crt") (eq $.Values.pki.keys.cert "tls.crt")
    (eq $.Values.pki.keys.serviceAccountPublic "tls.crt") (eq $.Values.pki.keys.key "tls.key")
    (eq $.Values.pki.keys.serviceAccountPrivate "tls.key"))) $.Values.pki.clientCaConfigMap) }}
{{- fail "pki.keys or pki.clientCaConfigMap names something that cert-manager does not write. Set pki.mode: external, or leave both out." }}
{{- end }}
{{- if and (not $isIssued) (ne (toJson (not $.Values.pki.secrets.aggregatorCa)) (toJson (not $.Values.pki.secrets.aggregatorClient))) }}
{{- fail "only one of pki.secrets.aggregatorCa and pki.secrets.aggregatorClient is set. Aggregated APIs need both. Set both, or neither." }}
{{- end }}
{{- if not (gt (float64 $.Values.terminationGracePeriodSeconds) (float64 $.Values.apiServer.shutdownDelaySeconds)) }}
{{- fail (print "terminationGracePeriodSeconds is not above apiServer.shutdownDelaySeconds, so the server "
    "would be killed before it stops. Allow for the delay, and for 60 seconds more.") }}
{{- end }}
{{- $matchingExtraManifests := list }}
{{- $extraManifests := include "fleetc.v1.keyOrder" (list (keys (default (dict) ($.Values.bootstrap).extraManifests) | sortAlpha)) | fromJsonArray }}
{{- range $key := $extraManifests }}
  {{- $metadata := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).metadata }}
  {{- $kind := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).kind }}
  {{- $kindMatches := all (eq $kind "ClusterRoleBinding")
      (or (eq $metadata.name "kas-bootstrap-container-cluster-admin") (eq $metadata.name "hcco-cluster-admin")) }}
  {{- if $kindMatches }}
    {{- $matchingExtraManifests = append $matchingExtraManifests true }}
  {{- end }}
{{- end }}
{{- if $matchingExtraManifests }}
{{- $extraManifests2 := list }}
{{- range $key := $extraManifests }}
  {{- $metadata := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).metadata }}
  {{- $kind := (index (default (dict) ($.Values.bootstrap).extraManifests) $key).kind }}
  {{- $kindMatches := all (eq $kind "ClusterRoleBinding")
      (or (eq $metadata.name "kas-bootstrap-container-cluster-admin") (eq $metadata.name "hcco-cluster-admin")) }}
  {{- if $kindMatches }}
    {{- $extraManifests2 = append $extraManifests2 $key }}
  {{- end }}
{{- end }}
{{- fail (printf
    (print "bootstrap.extraManifests redefines one of the chart's own bindings: %s. Give the " "ClusterRoleBinding another name.")
    (join ", " $extraManifests2)) }}
{{- end }}
{{- if and (or (($.Values.featureGate).customNoUpgrade).enabled (($.Values.featureGate).customNoUpgrade).disabled)
    (ne (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade") }}
{{- fail (print "featureGate.customNoUpgrade lists gates, but the feature set is not CustomNoUpgrade. Set "
    "featureGate.featureSet to CustomNoUpgrade, or remove the lists.") }}
{{- end }}
{{- $matchingEnabled := list }}
{{- $disabled := default (list) (($.Values.featureGate).customNoUpgrade).disabled }}
{{- range $gate := (($.Values.featureGate).customNoUpgrade).enabled }}
  {{- if has $gate $disabled }}
    {{- $matchingEnabled = append $matchingEnabled true }}
  {{- end }}
{{- end }}
{{- if $matchingEnabled }}
{{- $enabled := list }}
{{- range $gate := (($.Values.featureGate).customNoUpgrade).enabled }}
  {{- if has $gate $disabled }}
    {{- $enabled = append $enabled $gate }}
  {{- end }}
{{- end }}
{{- fail (printf "gates are both enabled and disabled: %s. Keep each in one list." (join ", " $enabled)) }}
{{- end }}
