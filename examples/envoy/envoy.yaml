# Interlock in Envoy, in front of the Anthropic, OpenAI and Gemini APIs.
#
#   cp bin/interlock.wasm /etc/envoy/interlock.wasm
#   envoy -c examples/envoy/envoy.yaml
#   ANTHROPIC_BASE_URL=http://127.0.0.1:8787 claude
#
# The end-to-end tests run this file. docs/deploy.md explains the settings.

admin:
  address:
    socket_address: {address: 127.0.0.1, port_value: 9901}

# proxy-wasm metrics have no labels, so the module writes them into the name
# (interlock_calls_total.api=messages.verdict=deny) and these lift them out.
stats_config:
  stats_tags:
  - {tag_name: api, regex: '^wasmcustom\..*?(\.api=([^.]+))'}
  - {tag_name: verdict, regex: '^wasmcustom\..*?(\.verdict=([^.]+))'}
  - {tag_name: family, regex: '^wasmcustom\..*?(\.family=([^.]+))'}
  - {tag_name: kind, regex: '^wasmcustom\..*?(\.kind=([^.]+))'}
  - {tag_name: judge, regex: '^wasmcustom\..*?(\.judge=([^.]+))'}
  - {tag_name: outcome, regex: '^wasmcustom\..*?(\.outcome=([^.]+))'}
  - {tag_name: cause, regex: '^wasmcustom\..*?(\.cause=([^.]+))'}
  - {tag_name: chat, regex: '^wasmcustom\..*?(\.chat=([^.]+))'}
  - {tag_name: systemone, regex: '^wasmcustom\..*?(\.systemone=([^.]+))'}

overload_manager:
  resource_monitors:
  - name: envoy.resource_monitors.global_downstream_max_connections
    typed_config:
      "@type": type.googleapis.com/envoy.extensions.resource_monitors.downstream_connections.v3.DownstreamConnectionsConfig
      max_active_downstream_connections: 10000

static_resources:
  listeners:
  - name: agents
    # Requests carry API keys: add TLS before you listen on another address.
    address:
      socket_address: {address: 127.0.0.1, port_value: 8787}
    # 40 MiB, so that a 32 MiB request or a reply that waits for a judge fits.
    per_connection_buffer_limit_bytes: 41943040
    filter_chains:
    - filters:
      - name: envoy.filters.network.http_connection_manager
        typed_config:
          "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
          stat_prefix: agents
          # Agents wait 300 s for the next byte; let them be the ones to give up.
          stream_idle_timeout: 660s
          request_headers_timeout: 30s
          # On HTTP/2 the stream window is the buffer limit.
          http2_protocol_options:
            initial_stream_window_size: 41943040
            initial_connection_window_size: 41943040
            max_concurrent_streams: 100
          # The module picks the requests to inspect by their path.
          normalize_path: true
          merge_slashes: true
          server_header_transformation: PASS_THROUGH
          # Lets the module answer a WebSocket upgrade with 426, on which an
          # agent falls back to HTTP. Without it Envoy answers 403.
          upgrade_configs:
          - upgrade_type: websocket
          # Envoy's own errors, in a shape that both vendors' clients read.
          local_reply_config:
            mappers:
            - filter:
                response_flag_filter: {flags: [UF, UH, UC, UR, UO, UT, UPE, SI]}
              body_format_override:
                json_format:
                  type: error
                  error: {type: api_error, message: "%LOCAL_REPLY_BODY%"}
          route_config:
            virtual_hosts:
            - name: models
              domains: ["*"]
              # A route's timeout covers the whole reply, so 0s turns it off.
              routes:
              - match: {path_separated_prefix: /v1/chat/completions}
                route: {cluster: openai, auto_host_rewrite: true, timeout: 0s}
              - match: {path_separated_prefix: /v1/responses}
                route: {cluster: openai, auto_host_rewrite: true, timeout: 0s}
              # Only Anthropic's clients send this header, so another vendor's
              # key on a shared path such as /v1/models goes nowhere.
              - match:
                  prefix: /
                  headers: [{name: anthropic-version, present_match: true}]
                route: {cluster: anthropic, auto_host_rewrite: true, timeout: 0s}
              - match:
                  prefix: /
                  headers: [{name: x-goog-api-key, present_match: true}]
                route: {cluster: gemini, auto_host_rewrite: true, timeout: 0s}
              - match: {prefix: /}
                direct_response: {status: 404}
          http_filters:
          - name: envoy.filters.http.wasm
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm
              config:
                name: interlock
                # After a trap, fail the streams in flight and start a new VM.
                # FAIL_OPEN would let calls through unchecked.
                failure_policy: FAIL_RELOAD
                vm_config:
                  runtime: envoy.wasm.runtime.v8
                  code:
                    local: {filename: /etc/envoy/interlock.wasm}
                  environment_variables:
                    host_env_keys: [JUDGE_KEY]
                # For a backend that does not answer Claude Code's check, add:
                #   "safeguards": {"action_safety": {"evaluator": "chat", "chat": {
                #     "cluster": "judge", "url": "https://judge.example.com/v1",
                #     "model": "NAME", "api_key_env": "JUDGE_KEY"}}}
                configuration:
                  "@type": type.googleapis.com/google.protobuf.StringValue
                  value: |
                    {"guard": {"mode": "enforce"}, "log": {"identity_header": "x-user"}}
          - name: envoy.filters.http.router
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
              suppress_envoy_headers: true

  clusters:
  - name: anthropic
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: &limits
      thresholds: [{max_connections: 10000, max_pending_requests: 10000, max_requests: 10000}]
    load_assignment:
      cluster_name: anthropic
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: api.anthropic.com
            address:
              socket_address: {address: api.anthropic.com, port_value: 443}
    typed_extension_protocol_options: &http2_if_offered
      envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
        "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
        auto_config: {}
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        sni: api.anthropic.com
        auto_sni_san_validation: true
        common_tls_context: &system_roots
          tls_params: {tls_maximum_protocol_version: TLSv1_3}
          validation_context:
            trusted_ca: {filename: /etc/ssl/certs/ca-certificates.crt}

  # HTTP/1.1, which a WebSocket needs under guard.unreadable: pass.
  - name: openai
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    load_assignment:
      cluster_name: openai
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: api.openai.com
            address:
              socket_address: {address: api.openai.com, port_value: 443}
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        sni: api.openai.com
        auto_sni_san_validation: true
        common_tls_context: *system_roots

  - name: gemini
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    load_assignment:
      cluster_name: gemini
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: generativelanguage.googleapis.com
            address:
              socket_address: {address: generativelanguage.googleapis.com, port_value: 443}
    typed_extension_protocol_options: *http2_if_offered
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        sni: generativelanguage.googleapis.com
        auto_sni_san_validation: true
        common_tls_context: *system_roots

  # Used only when the module's config names it.
  - name: judge
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 2s
    circuit_breakers: *limits
    load_assignment:
      cluster_name: judge
      endpoints:
      - lb_endpoints:
        - endpoint:
            address:
              socket_address: {address: judge.example.com, port_value: 443}
    typed_extension_protocol_options: *http2_if_offered
    transport_socket:
      name: envoy.transport_sockets.tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        sni: judge.example.com
        auto_sni_san_validation: true
        common_tls_context: *system_roots
