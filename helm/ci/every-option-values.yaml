# Reaches the branches of the templates that production-values.yaml and the defaults do not.
image:
  digest: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
  pullSecrets: [pull]
publicUrl: http://memory.example.com:8000/
settings:
  MEMGATE_UPSTREAM_REQUESTS_PER_MINUTE: 1000000
  MEMGATE_CONTACT: '#memory-help: "ask here"'
  MEMGATE_CI_GITHUB_ISSUER: https://token.actions.githubusercontent.com
  MEMGATE_NO_PROXY: svc.cluster.local
  MEMGATE_AUDIT_SINK_URL: https://collector.example.com/memgate
  MEMGATE_TRACES_URL: http://otel-collector:4318/v1/traces
  MEMGATE_TRACES_SAMPLE: "0.25"
files:
  MEMGATE_CA_FILE: {configMap: company-ca, key: ca.crt}
  MEMGATE_UPSTREAM_KEY_FILE: {secret: supermemory, key: api-key}
secrets:
  MEMGATE_OUTBOUND_PROXY: {name: proxy, key: url}
  MEMGATE_AUDIT_TOKEN: {name: siem, key: token}
  MEMGATE_AUDIT_SINK_AUTHORIZATION: {name: siem, key: authorization}
  MEMGATE_SCIM_TOKEN: {name: scim, key: token}
  MEMGATE_REDIS_URL: {name: valkey, key: url}
  MEMGATE_METRICS_TOKEN: {name: metrics, key: token}
autoscaling: {enabled: true}
preStopSeconds: 0
podDisruptionBudget: {maxUnavailable: 25%}
topologySpread: {keys: []}
service:
  type: LoadBalancer
  port: 8000
  annotations: {example.com/internal: "true"}
ingress:
  enabled: true
  className: traefik
  annotations: {example.com/owner: platform}
serviceMonitor:
  enabled: true
  labels: {release: prometheus}
prometheusRule:
  enabled: true
  labels: {release: prometheus}
  without: [MemgateDeadLetters]
  runbookUrl: https://docs.example.com/memgate/runbook
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
serviceAccountName: memgate
priorityClassName: important
podAnnotations: {example.com/owner: platform}
podLabels: {team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations:
  - {key: dedicated, operator: Exists}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: kubernetes.io/arch, operator: In, values: [amd64]}]
extraVolumes:
  - name: database-ca
    configMap: {name: database-ca}
extraVolumeMounts:
  - {name: database-ca, mountPath: /etc/memgate/database, readOnly: true}
