# Example Prometheus rules for Arauto. They expect the scrape job to be named "arauto".
groups:
  - name: arauto
    rules:
      - alert: ArautoDown
        expr: up{job="arauto"} == 0 or absent(up{job="arauto"})
        for: 2m
        labels: { severity: page }
        annotations:
          summary: A server does not answer, or refuses the scraper's key.

      - alert: ArautoErrors
        # A job's series starts at its first error, which increase() alone would miss.
        expr: increase(arauto_errors_total[5m]) > 0 or (arauto_errors_total > 0 unless arauto_errors_total offset 5m)
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.part }} is failing on {{ $labels.instance }}. Check the log, the database and its disk."

      - alert: ArautoRecordSetAside
        expr: increase(arauto_set_aside_total[10m]) > 0
        labels: { severity: page }
        annotations:
          summary: "A stored {{ $labels.record }} cannot be read or saved. The log of {{ $labels.instance }} names it."

      - alert: ArautoNotSending
        expr: max(arauto_oldest_due_age_seconds) > 120 unless sum(rate(arauto_attempts_total[5m])) > 0
        for: 2m
        labels: { severity: page }
        annotations:
          summary: Deliveries are due and none is tried. No worker runs, or all are paused.

      - alert: ArautoMostAttemptsFail
        expr: >
          sum(rate(arauto_attempts_total{outcome!="delivered"}[10m])) / sum(rate(arauto_attempts_total[10m])) > 0.9
          and sum(rate(arauto_attempts_total[10m])) > 1
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Nearly all attempts fail. Check DNS and outgoing traffic.

      - alert: ArautoBacklog
        expr: max(arauto_oldest_due_age_seconds) > 900
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A due delivery has waited over 15 minutes. /admin/v1/overview shows whose it is.

      - alert: ArautoSlowCommits
        expr: histogram_quantile(0.99, sum by (le) (rate(arauto_commit_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Commits take over a second. The database or its disk is at its limit.

      - alert: ArautoReportsRejected
        expr: sum(rate(arauto_reports_total{outcome="rejected"}[10m])) / sum(rate(arauto_reports_total[10m])) > 0.01
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Over 1% of reports are rejected, so merchants do not hear of them. Read the errors that your backend gets.

      - alert: ArautoProviderQuiet
        # Set this above your longest lull in payments, and leave out providers that you keep in reserve.
        expr: max by (provider, name) (arauto_provider_quiet_seconds) > 3600
        labels: { severity: page }
        annotations:
          summary: "{{ $labels.name }} has not called back for an hour. Check its webhook, which it may have paused, and its secret."
