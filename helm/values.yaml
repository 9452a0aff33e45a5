image:
  # No image is published. Build gateway/Dockerfile, push it to your registry and name it here.
  repository: memgate
  # The chart's appVersion if empty.
  tag: ""
  # sha256:…, used in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of existing Secrets.
  pullSecrets: []

# The origin that users and the identity provider see, as https://memory.example.com. The Ingress takes its host from it.
# Left empty, it is http://127.0.0.1:8080, which suits a trial through kubectl port-forward.
publicUrl: ""

# Variables of docs/configuration.md that are no secret, and JAVA_TOOL_OPTIONS.
settings:
  MEMGATE_LOG_FORMAT: json
  # These let CI jobs exchange their tokens, as in docs/connect.md#connect-a-ci-job.
  # MEMGATE_CI_GITHUB_ISSUER: https://token.actions.githubusercontent.com
  # MEMGATE_CI_GITLAB_ISSUER: https://gitlab.com
  # The way out of the network, as in docs/install.md. A proxy with a password belongs under secrets.
  # MEMGATE_OUTBOUND_PROXY: http://proxy.example.com:3128
  # MEMGATE_NO_PROXY: svc.cluster.local
  # The collectors of audit events (docs/audit.md) and of traces (docs/operate.md).
  # MEMGATE_AUDIT_SINK_URL: https://collector.example.com/memgate
  # MEMGATE_TRACES_URL: http://otel-collector:4318/v1/traces
  # MEMGATE_TRACES_SAMPLE: "0.1"

# Variables that come from existing Secrets. The chart makes no Secret, and takes no secret's value.
secrets:
  MEMGATE_SECRET: {name: memgate, key: secret}
  MEMGATE_DATABASE_URL: {name: memgate, key: database-url}
  # Needed for more than one replica.
  # MEMGATE_REDIS_URL: {name: memgate, key: redis-url}
  # Needed for the ServiceMonitor.
  # MEMGATE_METRICS_TOKEN: {name: memgate, key: metrics-token}
  # Turns SCIM on, as in docs/sign-in.md.
  # MEMGATE_SCIM_TOKEN: {name: memgate, key: scim-token}
  # For a SIEM that pulls, and for one that is pushed to, as in docs/audit.md.
  # MEMGATE_AUDIT_TOKEN: {name: memgate, key: audit-token}
  # MEMGATE_AUDIT_SINK_AUTHORIZATION: {name: memgate, key: sink-authorization}

# Variables that name a file, each mounted from a key of an existing Secret or ConfigMap.
files: {}
  # A private certificate authority.
  # MEMGATE_CA_FILE: {configMap: company-ca, key: ca.crt}
  # An upstream's key. The pods follow a change of this Secret without a restart.
  # MEMGATE_UPSTREAM_KEY_FILE: {secret: supermemory, key: api-key}

# The text of the teams file, as from --set-file teamsFile=teams.yaml. A change replaces the pods.
teamsFile: ""

# Ignored under autoscaling.
replicaCount: 1

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 6
  # Of the CPU request. A JVM keeps the memory that it has taken, so memory is no signal.
  targetCpuPercent: 70

# The heap may grow to half of the memory limit. There is no CPU limit, since throttling would delay recalls.
resources:
  requests:
    cpu: 500m
    memory: 2Gi
  limits:
    memory: 2Gi

# How long a stopping pod keeps serving, so that load balancers drop it first. It then has 60 s more to drain.
preStopSeconds: 10

# How long a start may take, migrations included.
startupSeconds: 300

# Made only for more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# Node labels over which to spread the replicas.
topologySpread:
  keys: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  whenUnsatisfiable: ScheduleAnyway

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  # The Secret with the certificate. Leave it empty where TLS ends before the controller.
  tlsSecret: ""

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may call the gateway: the ingress controller and Prometheus.
  from: []
  # NetworkPolicy egress rules for PostgreSQL, Redis, and the outbound proxy or all that is called over HTTP. DNS is always allowed.
  egress: []

# These two need the Prometheus Operator. The labels are those by which your Prometheus selects them.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

prometheusRule:
  enabled: false
  labels: {}
  # Names of alerts to leave out.
  without: []
  # Where your copy of docs/runbook.md is served, to give each alert a runbook_url.
  runbookUrl: ""

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels:
    grafana_dashboard: "1"

# Set the three ids to null where the platform assigns them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# An existing service account. The gateway never calls the Kubernetes API, so no token is mounted.
serviceAccountName: ""
priorityClassName: ""
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

# For files such as the database's root certificate.
extraVolumes: []
extraVolumeMounts: []
