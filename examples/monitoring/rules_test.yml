# promtool test rules examples/monitoring/rules_test.yml
#
# A series has a sample each minute. "1x9" is ten samples of 1, "_x9" is nine minutes with none,
# and "stale" is the scrape that no longer finds the series.
rule_files: [rules.yml]
evaluation_interval: 1m
group_eval_order: [interlock-counts, interlock-alerts]

tests:
- name: A first count, a reset and a failed scrape lose no event, and old counts are no events
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 1 1 1 0 0 1 1 1 1}
  - {series: 'interlock_calls_total{job="interlock", instance="a", family="new"}', values: _ _ _ _ _ _ 2 2 3}
  - {series: 'interlock_calls_total{job="interlock", instance="a", family="old"}', values: 70 70 70 stale _ 70x3}
  - {series: 'interlock_calls_total{job="interlock", instance="a", family="gap"}', values: 5 5 6 stale _ 9x3}
  - {series: 'interlock_calls_total{job="interlock", instance="a", family="reset"}', values: 8 8 9 stale _ 2x3}
  - {series: 'interlock_calls_total{job="interlock", instance="a", family="back"}', values: 1 stale _ _ _ _ 1x2}
  # A replica that has run for long, and that Prometheus reaches only at its third try.
  - {series: 'up{job="interlock", instance="b"}', values: 0 0 1x6}
  - {series: 'interlock_calls_total{job="interlock", instance="b", family="late"}', values: _ _ 40x5 41}
  promql_expr_test:
  - expr: sum by (family) (sum_over_time(interlock:counters:rise[1h]))
    eval_time: 8m
    exp_samples:
    - {labels: '{family="new"}', value: 3}
    - {labels: '{family="old"}', value: 0}
    - {labels: '{family="gap"}', value: 4}
    - {labels: '{family="reset"}', value: 3}
    - {labels: '{family="back"}', value: 1}
    - {labels: '{family="late"}', value: 1}

- name: An ordinary hour raises nothing
  interval: 1m
  input_series:
  # Two replicas that monitor, with one profile enforced. An empty config was replaced long ago.
  - {series: 'up{job="interlock-envoy", instance="a"}', values: 1x60}
  - {series: 'up{job="interlock-envoy", instance="b"}', values: 1x20 0x2 1x36}
  - {series: 'interlock_info{job="interlock-envoy", instance="a", mode="off", config="c0"}', values: 0x60}
  - {series: 'interlock_info{job="interlock-envoy", instance="a", mode="monitor", config="c1"}', values: 1x60}
  - series: interlock_info{job="interlock-envoy", instance="a", mode="enforce", config="c1", profile="pilot"}
    values: 1x60
  # The second restarts, and takes two minutes to load the module.
  - series: interlock_info{job="interlock-envoy", instance="b", mode="monitor", config="c1"}
    values: 1x20 stale _x4 1x34
  # Codex is refused its WebSocket, one reply is broken, and the judge misses a question in twenty.
  - {series: 'interlock_unreadable_total{job="interlock-envoy", instance="a", cause="websocket"}', values: 1+9x60}
  - {series: 'interlock_unreadable_total{job="interlock-envoy", instance="a", cause="json"}', values: _x9 1x51}
  - {series: 'interlock_judge_total{job="interlock-envoy", instance="a", outcome="allow"}', values: 1+19x60}
  - {series: 'interlock_judge_total{job="interlock-envoy", instance="a", outcome="timeout"}', values: 1+1x60}
  # Faults from before Prometheus started, and Envoy's stats that are not about the module.
  - {series: 'envoy_wasm_interlock_vm_reload_success{job="interlock-envoy", instance="a"}', values: 3x60}
  - {series: 'envoy_cluster_manager_cds_update_rejected{job="interlock-envoy", instance="a"}', values: 0+1x60}
  - {series: 'envoy_wasm_envoy_wasm_runtime_v8_created{job="interlock-envoy", instance="a"}', values: 0+1x60}
  # Another job may have another config. Its judge is asked twice, and fails twice.
  - {series: 'up{job="interlock-serve", instance="c"}', values: 1x60}
  - {series: 'interlock_info{job="interlock-serve", instance="c", mode="monitor", config="c2"}', values: 1x60}
  - {series: 'interlock_traps_total{job="interlock-serve", instance="c"}', values: 0x60}
  - {series: 'interlock_judge_total{job="interlock-serve", instance="c", outcome="error"}', values: _x9 2x51}
  - {series: 'up{job="node", instance="d"}', values: 1x30 0x29}
  promql_expr_test:
  - {expr: 'last_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 60m, exp_samples: []}

- name: An empty config is pushed, and taken back
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 1x20}
  - {series: 'interlock_info{job="interlock", instance="a", mode="enforce", config="c1"}', values: 1x4 0x4 1x10}
  - {series: 'interlock_info{job="interlock", instance="a", mode="off", config="c0"}', values: _x5 1x4 0x10}
  alert_rule_test:
  - {alertname: InterlockProtectionOff, eval_time: 4m}
  - alertname: InterlockProtectionOff
    eval_time: 6m
    exp_alerts:
    - exp_labels: {job: interlock, instance: a, config: c0, cause: no-guard, severity: critical}
      exp_annotations:
        summary: 'a lets destructive commands run, under config c0.'
        description: Push the last good config again.
  - {alertname: InterlockProtectionOff, eval_time: 10m}

