# The module and its config, for an envoy.yaml that is set up for a team.
#
# Envoy reads this file again whenever another is moved into its place. Writing
# to it does nothing. Streams in flight finish under the config they began with.
#
#   cp pushed.yaml /etc/envoy/pushed.new && mv /etc/envoy/pushed.new /etc/envoy/pushed.yaml
resources:
- "@type": type.googleapis.com/envoy.config.core.v3.TypedExtensionConfig
  name: interlock
  typed_config:
    "@type": type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm
    config:
      name: interlock
      failure_policy: FAIL_RELOAD
      vm_config:
        runtime: envoy.wasm.runtime.v8
        # Give each release a file name of its own: Envoy skips a push whose text has not changed.
        code:
          local: {filename: /etc/envoy/interlock.wasm}
        environment_variables:
          host_env_keys: [JUDGE_KEY]
      # Calls are stopped for those whose token has the team "pilot", and only logged for the rest.
      configuration:
        "@type": type.googleapis.com/google.protobuf.StringValue
        value: |
          {
            "guard": {
              "mode": "monitor",
              "profile_header": "x-interlock-profile",
              "profiles": {"pilot": {"mode": "enforce"}},
              "help": "If this is a mistake, tell the platform team."
            },
            "log": {"identity_header": "x-interlock-user"}
          }
