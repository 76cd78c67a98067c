{{- if regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values) }}
{{- fail "charts/hyperfleet-operator/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it." }}
{{- end }}
