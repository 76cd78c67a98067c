{{- range $queue := $.Values.queues }}
{{- if regexMatch "[ŉΐΰևƀ-ʯᲀ-Ჿᴀ-ᶿẖ-ẞἀ-῿꜠-ꟿﬀ-ﬗ𐀀-𞿿]" $queue }}
{{- fail "charts/worker/chart.ts:11:57: a value holds a letter with a special upper or lower case, which Helm treats differently here. Write the value in the case that is needed." }}
{{- end }}
{{- end }}