- name: A gateway has no module, has an old one, or is rolled back to an old one
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="none"}', values: 1x10}
  - {series: 'up{job="interlock", instance="old"}', values: 1x10}
  - {series: 'interlock_calls_total{job="interlock", instance="old"}', values: 1+1x10}
  - {series: 'up{job="interlock", instance="back"}', values: 1x10}
  - {series: 'interlock_info{job="interlock", instance="back", mode="enforce"}', values: 1 0x9}
  - {series: 'up{job="interlock", instance="good"}', values: 1x10}
  - {series: 'interlock_info{job="interlock", instance="good", mode="monitor"}', values: 1x10}
  promql_expr_test:
  - expr: |
      count by (instance, severity) (ALERTS{alertname="InterlockProtectionOff", alertstate="firing", cause="no-module"})
    eval_time: 6m
    exp_samples:
    - {labels: '{instance="none", severity="critical"}', value: 1}
    - {labels: '{instance="old", severity="critical"}', value: 1}
    - {labels: '{instance="back", severity="critical"}', value: 1}

- name: A replica does not answer, and then no job is left
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 0x14 stale}
  alert_rule_test:
  - {alertname: InterlockNotScraped, eval_time: 9m}
  - alertname: InterlockNotScraped
    eval_time: 10m
    exp_alerts:
    - exp_labels: {job: interlock, instance: a, severity: warning}
      exp_annotations:
        summary: Prometheus cannot tell whether a is protected.
        description: Read the error on Prometheus's Targets page.
  - alertname: InterlockNotScraped
    eval_time: 25m
    exp_alerts:
    - exp_labels: {severity: warning}
      exp_annotations:
        summary: Prometheus cannot tell whether any gateway is protected.
        description: Read the error on Prometheus's Targets page.

- name: Replicas disagree for longer than a roll-out takes
  interval: 1m
  input_series:
  - {series: 'interlock_info{job="interlock-config", instance="a", config="c1", version="v1"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-config", instance="b", config="c1", version="v1"}', values: 0x40}
  - {series: 'interlock_info{job="interlock-config", instance="b", config="c2", version="v1"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-version", instance="a", config="c1", version="v1"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-version", instance="b", config="c1", version="v2"}', values: 1x40}
  # A roll-out of twenty minutes.
  - {series: 'interlock_info{job="interlock-rolled", instance="a", config="c2"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-rolled", instance="b", config="c1"}', values: 1x19 0x20}
  - {series: 'interlock_info{job="interlock-rolled", instance="b", config="c2"}', values: _x20 1x20}
  # Every replica has the same two listeners, each with a config of its own.
  - {series: 'interlock_info{job="interlock-two", instance="a", config="c1"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-two", instance="a", config="c2"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-two", instance="b", config="c1"}', values: 1x40}
  - {series: 'interlock_info{job="interlock-two", instance="b", config="c2"}', values: 1x40}
  promql_expr_test:
  - expr: group by (job) (last_over_time(ALERTS{alertname="InterlockReplicasDisagree", alertstate="firing"}[1h]))
    eval_time: 40m
    exp_samples:
    - {labels: '{job="interlock-config"}', value: 1}
    - {labels: '{job="interlock-version"}', value: 1}

