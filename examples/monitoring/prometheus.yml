# Scrapes the Envoy of examples/envoy, and `interlock serve --admin 127.0.0.1:9902`.
#
#   prometheus --config.file examples/monitoring/prometheus.yml --web.listen-address 127.0.0.1:9090
#
# The rules and the dashboard look at the jobs whose names begin with "interlock".
# Make one job for each group of replicas that share a config, and delete the job
# that you do not need. docs/monitoring.md explains the rest.

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
- job_name: interlock-envoy
  metrics_path: /stats/prometheus
  params:
    # The module's series, and Envoy's own for traps and refused pushes.
    filter: ['^wasm|\.update_rejected$']
  static_configs:
  - targets: ['127.0.0.1:9901']

- job_name: interlock-serve
  static_configs:
  - targets: ['127.0.0.1:9902']
