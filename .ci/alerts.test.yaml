# For promtool test rules. Samples are a minute apart; "_" is a minute with none.
rule_files: [../helm/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: one replica is lost, and then the last
    interval: 1m
    input_series:
      - series: up{job="memgate", instance="a"}
        values: 0x40
      - series: up{job="memgate", instance="b"}
        values: 1x19 0x20
    alert_rule_test:
      - {alertname: MemgateReplicaDown, eval_time: 9m, exp_alerts: []}
      - alertname: MemgateReplicaDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: memgate, instance: a}
            exp_annotations: {summary: "Replica a does not answer Prometheus."}
      - {alertname: MemgateDown, eval_time: 21m, exp_alerts: []}
      - alertname: MemgateDown
        eval_time: 23m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica of the gateway answers Prometheus."}
      - {alertname: MemgateReplicaDown, eval_time: 35m, exp_alerts: []}

  - name: no target is left at all
    interval: 1m
    input_series:
      - series: up{job="memgate", instance="a"}
        values: 1x5 stale
    alert_rule_test:
      - {alertname: MemgateDown, eval_time: 5m, exp_alerts: []}
      - alertname: MemgateDown
        eval_time: 9m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No replica of the gateway answers Prometheus."}

  - name: a replica restarts again and again
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="memgate", instance="a"}
        values: 1x4 2x4 3x4 4x40
    alert_rule_test:
      - {alertname: MemgateRestarting, eval_time: 14m, exp_alerts: []}
      - alertname: MemgateRestarting
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, job: memgate, instance: a}
            exp_annotations: {summary: "Replica a has restarted 3 times in half an hour."}
      - {alertname: MemgateRestarting, eval_time: 50m, exp_alerts: []}

  - name: a blip of the database is let pass, and an outage is reported once
    interval: 1m
    input_series:
      - series: memgate_database_up{job="memgate", instance="a"}
        values: 1 0 1 1 1 0x20
      - series: memgate_database_up{job="memgate", instance="b"}
        values: 1 1 1 1 1 0x20
      - series: memgate_audit_seal_age_seconds{job="memgate", instance="a"}
        values: 1x4 60+60x20
    alert_rule_test:
      - {alertname: MemgateDatabaseDown, eval_time: 1m, exp_alerts: []}
      - alertname: MemgateDatabaseDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "PostgreSQL does not answer 2 of the replicas."}
      - {alertname: MemgateAuditSealLate, eval_time: 20m, exp_alerts: []}

  - name: sealing stops while the database is up
    interval: 1m
    input_series:
      - series: memgate_database_up{job="memgate", instance="a"}
        values: 1x20
      - series: memgate_audit_seal_age_seconds{job="memgate", instance="a"}
        values: 0+60x20
    alert_rule_test:
      - {alertname: MemgateAuditSealLate, eval_time: 5m, exp_alerts: []}
      - alertname: MemgateAuditSealLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Audit events have gone unsealed for 10m 0s."}

  - name: the audit collector stops taking events, and catches up
    interval: 1m
    input_series:
      - series: memgate_audit_sink_lag_seconds{job="memgate", instance="a"}
        values: 0+60x15 0x5
    alert_rule_test:
      - {alertname: MemgateAuditSinkLate, eval_time: 8m, exp_alerts: []}
      - alertname: MemgateAuditSinkLate
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The audit collector is 12m 0s behind."}
      - {alertname: MemgateAuditSinkLate, eval_time: 18m, exp_alerts: []}

  - name: Redis is lost to one replica
    interval: 1m
    input_series:
      - series: memgate_redis_up{job="memgate", instance="a"}
        values: 1x4 0x4 1x5
      - series: memgate_redis_up{job="memgate", instance="b"}
        values: 1x15
    alert_rule_test:
      - {alertname: MemgateRedisDown, eval_time: 6m, exp_alerts: []}
      - alertname: MemgateRedisDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Redis does not answer 1 of the replicas, which are limiting by themselves."}
      - {alertname: MemgateRedisDown, eval_time: 11m, exp_alerts: []}

  - name: clients' own mistakes are no failures
    interval: 1m
    input_series:
      - series: memgate_calls_total{job="memgate", outcome="ok"}
        values: 0+70x50
      - series: memgate_calls_total{job="memgate", outcome="rate_limited"}
        values: 0+20x50
      - series: memgate_calls_total{job="memgate", outcome="upstream_unavailable"}
        values: 0x19 0+10x30
    alert_rule_test:
      - {alertname: MemgateCallsFailing, eval_time: 19m, exp_alerts: []}
      - alertname: MemgateCallsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "10% of agents' calls end in a 5xx."}

  - name: a counter that first appears at 1 alerts, clears, and alerts again
    interval: 1m
    input_series:
      - series: memgate_calls_total{job="memgate", route="memory.search", outcome="internal"}
        values: _x20 1x29 2x10
    alert_rule_test:
      - {alertname: MemgateInternalErrors, eval_time: 19m, exp_alerts: []}
      - alertname: MemgateInternalErrors
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, route: memory.search}
            exp_annotations: {summary: "A call of memory.search met a fault in the gateway itself."}
      - {alertname: MemgateInternalErrors, eval_time: 40m, exp_alerts: []}
      - alertname: MemgateInternalErrors
        eval_time: 51m
        exp_alerts:
          - exp_labels: {severity: warning, route: memory.search}
            exp_annotations: {summary: "A call of memory.search met a fault in the gateway itself."}

  - name: the first refused write alerts
    interval: 1m
    input_series:
      - series: memgate_calls_total{job="memgate", team="widgets", outcome="write_budget_spent"}
        values: _x20 1x30
      - series: memgate_calls_total{job="memgate", team="gears", outcome="ok"}
        values: _x20 1x30
    alert_rule_test:
      - alertname: MemgateWritesRefused
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, team: widgets, outcome: write_budget_spent}
            exp_annotations: {summary: "Team widgets is losing captures to write_budget_spent."}
      - {alertname: MemgateWritesRefused, eval_time: 40m, exp_alerts: []}

  - name: recalls slow down, and slow uploads do not count
    interval: 1m
    input_series:
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="memory.search", le="2.0"}
        values: 0+100x19 1980+80x30
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="memory.search", le="3.0"}
        values: 0+100x50
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="memory.search", le="+Inf"}
        values: 0+100x50
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="document.upload", le="2.0"}
        values: 0x50
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="document.upload", le="3.0"}
        values: 0+100x50
      - series: memgate_call_latency_seconds_bucket{job="memgate", route="document.upload", le="+Inf"}
        values: 0+100x50
    alert_rule_test:
      - {alertname: MemgateRecallSlow, eval_time: 19m, exp_alerts: []}
      - alertname: MemgateRecallSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "More than one recall in twenty takes over 2 s."}

  - name: every replica reports the same outbox, which is counted once
    interval: 1m
    input_series:
      - series: memgate_outbox_age_seconds{job="memgate", instance="a", team="widgets"}
        values: 0+60x30
      - series: memgate_outbox_age_seconds{job="memgate", instance="b", team="widgets"}
        values: 0+60x30
      - series: memgate_outbox_dead_letters{job="memgate", instance="a", team="widgets"}
        values: 0x9 2x20
      - series: memgate_outbox_dead_letters{job="memgate", instance="b", team="widgets"}
        values: 0x9 2x20
    alert_rule_test:
      - {alertname: MemgateOutboxStalled, eval_time: 15m, exp_alerts: []}
      - alertname: MemgateOutboxStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, team: widgets}
            exp_annotations: {summary: "A change of team widgets has waited 25m 0s for delivery."}
      - {alertname: MemgateDeadLetters, eval_time: 9m, exp_alerts: []}
      - alertname: MemgateDeadLetters
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, team: widgets}
            exp_annotations: {summary: "Team widgets has dead letters, 2 in all."}

  - name: only lasting trouble with an upstream alerts
    interval: 1m
    input_series:
      - series: memgate_upstream_held_back_total{job="memgate", upstream="default", lane="recall", reason="breaker"}
        values: 0+5x30
      - series: memgate_upstream_held_back_total{job="memgate", upstream="eu", lane="recall", reason="breaker"}
        values: 0 50 100x28
      - series: memgate_upstream_held_back_total{job="memgate", upstream="eu", lane="recall", reason="budget"}
        values: 0+5x30
      - series: memgate_upstream_held_back_total{job="memgate", upstream="default", lane="write", reason="budget"}
        values: 0+5x30
    alert_rule_test:
      - {alertname: MemgateUpstreamFailing, eval_time: 9m, exp_alerts: []}
      - alertname: MemgateUpstreamFailing
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, upstream: default}
            exp_annotations: {summary: "A breaker keeps refusing calls to upstream default."}
      - {alertname: MemgateUpstreamBudgetSpent, eval_time: 14m, exp_alerts: []}
      - alertname: MemgateUpstreamBudgetSpent
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: warning, upstream: eu}
            exp_annotations: {summary: "Recalls keep finding the budget of upstream eu spent."}

  - name: a key is rejected before the replica's first scrape, and a 429 comes later
    interval: 1m
    input_series:
      - series: memgate_upstream_alerts_total{job="memgate", upstream="default", alert="key_rejected"}
        values: _x20 1x40
      - series: memgate_upstream_alerts_total{job="memgate", upstream="default", alert="credits_spent"}
        values: _x20 0x40
      - series: memgate_upstream_alerts_total{job="memgate", upstream="default", alert="rate_limited"}
        values: _x20 0x19 1x20
    alert_rule_test:
      - alertname: MemgateUpstreamRefusesKey
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, upstream: default, alert: key_rejected}
            exp_annotations: {summary: "Upstream default refuses the gateway's key: key_rejected."}
      - {alertname: MemgateUpstreamRateLimited, eval_time: 20m, exp_alerts: []}
      - alertname: MemgateUpstreamRateLimited
        eval_time: 41m
        exp_alerts:
          - exp_labels: {severity: warning, upstream: default}
            exp_annotations: {summary: "Upstream default answered 429, although the gateway kept to its budget."}
      - {alertname: MemgateUpstreamRefusesKey, eval_time: 41m, exp_alerts: []}

  - name: one audit event fails, on an old replica and then on a new one
    interval: 1m
    input_series:
      - series: memgate_audit_failures_total{job="memgate", instance="a"}
        values: 0x19 1x40
      - series: memgate_audit_failures_total{job="memgate", instance="b"}
        values: _x50 1x10
    alert_rule_test:
      - {alertname: MemgateAuditFailing, eval_time: 19m, exp_alerts: []}
      - alertname: MemgateAuditFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Audit events could not be written in time, so their calls were refused."}
      - {alertname: MemgateAuditFailing, eval_time: 45m, exp_alerts: []}
      - alertname: MemgateAuditFailing
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Audit events could not be written in time, so their calls were refused."}

  - name: tampering found at a start outlasts the replica by an hour
    interval: 1m
    input_series:
      - series: memgate_audit_tamperings_total{job="memgate", instance="a"}
        values: 0x100
      - series: memgate_audit_tamperings_total{job="memgate", instance="b"}
        values: _x10 1x10 stale
    alert_rule_test:
      - {alertname: MemgateAuditTampered, eval_time: 9m, exp_alerts: []}
      - alertname: MemgateAuditTampered
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The audit tables were changed from outside the gateway."}
      - alertname: MemgateAuditTampered
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The audit tables were changed from outside the gateway."}
      - {alertname: MemgateAuditTampered, eval_time: 85m, exp_alerts: []}