- name: Each host's refusals and traps fire at once, and end after fifteen minutes
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="serve"}', values: 1x20}
  - {series: 'interlock_reload_failures_total{job="interlock", instance="serve"}', values: 0 0 1x18}
  - {series: 'interlock_traps_total{job="interlock", instance="serve"}', values: 0 0 1x18}
  - {series: 'up{job="interlock", instance="lds"}', values: 1x20}
  - {series: 'envoy_listener_manager_lds_update_rejected{job="interlock", instance="lds"}', values: 0 0 1x18}
  - {series: 'envoy_wasm_interlock_vm_reload_success{job="interlock", instance="lds"}', values: 0 0 1x18}
  - {series: 'envoy_wasm_interlock_vm_reload_failure{job="interlock", instance="lds"}', values: 0 0 1x18}
  - {series: 'up{job="interlock", instance="ecds"}', values: 1x20}
  - series: envoy_extension_config_discovery_http_filter_interlock_update_rejected{job="interlock", instance="ecds"}
    values: 0 0 1x18
  promql_expr_test:
  - expr: &faults count by (alertname, instance) (ALERTS{alertname=~".*(Refused|Trapped)", alertstate="firing"})
    eval_time: 2m
    exp_samples:
    - {labels: '{alertname="InterlockConfigRefused", instance="serve"}', value: 1}
    - {labels: '{alertname="InterlockConfigRefused", instance="lds"}', value: 1}
    - {labels: '{alertname="InterlockConfigRefused", instance="ecds"}', value: 1}
    - {labels: '{alertname="InterlockTrapped", instance="serve"}', value: 1}
    - {labels: '{alertname="InterlockTrapped", instance="lds"}', value: 1}
  - {expr: *faults, eval_time: 18m, exp_samples: []}

- name: Records are lost
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 1x20}
  - {series: 'interlock_records_lost_total{job="interlock", instance="a", to="audit"}', values: 0x20}
  - {series: 'interlock_records_lost_total{job="interlock", instance="a", to="output"}', values: 0 0 7x18}
  alert_rule_test:
  - alertname: InterlockRecordsLost
    eval_time: 2m
    exp_alerts:
    - exp_labels: {job: interlock, instance: a, to: output, severity: warning}
      exp_annotations:
        summary: a lost 7 of the records for its output.
        description: For audit, check the disk of the audit log. For output, check the program that reads it.
  - {alertname: InterlockRecordsLost, eval_time: 18m}

- name: Unreadable traffic adds up over replicas, from each one's first count
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 1x70}
  - {series: 'up{job="interlock", instance="b"}', values: 1x70}
  - {series: 'interlock_info{job="interlock", instance="a", mode="monitor"}', values: 1x70}
  - {series: 'interlock_info{job="interlock", instance="b", mode="monitor"}', values: 1x70}
  - series: interlock_unreadable_total{job="interlock", instance="a", api="responses", cause="websocket", outcome="passed"}
    values: _ 3x69
  - series: interlock_unreadable_total{job="interlock", instance="b", api="responses", cause="websocket", outcome="passed"}
    values: _x5 2x65
  alert_rule_test:
  - {alertname: InterlockUnreadableTraffic, eval_time: 4m}
  - alertname: InterlockUnreadableTraffic
    eval_time: 5m
    exp_alerts:
    - exp_labels: {job: interlock, api: responses, cause: websocket, severity: warning}
      exp_annotations:
        summary: interlock could not read 5 responses exchanges in an hour (websocket).
        description: They passed unchecked, or were refused. Look up the cause in docs/protocol.md.
  - {alertname: InterlockUnreadableTraffic, eval_time: 62m}

- name: The judge is down for twenty minutes
  interval: 1m
  input_series:
  - {series: 'up{job="interlock", instance="a"}', values: 1x50}
  - series: interlock_judge_total{job="interlock", instance="a", judge="chat", outcome="allow"}
    values: 10+10x9 100x19 110+10x20
  - series: interlock_judge_total{job="interlock", instance="a", judge="chat", outcome="error"}
    values: _x10 1+1x19 20x20
  - series: interlock_judge_total{job="interlock", instance="a", judge="chat", outcome="skipped"}
    values: _x10 9+9x19 180x20
  alert_rule_test:
  - {alertname: InterlockJudgeFailing, eval_time: 14m}
  - alertname: InterlockJudgeFailing
    eval_time: 25m
    exp_alerts:
    - exp_labels: {job: interlock, judge: chat, severity: warning}
      exp_annotations:
        summary: The chat judge of interlock leaves 100% of its questions unanswered.
        description: The gateway's log says why. Check the judge's key, quota and address.
  - {alertname: InterlockJudgeFailing, eval_time: 40m}
