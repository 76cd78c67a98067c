{{- if regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values) }}
{{- fail "charts/kube-applier/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it." }}
{{- end }}
{{- $healthzListenAddress := atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.healthzListenAddress) }}
{{- if eq (float64 (atoi (regexFind "[0-9]{0,9}$" $.Values.kubeApplier.config.metricsListenAddress))) (float64 $healthzListenAddress) }}
{{- fail (printf "metricsListenAddress and healthzListenAddress both use port %s. Give each its own port." (toJson $healthzListenAddress)) }}
{{- end }}
{{- if regexMatch "^(127\\.[0-9\\.]+|localhost|\\[(::1|(0+:){7}0*1)\\]):" $.Values.kubeApplier.config.healthzListenAddress }}
{{- fail "healthzListenAddress is a loopback address, which the kubelet's probes cannot reach. Listen on every interface, as :8083 does." }}
{{- end }}
