# Prometheus alert rules for nodes that are scraped as the job "skippy". See docs/monitoring.md.
groups:
  - name: skippy
    rules:
      - alert: SkippyNodeDown
        expr: up{job="skippy"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Check its process and its log."

      - alert: SkippyNotScraped
        expr: absent(up{job="skippy"})
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Prometheus has no target in the job skippy, so no outage would be noticed.

      - alert: SkippyStoreErrors
        expr: increase(skippy_store_errors_total[5m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "Calls to the store failed on {{ $labels.instance }}. Its log has the cause."

      # A failover is over in seconds, and leaves this window before the alert fires.
      - alert: SkippyStoreDown
        expr: increase(skippy_store_errors_total[2m]) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "The store keeps failing on {{ $labels.instance }}, so moves wait."

      # It clears by itself after an hour, whether or not the report has been closed.
      - alert: SkippyPlayerReported
        expr: sum(increase(skippy_reports_total[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: A player has been reported. Run skippy admin reports.

      # On a nearly idle node one slow commit would be the 99th percentile.
      - alert: SkippySlowMoves
        expr: |
          histogram_quantile(0.99, rate(skippy_acknowledgement_seconds_bucket[5m])) > 0.25
          and rate(skippy_acknowledgement_seconds_count[5m]) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Moves on {{ $labels.instance }} take over 250 ms at p99. Check the store's disk."

      - alert: SkippyOverloaded
        expr: histogram_quantile(0.99, rate(skippy_loop_lag_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Timers on {{ $labels.instance }} run over 100 ms late at p99. Add workers."
