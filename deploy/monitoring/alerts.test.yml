# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a restart is let pass, and an outage is not
    interval: 1m
    input_series:
      - {series: 'up{job="skippy", instance="a"}', values: 1 0 1 1 0 0 0}
      - {series: 'up{job="other", instance="b"}', values: 0x6}
    alert_rule_test:
      - {alertname: SkippyNodeDown, eval_time: 1m}
      - {alertname: SkippyNotScraped, eval_time: 6m}
      - alertname: SkippyNodeDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: skippy, instance: a}
            exp_annotations: {summary: a does not answer. Check its process and its log.}

  - name: the job has another name
    interval: 1m
    input_series:
      - {series: 'up{job="other", instance="a"}', values: 1x6}
    alert_rule_test:
      - alertname: SkippyNotScraped
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: skippy}
            exp_annotations:
              summary: Prometheus has no target in the job skippy, so no outage would be noticed.

  - name: a failover warns, a restart's reset does not, and a lasting failure is critical
    interval: 1m
    input_series:
      - {series: 'skippy_store_errors_total{instance="a"}', values: 0 0 9x8 0x8 5+5x6}
    alert_rule_test:
      - alertname: SkippyStoreErrors
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: Calls to the store failed on a. Its log has the cause.}
      - {alertname: SkippyStoreDown, eval_time: 3m}
      - {alertname: SkippyStoreDown, eval_time: 5m}
      - {alertname: SkippyStoreErrors, eval_time: 12m}
      - alertname: SkippyStoreDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: "The store keeps failing on a, so moves wait."}

  - name: a report on any node warns once, for an hour
    interval: 1m
    input_series:
      - {series: 'skippy_reports_total{instance="a"}', values: 0 0 1x70}
      - {series: 'skippy_reports_total{instance="b"}', values: 3 3 3 4x69}
    alert_rule_test:
      - {alertname: SkippyPlayerReported, eval_time: 1m}
      - alertname: SkippyPlayerReported
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A player has been reported. Run skippy admin reports.}
      - {alertname: SkippyPlayerReported, eval_time: 70m}

  - name: of a slow, a quick and an idle node, only the slow one is reported
    interval: 1m
    input_series:
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="slow", le="0.25"}', values: 0+570x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="slow", le="0.5"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="slow", le="+Inf"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_count{instance="slow"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="quick", le="0.25"}', values: 0+599x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="quick", le="0.5"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="quick", le="+Inf"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_count{instance="quick"}', values: 0+600x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="idle", le="0.25"}', values: 0x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="idle", le="0.5"}', values: 0+1x15}
      - {series: 'skippy_acknowledgement_seconds_bucket{instance="idle", le="+Inf"}', values: 0+1x15}
      - {series: 'skippy_acknowledgement_seconds_count{instance="idle"}', values: 0+1x15}
      - {series: 'skippy_loop_lag_seconds_bucket{instance="slow", le="0.1"}', values: 0+50x15}
      - {series: 'skippy_loop_lag_seconds_bucket{instance="slow", le="0.25"}', values: 0+60x15}
      - {series: 'skippy_loop_lag_seconds_bucket{instance="slow", le="+Inf"}', values: 0+60x15}
      - {series: 'skippy_loop_lag_seconds_bucket{instance="quick", le="0.1"}', values: 0+60x15}
      - {series: 'skippy_loop_lag_seconds_bucket{instance="quick", le="+Inf"}', values: 0+60x15}
    alert_rule_test:
      - {alertname: SkippySlowMoves, eval_time: 9m}
      - {alertname: SkippyOverloaded, eval_time: 9m}
      - alertname: SkippySlowMoves
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow}
            exp_annotations: {summary: Moves on slow take over 250 ms at p99. Check the store's disk.}
      - alertname: SkippyOverloaded
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, instance: slow}
            exp_annotations: {summary: Timers on slow run over 100 ms late at p99. Add workers.}
