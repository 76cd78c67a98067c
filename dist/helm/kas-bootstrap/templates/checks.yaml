{{- if regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values) }}
{{- fail "charts/kas-bootstrap/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it." }}
{{- end }}
{{- include "fleetc.v1.dropNulls" (list $.Values) }}
{{- $caTest := all (eq $.Values.pki.keys.ca "ca.crt") (eq $.Values.pki.keys.cert "tls.crt") (eq $.Values.pki.keys.serviceAccountPublic "tls.crt") (eq $.Values.pki.keys.key "tls.key") (eq $.Values.pki.keys.serviceAccountPrivate "tls.key") }}
{{- if all (eq $.Values.pki.mode "cert-manager") (any (not $caTest) $.Values.pki.clientCaConfigMap) }}
{{- fail "pki.keys or pki.clientCaConfigMap names something that cert-manager does not write. Set pki.mode: external, or leave both out." }}
{{- end }}
{{- $aggregatorCaTest := eq (toJson (not $.Values.pki.secrets.aggregatorCa)) (toJson (not $.Values.pki.secrets.aggregatorClient)) }}
{{- if all (not (eq $.Values.pki.mode "cert-manager")) (not $aggregatorCaTest) }}
{{- fail "only one of pki.secrets.aggregatorCa and pki.secrets.aggregatorClient is set. Aggregated APIs need both. Set both, or neither." }}
{{- end }}
{{- $terminationGracePeriodSecondsTest := gt (float64 $.Values.terminationGracePeriodSeconds) (float64 $.Values.apiServer.shutdownDelaySeconds) }}
{{- if not $terminationGracePeriodSecondsTest }}
{{- fail "terminationGracePeriodSeconds is not above apiServer.shutdownDelaySeconds, so the server would be killed before it stops. Allow for the delay, and for 60 seconds more." }}
{{- end }}
{{- $extraManifests2 := default (dict) ($.Values.bootstrap).extraManifests }}
{{- $extraManifests3 := include "fleetc.v1.keyOrder" (list (keys $extraManifests2 | sortAlpha)) | fromJsonArray }}
{{- $extraManifests := list }}
{{- range $key := $extraManifests3 }}
  {{- $nameTest := any (eq (index $extraManifests2 $key).metadata.name "kas-bootstrap-container-cluster-admin") (eq (index $extraManifests2 $key).metadata.name "hcco-cluster-admin") }}
  {{- $kindTest := all (eq (index $extraManifests2 $key).kind "ClusterRoleBinding") $nameTest }}
  {{- if $kindTest }}
    {{- $extraManifests = append $extraManifests $key }}
  {{- end }}
{{- end }}
{{- $matches := list }}
{{- range $key2 := $extraManifests3 }}
  {{- $nameTest2 := any (eq (index $extraManifests2 $key2).metadata.name "kas-bootstrap-container-cluster-admin") (eq (index $extraManifests2 $key2).metadata.name "hcco-cluster-admin") }}
  {{- $kindTest2 := all (eq (index $extraManifests2 $key2).kind "ClusterRoleBinding") $nameTest2 }}
  {{- if $kindTest2 }}
    {{- $matches = append $matches true }}
  {{- end }}
{{- end }}
{{- if $matches }}
{{- fail (printf "bootstrap.extraManifests redefines one of the chart's own bindings: %s. Give the ClusterRoleBinding another name." (join ", " $extraManifests)) }}
{{- end }}
{{- $enabled := default (list) (($.Values.featureGate).customNoUpgrade).enabled }}
{{- $disabled := default (list) (($.Values.featureGate).customNoUpgrade).disabled }}
{{- if all (any $enabled $disabled) (not (eq (default "" ($.Values.featureGate).featureSet) "CustomNoUpgrade")) }}
{{- fail "featureGate.customNoUpgrade lists gates, but the feature set is not CustomNoUpgrade. Set featureGate.featureSet to CustomNoUpgrade, or remove the lists." }}
{{- end }}
{{- $enabled2 := list }}
{{- range $gate := $enabled }}
  {{- if has $gate (default (list) $disabled) }}
    {{- $enabled2 = append $enabled2 $gate }}
  {{- end }}
{{- end }}
{{- $matches2 := list }}
{{- range $gate2 := $enabled }}
  {{- if has $gate2 (default (list) $disabled) }}
    {{- $matches2 = append $matches2 true }}
  {{- end }}
{{- end }}
{{- if $matches2 }}
{{- fail (printf "gates are both enabled and disabled: %s. Keep each in one list." (join ", " $enabled2)) }}
{{- end }}
