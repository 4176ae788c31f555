# Recording and alerting rules for Interlock. docs/monitoring.md says what to do about each alert.
#
#   promtool test rules examples/monitoring/rules_test.yml

groups:
# A counter of the module appears with its first count, which increase() therefore misses: one
# denial on each of ten replicas would read as none. These two rules count it. For the number of
# events in a period, take sum_over_time of interlock:counters:rise.
- name: interlock-counts
  rules:
  # Each counter as this evaluation saw it, with its name in the label "metric". A replica that
  # does not answer keeps its last values. "offset 1ms" is the evaluation before, at any interval.
  - record: interlock:counters:seen
    expr: |
      label_replace(
        {
          job=~"interlock.*",
          __name__=~"up|interlock_.+_total|envoy_.*(vm_reload_(success|failure)|(lds|discovery_.+)_update_rejected)"
        },
        "metric", "$1", "__name__", "(.+)"
      ) > 0
      or (interlock:counters:seen offset 1ms and on (job, instance) up == 0)

  # The rise since the evaluation before. A counter that is new or was reset counts in full, unless
  # the replica is new to Prometheus: what it had counted until then may be of any age.
  - record: interlock:counters:rise
    expr: |
      interlock:counters:seen{metric!="up"} - interlock:counters:seen offset 1ms >= 0
      or (
        interlock:counters:seen{metric!="up"}
        and on (job, instance) interlock:counters:seen{metric="up"} offset 1ms
      )

# Monitor mode is a choice, so it raises no alert. The series of a replaced config stay at 0,
# which is why interlock_info is always compared with 1.
- name: interlock-alerts
  rules:
  - alert: InterlockProtectionOff
    expr: group by (job, instance, config) (interlock_info{job=~"interlock.*", mode="off"} == 1)
    for: 1m
    labels: {severity: critical, cause: no-guard}
    annotations:
      summary: '{{ $labels.instance }} lets destructive commands run, under config {{ $labels.config }}.'
      description: Push the last good config again.

  # The wait leaves Envoy time to fetch and compile the module.
  - alert: InterlockProtectionOff
    expr: up{job=~"interlock.*"} == 1 unless on (job, instance) interlock_info == 1
    for: 5m
    labels: {severity: critical, cause: no-module}
    annotations:
      summary: '{{ $labels.instance }} does not report Interlock as loaded.'
      description: >-
        Run interlock doctor --gateway with its URL. If no module answers, the filter is missing.
        Otherwise the module is too old to report, or Envoy lacks the stats_tags.

  # Without this one, a broken scrape would silence all the others.
  - alert: InterlockNotScraped
    expr: up{job=~"interlock.*"} == 0 or absent(up{job=~"interlock.*"})
    for: 10m
    labels: {severity: warning}
    annotations:
      summary: 'Prometheus cannot tell whether {{ or $labels.instance "any gateway" }} is protected.'
      description: Read the error on Prometheus's Targets page.

  # A config and version that some replicas of a job have and others lack. The wait covers a
  # rolling update and Envoy's draining.
  - alert: InterlockReplicasDisagree
    expr: |
      group by (job) (
        count by (job, config, version) (
          group by (job, instance, config, version) (interlock_info{job=~"interlock.*"} == 1)
        )
        < on (job) group_left ()
        count by (job) (group by (job, instance) (interlock_info{job=~"interlock.*"} == 1))
      )
    for: 30m
    labels: {severity: warning}
    annotations:
      summary: 'The replicas of {{ $labels.job }} run different configs or versions.'
      description: Find the odd ones on the dashboard, then finish the roll-out or roll it back.

  - alert: InterlockConfigRefused
    expr: |
      sum by (job, instance) (sum_over_time(
        interlock:counters:rise{metric=~"interlock_reload_failures_total|envoy_.+_update_rejected"}[15m]
      )) > 0
    labels: {severity: warning}
    annotations:
      summary: '{{ $labels.instance }} refused a config, and keeps the one before.'
      description: Its log names the fault. Correct it and push again, before a restart loads the bad config.

  # Envoy has no counter of traps, but under FAIL_RELOAD it counts the reload that follows one.
  - alert: InterlockTrapped
    expr: |
      sum by (job, instance) (sum_over_time(
        interlock:counters:rise{metric=~"interlock_traps_total|envoy_wasm_.+"}[15m]
      )) > 0
    labels: {severity: warning}
    annotations:
      summary: 'The module trapped on {{ $labels.instance }}, which broke the streams of one worker.'
      description: Keep the trace from its log, and report it. If it began with an upgrade, roll that back.

  - alert: InterlockRecordsLost
    expr: |
      sum by (job, instance, to) (sum_over_time(
        interlock:counters:rise{metric="interlock_records_lost_total"}[15m]
      )) > 0
    labels: {severity: warning}
    annotations:
      summary: '{{ $labels.instance }} lost {{ $value }} of the records for its {{ $labels.to }}.'
      description: For audit, check the disk of the audit log. For output, check the program that reads it.

  # Codex tries a WebSocket in every session. Under enforcement that is refused and Codex goes on
  # over HTTP, which is no fault.
  - alert: InterlockUnreadableTraffic
    expr: |
      sum by (job, api, cause) (
        sum_over_time(interlock:counters:rise{metric="interlock_unreadable_total"}[1h])
        unless sum_over_time(interlock:counters:rise{cause="websocket", outcome!="passed"}[1h])
      ) >= 5
    labels: {severity: warning}
    annotations:
      summary: >-
        {{ $labels.job }} could not read {{ $value }} {{ $labels.api }} exchanges in an hour ({{ $labels.cause }}).
      description: They passed unchecked, or were refused. Look up the cause in docs/protocol.md.

  # Most questions to a judge that is down are skipped, since the module leaves it alone for a while.
  - alert: InterlockJudgeFailing
    expr: |
      (
        sum by (job, judge) (sum_over_time(
          interlock:counters:rise{metric="interlock_judge_total", outcome=~"error|timeout|skipped"}[10m]
        )) >= 5
      )
      / sum by (job, judge) (sum_over_time(interlock:counters:rise{metric="interlock_judge_total"}[10m]))
      > 0.25
    for: 5m
    labels: {severity: warning}
    annotations:
      summary: >-
        The {{ $labels.judge }} judge of {{ $labels.job }} leaves {{ $value | humanizePercentage }}
        of its questions unanswered.
      description: The gateway's log says why. Check the judge's key, quota and address.
