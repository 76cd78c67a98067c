{{- if regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values) }}
{{- fail "charts/kube-applier-azure/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it." }}
{{- end }}
{{- $registry := regexReplaceAll "^((?s:.*?))(/[^\\n\\r\\x{2028}\\x{2029}]*)" $.Values.deployment.imageName "${1}" }}
{{- if and $.Values.pullBinding.registry (ne (toJson $.Values.pullBinding.registry) (toJson $registry)) }}
{{- fail (printf "pullBinding.registry is %s, but the image needs %s. Leave it out, and it follows the image."
    (default "" $.Values.pullBinding.registry) $registry) }}
{{- end }}
{{- $repository := regexReplaceAll "^((?s:.*?))([@:][^\\n\\r\\x{2028}\\x{2029}]*)"
    (regexReplaceAll "^((?s:.*?))(^[^/]*/?)" $.Values.deployment.imageName "${1}") "${1}" }}
{{- if and $.Values.pullBinding.scope (ne (toJson $.Values.pullBinding.scope) (toJson (printf "repository:%s:pull" $repository))) }}
{{- fail (printf
    (print "pullBinding.scope is %s, but the image needs repository:%s:pull. Leave it out, and it " "follows the image.")
    (default "" $.Values.pullBinding.scope) $repository) }}
{{- end }}
