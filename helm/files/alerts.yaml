# Used by the chart and by Compose. docs/runbook.md has an entry for each alert.
#
# Every selector names the job in the same words, because the chart narrows those to one release.
#
# Many counters first appear at 1, and any can rise before a new replica's first scrape. increase() sees neither, so a
# rule that must catch a single event also looks for a series that is above zero and was not there before.
groups:
  - name: memgate
    rules:
      - alert: MemgateDown
        expr: absent(up{job="memgate"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of the gateway answers Prometheus.

      - alert: MemgateReplicaDown
        expr: up{job="memgate"} == 0 and on () count(up{job="memgate"} == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Replica {{ $labels.instance }} does not answer Prometheus.

      - alert: MemgateRestarting
        expr: changes(process_start_time_seconds{job="memgate"}[30m]) > 2
        labels: {severity: warning}
        annotations:
          summary: Replica {{ $labels.instance }} has restarted {{ $value }} times in half an hour.

      - alert: MemgateDatabaseDown
        expr: count(memgate_database_up{job="memgate"} == 0)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: PostgreSQL does not answer {{ $value }} of the replicas.

      - alert: MemgateRedisDown
        expr: count(memgate_redis_up{job="memgate"} == 0)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Redis does not answer {{ $value }} of the replicas, which are limiting by themselves.

      - alert: MemgateCallsFailing
        expr: |
          sum(rate(memgate_calls_total{job="memgate", outcome=~"internal|busy|database_unavailable|store_not_configured|upstream_credits_spent|upstream_forbidden|upstream_key_rejected|upstream_refused|upstream_reply_too_large|upstream_unavailable"}[5m]))
            / sum(rate(memgate_calls_total{job="memgate"}[5m]))
            > 0.05
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of agents' calls end in a 5xx."

      - alert: MemgateInternalErrors
        expr: |
          count by (route) (
            increase(memgate_calls_total{job="memgate", outcome="internal"}[15m]) > 0
            or (memgate_calls_total{job="memgate", outcome="internal"} > 0 unless memgate_calls_total{job="memgate"} offset 15m)
          )
        labels: {severity: warning}
        annotations:
          summary: A call of {{ $labels.route }} met a fault in the gateway itself.

      - alert: MemgateRecallSlow
        expr: |
          histogram_quantile(0.95, sum by (le) (
            rate(memgate_call_latency_seconds_bucket{job="memgate", route=~"memory.search|memory.profile"}[5m])
          )) > 2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than one recall in twenty takes over 2 s.

      - alert: MemgateWritesRefused
        expr: |
          count by (team, outcome) (
            increase(memgate_calls_total{job="memgate", outcome=~"backlog_full|write_budget_spent"}[15m]) > 0
            or (memgate_calls_total{job="memgate", outcome=~"backlog_full|write_budget_spent"} > 0 unless memgate_calls_total{job="memgate"} offset 15m)
          )
        labels: {severity: warning}
        annotations:
          summary: Team {{ $labels.team }} is losing captures to {{ $labels.outcome }}.

      - alert: MemgateOutboxStalled
        expr: max by (team) (memgate_outbox_age_seconds{job="memgate"}) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A change of team {{ $labels.team }} has waited {{ $value | humanizeDuration }} for delivery.

      - alert: MemgateDeadLetters
        expr: max by (team) (memgate_outbox_dead_letters{job="memgate"}) > 0
        labels: {severity: warning}
        annotations:
          summary: Team {{ $labels.team }} has dead letters, {{ $value }} in all.

      - alert: MemgateUpstreamFailing
        expr: sum by (upstream) (rate(memgate_upstream_held_back_total{job="memgate", reason="breaker"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A breaker keeps refusing calls to upstream {{ $labels.upstream }}.

      - alert: MemgateUpstreamRefusesKey
        expr: |
          count by (upstream, alert) (
            increase(memgate_upstream_alerts_total{job="memgate", alert!="rate_limited"}[15m]) > 0
            or (memgate_upstream_alerts_total{job="memgate", alert!="rate_limited"} > 0 unless memgate_upstream_alerts_total{job="memgate"} offset 15m)
          )
        labels: {severity: critical}
        annotations:
          summary: "Upstream {{ $labels.upstream }} refuses the gateway's key: {{ $labels.alert }}."

      - alert: MemgateUpstreamRateLimited
        expr: |
          count by (upstream) (
            increase(memgate_upstream_alerts_total{job="memgate", alert="rate_limited"}[15m]) > 0
            or (memgate_upstream_alerts_total{job="memgate", alert="rate_limited"} > 0 unless memgate_upstream_alerts_total{job="memgate"} offset 15m)
          )
        labels: {severity: warning}
        annotations:
          summary: Upstream {{ $labels.upstream }} answered 429, although the gateway kept to its budget.

      - alert: MemgateUpstreamBudgetSpent
        expr: sum by (upstream) (rate(memgate_upstream_held_back_total{job="memgate", reason="budget", lane="recall"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Recalls keep finding the budget of upstream {{ $labels.upstream }} spent.

      - alert: MemgateAuditFailing
        expr: |
          count(
            increase(memgate_audit_failures_total{job="memgate"}[15m]) > 0
            or (memgate_audit_failures_total{job="memgate"} > 0 unless memgate_audit_failures_total{job="memgate"} offset 15m)
          )
        labels: {severity: warning}
        annotations:
          summary: Audit events could not be written in time, so their calls were refused.

      - alert: MemgateAuditSealLate
        expr: max(memgate_audit_seal_age_seconds{job="memgate"} and memgate_database_up{job="memgate"} == 1) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Audit events have gone unsealed for {{ $value | humanizeDuration }}.

      - alert: MemgateAuditSinkLate
        expr: max(memgate_audit_sink_lag_seconds{job="memgate"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The audit collector is {{ $value | humanizeDuration }} behind.

      # Not an increase: it should keep firing until somebody has looked, and outlast the replica that saw it.
      - alert: MemgateAuditTampered
        expr: count(max_over_time(memgate_audit_tamperings_total{job="memgate"}[1h]) > 0)
        labels: {severity: critical}
        annotations:
          summary: The audit tables were changed from outside the gateway.
