# Prometheus alert rules for nodes that are scraped as the job "skippy". Each "Fires when"
# comment goes into docs/reference/metrics.md.
groups:
  - name: skippy
    rules:
      # Fires when a node has not answered for 2 minutes.
      - alert: SkippyNodeDown
        expr: up{job="skippy"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Check its process and its log."

      # Fires when the job `skippy` has had no target for 5 minutes.
      - alert: SkippyNotScraped
        expr: absent(up{job="skippy"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Prometheus has no target in the job skippy, so no outage would be noticed.

      # Fires when any call to the store failed in the last 5 minutes.
      - alert: SkippyStoreErrors
        expr: increase(skippy_store_errors_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Calls to the store failed on {{ $labels.instance }}. Its log has the cause."

      # A failover is over in seconds, and leaves this window before the alert fires.
      # Fires when calls to the store have kept failing for 3 minutes.
      - alert: SkippyStoreDown
        expr: increase(skippy_store_errors_total[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The store keeps failing on {{ $labels.instance }}, so moves wait."

      # Fires when a player was reported in the last hour, even if that report is closed by now.
      - alert: SkippyPlayerReported
        expr: sum(increase(skippy_reports_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A player has been reported. Run skippy admin reports.

      # On a nearly idle node one slow commit would be the 99th percentile.
      # Fires when commits take over 250 ms at p99 for 10 minutes, on a node that makes over 30 a minute.
      - alert: SkippySlowMoves
        expr: |
          histogram_quantile(0.99, rate(skippy_acknowledgement_seconds_bucket[5m])) > 0.25
          and rate(skippy_acknowledgement_seconds_count[5m]) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Moves on {{ $labels.instance }} take over 250 ms at p99. Check the store's disk."

      # Fires when timers run over 100 ms late at p99 for 10 minutes.
      - alert: SkippyOverloaded
        expr: histogram_quantile(0.99, rate(skippy_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Timers on {{ $labels.instance }} run over 100 ms late at p99. Add workers."
