{{/* Mistakes that span several values, or that the schema could refuse but not explain. */}}
{{- define "memgate.checks" -}}
{{- $values := .Values -}}

{{- if and (gt (include "memgate.mostReplicas" . | int) 1) (not $values.secrets.MEMGATE_REDIS_URL) -}}
{{- fail "More than one replica needs secrets.MEMGATE_REDIS_URL, or each would grant the whole of every limit and of the upstream's budget" -}}
{{- end -}}

{{- if gt (int $values.autoscaling.minReplicas) (int $values.autoscaling.maxReplicas) -}}
{{- fail "autoscaling.minReplicas must not be above autoscaling.maxReplicas" -}}
{{- end -}}

{{- range $name, $value := $values.settings -}}
{{- $proxyPassword := and (eq $name "MEMGATE_OUTBOUND_PROXY") (contains "@" (toString $value)) -}}
{{- if or $proxyPassword (regexMatch "_(SECRET|TOKEN|KEY|AUTHORIZATION)$|^MEMGATE_(DATABASE|REDIS)_URL$" $name) -}}
{{- fail (printf "settings.%s would show in the pod and in Helm's history. Put it in a Secret, and name that in secrets.%s" $name $name) -}}
{{- end -}}
{{- if hasKey $values.secrets $name -}}
{{- fail (printf "%s is in both settings and secrets" $name) -}}
{{- end -}}
{{- end -}}

{{- range $name, $_ := $values.files -}}
{{- if or (hasKey $values.settings $name) (hasKey $values.secrets $name) -}}
{{- fail (printf "%s is in files, so it cannot be in settings or secrets" $name) -}}
{{- end -}}
{{- end -}}

{{- range $name, $value := dict "MEMGATE_PUBLIC_URL" "publicUrl" "MEMGATE_TEAMS_FILE" "teamsFile" -}}
{{- if or (hasKey $values.settings $name) (hasKey $values.secrets $name) -}}
{{- fail (printf "Give %s as the value %s" $name $value) -}}
{{- end -}}
{{- end -}}

{{- if and $values.ingress.enabled (not $values.publicUrl) -}}
{{- fail "The Ingress takes its host from publicUrl, which is empty" -}}
{{- end -}}

{{- if and $values.networkPolicy.enabled (not (and $values.networkPolicy.from $values.networkPolicy.egress)) -}}
{{- fail "The network policy needs networkPolicy.from and networkPolicy.egress, or it would cut off the callers and the database" -}}
{{- end -}}

{{- if and $values.serviceMonitor.enabled (not $values.secrets.MEMGATE_METRICS_TOKEN) -}}
{{- fail "The ServiceMonitor needs secrets.MEMGATE_METRICS_TOKEN, since metrics are off without a token" -}}
{{- end -}}

{{- if and $values.prometheusRule.enabled (not $values.serviceMonitor.enabled) -}}
{{- fail "The alerts select the labels that the ServiceMonitor gives, so they need serviceMonitor.enabled" -}}
{{- end -}}
{{- end }}
