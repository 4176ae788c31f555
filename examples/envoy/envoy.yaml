# Interlock in Envoy, in front of Anthropic, OpenAI, ChatGPT, Azure and Gemini.
#
#   cp bin/interlock.wasm /etc/envoy/interlock.wasm
#   envoy -c examples/envoy/envoy.yaml
#   ANTHROPIC_BASE_URL=http://127.0.0.1:8787 claude
#
# The two comments that begin "For a team" turn on logins and config pushes.
# The end-to-end tests run this file both ways. docs/deploy.md explains it.

# Envoy takes no pushed config without these names, though any will do.
node: {id: interlock, cluster: interlock}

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
  - {tag_name: mode, regex: '^wasmcustom\..*?(\.mode=([^.]+))'}
  - {tag_name: config, regex: '^wasmcustom\..*?(\.config=([^.]+))'}
  - {tag_name: profile, regex: '^wasmcustom\..*?(\.profile=([^.]+))'}
  # A version has dots, so it comes last in a name.
  - {tag_name: version, regex: '^wasmcustom\..*?(\.version=(.+))$'}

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
              # These are removed after the filters, so no provider sees them.
              request_headers_to_remove: [x-interlock-token, x-interlock-user, x-interlock-profile]
              # The first match wins. The headers that only one vendor's clients
              # send keep a key from another vendor.
              # A route's timeout covers the whole reply, so 0s turns it off.
              routes:
              # The module answers a probe, which needs no login. Should a
              # module not do so, the request still reaches no provider.
              - match: &probe
                  prefix: /
                  headers:
                  - {name: ":method", string_match: {exact: GET}}
                  - {name: x-interlock-probe, string_match: {exact: "1"}}
                direct_response: {status: 404}
              - match:
                  prefix: /
                  headers: [{name: x-goog-api-key, present_match: true}]
                route: {cluster: gemini, auto_host_rewrite: true, timeout: 0s}
              - match:
                  prefix: /openai/
                  headers:
                  - {name: anthropic-version, present_match: false}
                  - {name: chatgpt-account-id, present_match: false}
                route: {cluster: azure, auto_host_rewrite: true, timeout: 0s}
              # Azure's key, on a path that is not Azure's.
              - match:
                  prefix: /
                  headers: [{name: api-key, present_match: true}]
                direct_response: {status: 404}
              # Codex with a ChatGPT login, so that one base URL serves that and an API key.
              - match:
                  prefix: /v1/
                  headers: [{name: chatgpt-account-id, present_match: true}]
                route: {cluster: chatgpt, prefix_rewrite: /backend-api/codex/, auto_host_rewrite: true, timeout: 0s}
              - match: {path_separated_prefix: /v1/chat/completions}
                route: &openai {cluster: openai, auto_host_rewrite: true, timeout: 0s}
              - match: {path_separated_prefix: /v1/responses}
                route: *openai
              # Other paths, such as /v1/models, go by who asks.
              - match:
                  prefix: /
                  headers: [{name: anthropic-version, present_match: true}]
                route: {cluster: anthropic, auto_host_rewrite: true, timeout: 0s}
              - match:
                  prefix: /v1/
                  headers: [{name: originator, string_match: {prefix: codex, ignore_case: true}}]
                route: *openai
              # ChatGPT's own paths: /backend-api/codex, and the account's.
              - match: {prefix: /backend-api/}
                route: {cluster: chatgpt, auto_host_rewrite: true, timeout: 0s}
              - match: {prefix: /}
                direct_response: {status: 404}
          http_filters:
          # A client could send these itself. Only the next filter may set them.
          - name: envoy.filters.http.header_mutation
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.header_mutation.v3.HeaderMutation
              mutations:
                request_mutations: [{remove: x-interlock-user}, {remove: x-interlock-profile}]
          - name: envoy.filters.http.jwt_authn
            # For a team, replace login.example.com throughout, and delete the next line.
            disabled: true
            typed_config:
              "@type": type.googleapis.com/envoy.extensions.filters.http.jwt_authn.v3.JwtAuthentication
              providers:
                login:
                  issuer: https://login.example.com
                  audiences: [interlock]
                  require_expiration: true
                  remote_jwks:
                    http_uri: {uri: "https://login.example.com/jwks.json", cluster: login, timeout: 5s}
                  # Authorization is taken: it carries the provider's key.
                  from_headers: [{name: x-interlock-token}]
                  claim_to_headers:
                  - {claim_name: sub, header_name: x-interlock-user}
                  - {claim_name: team, header_name: x-interlock-profile}
              rules:
              - match: *probe
                requires: {requires_any: {requirements: [{provider_name: login}, {allow_missing: {}}]}}
              - match: {prefix: /}
                requires: {provider_name: login}
          - name: interlock
            # For a team, put this in the place of typed_config. Envoy then
            # takes the module and its config from pushed.yaml, while it runs.
            # config_discovery:
            #   type_urls: [type.googleapis.com/envoy.extensions.filters.http.wasm.v3.Wasm]
            #   config_source:
            #     path_config_source: {path: /etc/envoy/pushed.yaml}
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
                    {"guard": {"mode": "enforce"}, "log": {"identity_header": "x-interlock-user"}}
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
    typed_extension_protocol_options: &http2_if_offered
      envoy.extensions.upstreams.http.v3.HttpProtocolOptions:
        "@type": type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOptions
        auto_config: {}
    transport_socket: &tls
      name: envoy.transport_sockets.tls
      typed_config:
        "@type": type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.UpstreamTlsContext
        # The certificate must have the endpoint's hostname.
        auto_host_sni: true
        auto_sni_san_validation: true
        common_tls_context:
          tls_params: {tls_maximum_protocol_version: TLSv1_3}
          validation_context:
            trusted_ca: {filename: /etc/ssl/certs/ca-certificates.crt}
    load_assignment:
      cluster_name: anthropic
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: api.anthropic.com
            address:
              socket_address: {address: api.anthropic.com, port_value: 443}

  # This and the next two speak HTTP/1.1, which a WebSocket needs under guard.unreadable: pass.
  - name: openai
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    transport_socket: *tls
    load_assignment:
      cluster_name: openai
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: api.openai.com
            address:
              socket_address: {address: api.openai.com, port_value: 443}

  - name: chatgpt
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    transport_socket: *tls
    load_assignment:
      cluster_name: chatgpt
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: chatgpt.com
            address:
              socket_address: {address: chatgpt.com, port_value: 443}

  # Put in your own resource's host, NAME.openai.azure.com, twice.
  - name: azure
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    transport_socket: *tls
    load_assignment:
      cluster_name: azure
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: azure.example.com
            address:
              socket_address: {address: azure.example.com, port_value: 443}

  - name: gemini
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    typed_extension_protocol_options: *http2_if_offered
    transport_socket: *tls
    load_assignment:
      cluster_name: gemini
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: generativelanguage.googleapis.com
            address:
              socket_address: {address: generativelanguage.googleapis.com, port_value: 443}

  # The identity provider, which Envoy asks for its public keys once logins are on.
  - name: login
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 10s
    circuit_breakers: *limits
    typed_extension_protocol_options: *http2_if_offered
    transport_socket: *tls
    load_assignment:
      cluster_name: login
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: login.example.com
            address:
              socket_address: {address: login.example.com, port_value: 443}

  # Used only when the module's config names it.
  - name: judge
    type: LOGICAL_DNS
    dns_lookup_family: V4_PREFERRED
    connect_timeout: 2s
    circuit_breakers: *limits
    typed_extension_protocol_options: *http2_if_offered
    transport_socket: *tls
    load_assignment:
      cluster_name: judge
      endpoints:
      - lb_endpoints:
        - endpoint:
            hostname: judge.example.com
            address:
              socket_address: {address: judge.example.com, port_value: 443}
