{{- include "memgate.checks" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "memgate.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels:
    {{- include "memgate.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  progressDeadlineSeconds: {{ add .Values.startupSeconds 300 }}
  strategy:
    rollingUpdate:
      # A pod that cannot start, as on a mistake in the teams file, then costs no capacity.
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      {{- include "memgate.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "memgate.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/teams-file" (sha256sum .Values.teamsFile)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "memgate.podSettings" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .Values.preStopSeconds 60 }}
      {{- with .Values.topologySpread.keys }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: {{ $.Values.topologySpread.whenUnsatisfiable }}
          labelSelector:
            matchLabels:
              {{- include "memgate.selector" $ | nindent 14 }}
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      {{- end }}
      containers:
        - name: gateway
          image: {{ include "memgate.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: SERVER_ADDRESS
              value: 0.0.0.0
            {{- with .Values.publicUrl }}
            - name: MEMGATE_PUBLIC_URL
              value: {{ quote . }}
            {{- end }}
            {{- if .Values.teamsFile }}
            - name: MEMGATE_TEAMS_FILE
              value: /etc/memgate/teams/teams.yaml
            {{- end }}
            {{- range $name, $value := .Values.settings }}
            - name: {{ $name }}
              {{- /* Helm reads numbers as floats, and would write a million as 1e+06. */}}
              value: {{ kindIs "string" $value | ternary $value (int64 $value) | quote }}
            {{- end }}
            {{- range $name, $reference := .Values.secrets }}
            - name: {{ $name }}
              valueFrom:
                secretKeyRef:
                  {{- toYaml $reference | nindent 18 }}
            {{- end }}
            {{- range $name, $_ := .Values.files }}
            - name: {{ $name }}
              value: /etc/memgate/files/{{ $name }}
            {{- end }}
          # The port opens once the database is migrated.
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: {{ div .Values.startupSeconds 2 }}
          readinessProbe:
            httpGet: {path: /v3/health, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 3
          livenessProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            preStop:
              exec:
                command: [sleep, {{ quote .Values.preStopSeconds }}]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            {{- toYaml .Values.securityContext | nindent 12 }}
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            {{- if .Values.teamsFile }}
            - name: teams
              mountPath: /etc/memgate/teams
              readOnly: true
            {{- end }}
            {{- if .Values.files }}
            # With no subPath, since Kubernetes would never update the files under one.
            - name: files
              mountPath: /etc/memgate/files
              readOnly: true
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: tmp
          emptyDir:
            sizeLimit: 256Mi
        {{- if .Values.teamsFile }}
        - name: teams
          configMap:
            name: {{ include "memgate.name" . }}-teams
        {{- end }}
        {{- with .Values.files }}
        - name: files
          projected:
            sources:
              {{- range $name, $source := . }}
              - {{ empty $source.secret | ternary "configMap" "secret" }}:
                  name: {{ $source.secret | default $source.configMap | quote }}
                  items:
                    - {key: {{ quote $source.key }}, path: {{ $name }}}
              {{- end }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
