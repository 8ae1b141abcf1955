# Alert rules for a Prometheus that scrapes the server's /metrics in a job named "partita".
# The server delays and holds its own alerts, so the rules on those need no "for".
groups:
  - name: partita
    rules:
      - alert: PartitaServerDown
        expr: up{job="partita"} == 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "The Partita server at {{ $labels.instance }} does not answer"
          description: "Running jobs go on. See partita ps, and start it with partita up."
      - alert: PartitaDatabaseAway
        expr: partita_alerts{kind="DATABASE_AWAY"} > 0
        labels:
          severity: critical
        annotations:
          summary: "The server cannot reach its database"
          description: "partita check has the details and the remedy."
      - alert: PartitaSchedulerDown
        expr: partita_alerts{kind="SCHEDULER_DOWN"} > 0
        labels:
          severity: critical
        annotations:
          summary: "Schedulers that are down: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaIdleWhileJobsWait
        expr: partita_alerts{kind="IDLE_WHILE_JOBS_WAIT"} > 0
        labels:
          severity: critical
        annotations:
          summary: "Partitions with idle nodes and jobs that fit them: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaTreesJammed
        expr: partita_alerts{kind="TREES_JAMMED"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Partitions with jammed job trees: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaNodeDown
        expr: partita_alerts{kind="NODE_DOWN"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes that are down: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaNodeOfflined
        expr: partita_alerts{kind="NODE_OFFLINED"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes that hooks or failed starts have taken offline: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaStartsFail
        expr: partita_alerts{kind="STARTS_FAIL"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes on which jobs keep failing to start: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaMailLost
        expr: partita_alerts{kind="MAIL_LOST"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Recipients whose mail was given up: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaHooksFail
        expr: partita_alerts{kind="HOOKS_FAIL"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes on which hooks fail: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaGpusMissing
        expr: partita_alerts{kind="GPUS_MISSING"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes on which GPUs are missing: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaSetAside
        expr: partita_alerts{kind="SET_ASIDE"} > 0
        labels:
          severity: critical
        annotations:
          summary: "Jobs and objects whose records cannot be stored or read: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaNotStored
        expr: partita_alerts{kind="NOT_STORED"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Changes of which the database refused a part: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaRunsDiffered
        expr: partita_alerts{kind="RUNS_DIFFERED"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Nodes on which the server had to repair a job's state: {{ $value }}"
          description: "partita check has the details and the remedy."
      - alert: PartitaMailFails
        expr: increase(partita_mails_total{outcome="failed"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The server cannot send mail"
          description: "Its log has the cause. See its mailer attribute."
      - alert: PartitaMailDropped
        expr: increase(partita_mails_total{outcome="dropped"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The server has dropped mail"
          description: "Its mailer did not take it within a day, or more is written than it takes."
      - alert: PartitaWebhookFails
        expr: increase(partita_webhooks_total{outcome="failed"}[1h]) > 0
        labels:
          severity: warning
        annotations:
          summary: "The server cannot post alerts"
          description: "Its log has the cause. See its alert_webhook attribute."
      - alert: PartitaCommitsSlow
        expr: rate(partita_commit_seconds_sum[5m]) / rate(partita_commit_seconds_count[5m]) > 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "A commit takes {{ $value | humanizeDuration }} on average"
          description: "Each submission and start waits for one. Check the load and the disk of PostgreSQL."
